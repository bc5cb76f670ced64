// A scan goes through its range in tiles that fit in cache. A worker sums a tile's leaves and publishes the sums, moves
// its own carry past those that the others published, and makes the final pass while the data is still near. So nothing
// is handed from worker to worker in turn. Leaves fix the bits; tiles do not.
#include <algorithm>
#include <atomic>
#include <memory>

#include <heddle/backends/host/block_sizes.hpp>
#include <heddle/backends/host/cost.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/leaves.hpp>
#include <heddle/space/tools/events.hpp>

namespace heddle::detail::host {
namespace {

/// Some leaves cut into tiles, which the workers take in rotation, and a ring of places for their sums.
class Tiles {
  struct alignas(64) Stamp {
    std::atomic<std::uint64_t> tiles{0};  ///< 1 more than the tile whose sums are in this place.
  };

 public:
  Tiles(const Values& values, Units leaves, std::uint64_t leaf, unsigned workers)
      : leaves_(leaves),
        length_(length_for(values, leaves.size(), leaf, workers)),
        count_(divide_up(leaves.size(), length_)),
        exact_(values.operations.exact),
        // A worker that starts its fourth tile has seen the others' second, so they have all read its first.
        places_(std::min<std::uint64_t>(count_, workers == 1 ? 1 : 3 * workers)),
        pitch_(most_sums() + (memory_alignment - 1) / values.slot_bytes),
        sums_(values, places_ * pitch_),
        memory_(places_ * sizeof(Stamp)),
        stamps_(reinterpret_cast<Stamp*>(memory_.data())) {
    std::uninitialized_default_construct_n(stamps_, places_);
  }

  std::uint64_t count() const { return count_; }
  Units leaves(std::uint64_t tile) const {
    return {leaves_.first + tile * length_, std::min(leaves_.first + (tile + 1) * length_, leaves_.last)};
  }
  char* sums(std::uint64_t tile) const { return sums_[tile % places_ * pitch_]; }
  std::uint64_t sum_count(std::uint64_t tile) const { return exact_ ? 1 : leaves(tile).size(); }
  std::uint64_t most_sums() const { return exact_ ? 1 : length_; }

  void publish(std::uint64_t tile) { stamps_[tile % places_].tiles.store(tile + 1, std::memory_order_release); }
  void abandon() { abandoned_ = true; }
  /// False if a worker has failed.
  bool await(std::uint64_t tile) const {
    const Stamp& stamp = stamps_[tile % places_];
    wait_until([&] { return stamp.tiles.load(std::memory_order_acquire) > tile || abandoned_; });
    return !abandoned_;
  }

 private:
  /// Every worker gets as many tiles, of one length.
  static std::uint64_t length_for(const Values& values, std::uint64_t leaves, std::uint64_t leaf, unsigned workers) {
    const BlockSizes& sizes = block_sizes();
    const std::uint64_t longest = std::max<std::uint64_t>(
        1, std::min<std::uint64_t>(sizes.scan_iterations / leaf, sizes.scan_slot_bytes / values.slot_bytes));
    return divide_up(leaves, round_up(divide_up(leaves, longest), workers));
  }

  Units leaves_;
  std::uint64_t length_, count_;
  bool exact_;
  std::atomic<bool> abandoned_{false};
  std::uint64_t places_, pitch_;
  Slots sums_;
  Scratch memory_;
  Stamp* stamps_;
};

class Scan {
 public:
  Scan(const Launch& launch, const Kernel& sum, PieceFunction emit, const Values& values,
       const ScanOperations& operations)
      : sum_(sum),
        emit_{emit, sum.functor, sum.walker},
        values_(values),
        operations_(operations),
        size_(launch.size),
        leaf_(std::min(leaf_size(launch), longest_leaf)),
        shared_(values, 1) {
    operations.start(values.reduction, carry());
  }

  Units leaves() const { return {0, divide_up(size_, leaf_)}; }

  /// The join of everything so far; at the end, the last value that the functor saw.
  char* carry() const { return shared_[0]; }

  void alone(Units leaves) const {
    if (values_.operations.exact) return emit_(piece(leaves, carry()));  // No sums are needed: one pass will do.
    Tiles tiles(values_, leaves, leaf_, 1);
    work(tiles, 0, 1);
  }

  void together(const Session& session, Units leaves, Stopwatches watches) const {
    Tiles tiles(values_, leaves, leaf_, static_cast<unsigned>(session.threads()));
    session.fork(session.threads(), [this, watches, &tiles](int worker, int workers) {
      try {
        watches.time(worker, workers,
                     [&] { work(tiles, static_cast<unsigned>(worker), static_cast<unsigned>(workers)); });
      } catch (...) {
        tiles.abandon();
        throw;
      }
    });
  }

 private:
  static constexpr std::uint64_t longest_leaf = 1024;

  /// Where any grouping gives the same bits, the leaves are taken as one, with one slot.
  Piece piece(Units leaves, char* slots) const {
    const bool as_one = values_.operations.exact;
    const std::uint64_t first = leaves.first * leaf_;
    return {.first = first,
            .last = first + std::min(leaves.size() * leaf_, size_ - first),
            .leaf = as_one ? longest_run : leaf_,
            .slots = slots,
            .slot_step = as_one ? 0 : values_.slot_bytes,
            .reduction = values_.reduction};
  }

  void work(Tiles& tiles, unsigned worker, unsigned workers) const {
    if (worker >= tiles.count()) return;
    const Slots own(values_, 1 + tiles.most_sums());
    char *const running = own[0], *const prefixes = own[1];
    operations_.start(values_.reduction, running);
    operations_.assign(values_.reduction, running, carry());
    for (std::uint64_t tile = worker, passed = 0; tile < tiles.count(); tile += workers) {
      const Units mine = tiles.leaves(tile);
      sum_(piece(mine, tiles.sums(tile)));
      tiles.publish(tile);
      for (; passed <= tile; ++passed) {
        if (!tiles.await(passed)) return;
        operations_.prefixes(values_.reduction, running, tiles.sums(passed), prefixes, tiles.sum_count(passed),
                             values_.slot_bytes);
      }
      emit_(piece(mine, prefixes));
      if (tile + 1 < tiles.count()) continue;
      operations_.assign(values_.reduction, carry(), mine.last == leaves().last ? own[tiles.sum_count(tile)] : running);
    }
  }

  Kernel sum_, emit_;
  const Values& values_;
  const ScanOperations& operations_;
  std::uint64_t size_, leaf_;
  Slots shared_;
};

}  // namespace

void drive_scan(const Launch& launch, const Kernel& sum, PieceFunction emit, History& history, const Values& values,
                const ScanOperations& scan) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance),
                                [&] { drive_scan(launch, sum, emit, history, values, scan); });
  const Session session(launch.instance, launch.call, sum);
  if (launch.size == 0) return values.finish(Slots(values, 1)[0], true);
  const Scan run(launch, sum, emit, values, scan);
  run_by_cost(
      session, history, launch.size, run.leaves(), [&](Units leaves) { run.alone(leaves); },
      [&](Units leaves, Stopwatches watches) { run.together(session, leaves, watches); });
  values.finish(run.carry(), false);
}

}  // namespace heddle::detail::host
