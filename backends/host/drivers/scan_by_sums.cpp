// The scan for values that do not round. A worker sums its tile and publishes the sum, joins to its own carry the sums
// that the others published for earlier tiles, and makes the final pass. So no carry is handed from worker to worker.
#include <algorithm>

#include <heddle/backends/host/drivers/distribute.hpp>
#include <heddle/backends/host/drivers/leaves.hpp>
#include <heddle/backends/host/drivers/scan.hpp>
#include <heddle/backends/host/threads/stamps.hpp>

namespace heddle::detail::host {
namespace {

/// Places for the tiles' sums, used in rotation.
class SumRing {
 public:
  // A worker that starts its fourth tile has seen the others' second, so they have all read its first.
  SumRing(const Values& values, std::uint64_t tiles, int workers)
      : places_(std::min<std::uint64_t>(tiles, std::uint64_t{3} * static_cast<unsigned>(workers))),
        pitch_(divide_up(memory_alignment, values.slot_bytes)),
        sums_(values, places_ * pitch_),
        stamps_(places_) {}

  char* sum(std::uint64_t tile) const { return sums_[tile % places_ * pitch_]; }
  void publish(std::uint64_t tile) const { stamps_.set(tile % places_, tile + 1); }
  bool has(std::uint64_t tile) const { return stamps_.get(tile % places_) > tile; }

 private:
  std::uint64_t places_, pitch_;
  Slots sums_;
  Stamps stamps_;  ///< 1 more than the tile whose sum is in each place.
};

void sum_tiles(const Scan& scan, const Tiles& tiles, const SumRing& ring, unsigned worker, unsigned workers) {
  const std::uint64_t last = tiles.count() - 1;
  if (worker > last) return;
  const Kernel sum{scan.operations.sum, scan.kernel.functor, scan.kernel.walker};
  const Slots own(scan.values, 2);
  char *const running = own[0], *const value = own[1];
  for (char* slot : {running, value}) scan.values.operations.start(scan.values.reduction, slot);
  scan.assign(running, scan.carry);

  // Nobody needs the last tile's sum, so its worker sums the second half of the tile before, and publishes that.
  const std::uint64_t half = workers > 1 && last > 0 ? tiles.length() / 2 : 0, last_start = tiles[last].first;
  for (std::uint64_t tile = worker, passed = 0; tile <= last; tile += workers) {
    const Units mine = tiles[tile];
    const Units summed = tile == last ? Units{last_start - half, last_start}
                                      : Units{mine.first, tile + 1 == last ? last_start - half : mine.last};
    if (summed.size() > 0) sum(scan.piece(summed, ring.sum(tile), false));
    ring.publish(tile);
    for (const std::uint64_t needed = tile == last && half > 0 ? tile + 1 : tile; passed < needed; ++passed) {
      scan.session.await([&] { return ring.has(passed); });
      scan.operations.chain(scan.values.reduction, running, ring.sum(passed), 1, 0);
    }
    // A final pass may overwrite what that half's sum reads.
    if (tile + 1 == last && half > 0) scan.session.await([&] { return ring.has(last); });
    scan.assign(value, running);
    scan.final_pass(mine, value);
    if (tile == last) scan.assign(scan.carry, value);
  }
}

}  // namespace

void scan_by_sums(const Scan& scan, CostHistory& history) {
  const auto alone = [&](Units iterations) { scan.final_pass(iterations, scan.carry); };
  const auto together = [&](Units iterations, WorkerTimers timers) {
    const int threads = scan.session.threads();
    const Tiles tiles(iterations, threads, 1);
    const SumRing ring(scan.values, tiles.count(), threads);
    scan.session.fork(threads, [scan, tiles, timers, &ring](int worker, int workers) {
      timers.time(worker, workers,
                  [&] { sum_tiles(scan, tiles, ring, static_cast<unsigned>(worker), static_cast<unsigned>(workers)); });
    });
  };
  run_by_cost(scan.session, scan.launch, history, {0, scan.launch.size}, alone, together);
}

}  // namespace heddle::detail::host
