// A sum of rounded terms depends on their grouping, and a running sum that is put together from partial sums can fall.
// So each tile starts from the very value that the functor leaves at the end of the tile before. A worker waits for
// that carry, takes it through its tile in a trial pass, hands it on, and makes the final pass while the next worker
// goes ahead.
//
// The trial passes are in sequence, which limits the threads that expensive terms can use. For those, a worker first
// lists its terms, and only their joins are in sequence. That gives a guess at each carry, from which all trial passes
// run at once. The guess is wrong if the functor does more than add a term, or fuses the addition with a
// multiplication. Then the trial pass is repeated from the true carry, and the launch guesses no more.
#include <atomic>
#include <cstring>

#include <heddle/backends/host/drivers/distribute.hpp>
#include <heddle/backends/host/drivers/leaves.hpp>
#include <heddle/backends/host/drivers/scan.hpp>
#include <heddle/backends/host/ticks.hpp>

namespace heddle::detail::host {
namespace {

/// Values of a scan, each of which starts as the identity. Their padding is zero, since their bytes are compared.
class Carries : public Slots {
 public:
  Carries(const Values& values, std::size_t count) : Slots(values, count) {
    if (values.operations.construct == nullptr) std::memset((*this)[0], 0, count * values.slot_bytes);
    for (std::size_t i = 0; i < count; ++i) values.operations.start(values.reduction, (*this)[i]);
  }
};

class Pipeline {
  /// A value that goes from tile to tile.
  struct alignas(64) HandOff {
    HandOff(const Scan& scan) : value(scan.values, 1) { scan.assign(value[0], scan.carry); }
    bool is_at(std::uint64_t wanted) const { return tile.load(std::memory_order_acquire) == wanted; }
    void pass(std::uint64_t from) { tile.store(from + 1, std::memory_order_release); }
    std::atomic<std::uint64_t> tile{0};
    Carries value;
  };

 public:
  Pipeline(const Scan& scan, Units iterations, bool guesses)
      : scan_(scan),
        // The first trial pass and the last final pass overlap nothing, so tiles are short.
        tiles_(iterations, scan.session.threads(), 8,
               std::min<std::uint64_t>(block_sizes().scan_iterations,
                                       guesses ? block_sizes().scan_term_bytes / scan.values.slot_bytes : longest_run)),
        guessing_(guesses),
        truth_(scan),
        guess_(scan) {}

  void work(unsigned worker, unsigned workers) {
    const std::uint64_t count = tiles_.count();
    if (worker >= count) return;
    const Carries own(scan_.values, guessing_ ? 3 : 1);
    char *const start = own[0], *const carry = truth_.value[0];
    for (std::uint64_t tile = worker; tile < count; tile += workers) {
      const bool is_last = tile + 1 == count;
      const bool guessed = !is_last && guessing_ && try_guess(tile, own[1], own[2]);
      scan_.session.await([&] { return truth_.is_at(tile); });
      scan_.assign(start, carry);
      if (guessed && std::memcmp(carry, own[1], scan_.values.slot_bytes) == 0) {
        scan_.assign(carry, own[2]);
      } else if (!is_last) {
        if (guessed) guessing_ = false;
        trial_pass(tile, carry);
      }
      truth_.pass(tile);
      scan_.final_pass(tiles_[tile], start);
      if (is_last) scan_.assign(scan_.carry, start);
    }
  }

 private:
  void trial_pass(std::uint64_t tile, char* value) const { scan_.kernel(scan_.piece(tiles_[tile], value, false)); }

  /// Guesses the tile's carry, and finds where the tile would end from there. False if the launch has given up.
  bool try_guess(std::uint64_t tile, char* start, char* end) {
    const Units iterations = tiles_[tile];
    const std::size_t step = scan_.values.slot_bytes;
    const Slots terms(scan_.values, iterations.size());
    scan_.kernel({iterations.first, iterations.last, nullptr, 1, terms[0], step, scan_.values.reduction});
    scan_.session.await([&] { return guess_.is_at(tile) || !guessing_; });
    if (!guess_.is_at(tile)) return false;
    scan_.assign(start, guess_.value[0]);
    scan_.operations.chain(scan_.values.reduction, guess_.value[0], terms[0], iterations.size(), step);
    guess_.pass(tile);
    scan_.assign(end, start);
    trial_pass(tile, end);
    return true;
  }

  const Scan& scan_;
  Tiles tiles_;
  std::atomic<bool> guessing_;
  HandOff truth_, guess_;
};

/// Guessing makes three passes, and needs a value for each term.
bool may_guess(const Scan& scan) {
  return scan.session.threads() > 3 && scan.values.slot_bytes <= 64 && scan.values.operations.construct == nullptr;
}

void run_pipelined(const Scan& scan, Units iterations, bool guesses) {
  Pipeline pipeline(scan, iterations, guesses);
  scan.session.fork(scan.session.threads(), [&pipeline](int worker, int workers) {
    pipeline.work(static_cast<unsigned>(worker), static_cast<unsigned>(workers));
  });
}

/// Times a few samples along the way, and goes over to the pipeline if one of them favours it. One thread needs only a
/// single pass, and several beat that only if the terms are expensive or the final pass does much more than a trial
/// pass.
void run_by_sampling(const Scan& scan, Units rest) {
  constexpr std::uint64_t expensive_ticks = 16, most_sampled = 4096;
  constexpr unsigned samples = 4;
  const Carries spare(scan.values, 1);
  const std::uint64_t stretch = divide_up(rest.size(), samples);
  const std::uint64_t sample = std::clamp<std::uint64_t>(stretch / 128, 1, most_sampled);
  const auto timed = [&](char* value, bool final) {
    const std::uint64_t start = ticks();
    scan.kernel(scan.piece({rest.first, rest.first + sample}, value, final));
    return ticks() - start;
  };
  while (rest.size() > 2 * sample) {
    const std::uint64_t last = std::min(rest.first + stretch + sample, rest.last), final = timed(scan.carry, true);
    rest.first += sample;
    // One iteration costs more than the threads do, so a trial of it would be the greater waste.
    if (final / sample > 4 * scan.session.fork_ticks()) return run_pipelined(scan, rest, may_guess(scan));
    scan.assign(spare[0], scan.carry);
    const std::uint64_t trial = timed(spare[0], false);
    const bool guesses = may_guess(scan) && trial > expensive_ticks * sample;
    if (guesses || final > trial + trial / 2 || this_worker.keeps_place) return run_pipelined(scan, rest, guesses);
    scan.final_pass({rest.first, last}, scan.carry);
    rest.first = last;
  }
  scan.final_pass(rest, scan.carry);
}

}  // namespace

void scan_in_order(const Scan& scan, CostHistory& history) {
  const auto alone = [&](Units iterations) { scan.final_pass(iterations, scan.carry); };
  const auto together = [&](Units iterations, WorkerTimers timers) {
    if (scan.launch.always_forks) return run_pipelined(scan, iterations, may_guess(scan));
    timers.time(0, 1, [&] { run_by_sampling(scan, iterations); });
  };
  run_by_cost(scan.session, scan.launch, history, {0, scan.launch.size}, alone, together);
}

}  // namespace heddle::detail::host
