#include <heddle/backends/host/drivers/box_order.hpp>

#include <algorithm>
#include <array>

#include <heddle/backends/host/walkers/box.hpp>
#include <heddle/base/rounding.hpp>

namespace heddle::detail::host {
namespace {

using Nest = std::array<BoxShape::Loop, max_rank>;

/// A block is a cache line of doubles in each direction. In a plane it is higher, since rows seldom start on a line.
constexpr std::uint64_t block_width = 8;
std::uint64_t block_height(int rank) { return rank == 2 ? 16 : 8; }

/// The points in a line of blocks, up to the three fastest dimensions.
std::uint64_t trial_points(const BoxShape& box) { return box.row() * (box.rank() == 2 ? 16 : 64); }

struct Nests {
  const Kernel& kernel;
  const BoxShape& box;

  /// Returns the number of points.
  std::uint64_t run(const Nest& nest, bool in_blocks) const {
    std::uint64_t tile[max_rank], points = 1;
    for (int level = 0; level < box.rank(); ++level) {
      tile[level] = level + 1 == box.rank() ? block_width : level + 3 >= box.rank() ? block_height(box.rank()) : 1;
      points *= nest[level].count;
    }
    if (points == 0) return 0;
    std::uint64_t size = 0;
    const BoxShape part = box.part(nest.data(), in_blocks ? tile : nullptr, size);
    kernel.run(kernel.functor, &part, {0, size});
    return points;
  }

  /// Takes `count` from the start of one of the nest's loops.
  static Nest split(Nest& nest, int level, std::uint64_t count) {
    Nest head = nest;
    head[level].count = std::min(count, nest[level].count);
    nest[level] = {nest[level].first + head[level].count, nest[level].count - head[level].count};
    return head;
  }
};

}  // namespace

bool may_use_blocks(const BoxShape& box, std::uint64_t points) {
  return box.rank() > 1 && box.row() >= 4 * block_width && box.row() <= longest_run && points <= longest_run &&
         points >= 16 * trial_points(box);
}

bool run_in_best_order(const Kernel& kernel, const BoxShape& box, std::uint64_t first, std::uint64_t last,
                       std::uint64_t (*clock)()) {
  const auto ticks_each = [clock](const auto& run) {
    const std::uint64_t start = clock(), points = run();
    return static_cast<double>(clock() - start) / static_cast<double>(points);
  };
  const std::uint64_t sample = round_up(first, box.row()) + trial_points(box) - first;
  const double in_order = ticks_each([&] { return kernel({first, first + sample}), sample; });
  first += sample;

  // A point that is quicker than this is not waiting for a cache.
  constexpr double slow_ticks = 6;
  const Nests nests{kernel, box};
  const int rank = box.rank(), across = rank - 2;
  const std::uint64_t height = block_height(rank);
  bool undecided = in_order >= slow_ticks, in_blocks = false;
  while (first < last && (undecided || in_blocks)) {
    Nest nest{};
    first = box.next_nest(first, last, nest.data(), false).next;
    const std::uint64_t planes = rank > 2 ? nest[across - 1].count : 1;
    if (!undecided || nest[across].count < 2 * height ||
        planes * nest[across].count * box.row() < 4 * trial_points(box)) {
      nests.run(nest, in_blocks);
      continue;
    }
    // Two lines of blocks in the nest's first corner are timed, one in each order. The rest falls into a nest for each
    // level.
    Nest rests[max_rank];
    for (int level = 0; level <= across; ++level) {
      rests[level] = nest;
      nest = Nests::split(rests[level], level, level == across ? 2 * height : level + 1 == across ? height : 1);
    }
    const Nest blocks = Nests::split(nest, across, height);
    const double by_blocks = ticks_each([&] { return nests.run(blocks, true); });
    const double by_rows = ticks_each([&] { return nests.run(nest, false); });
    in_blocks = by_blocks < 0.75 * std::min(in_order, by_rows);
    undecided = false;
    for (int level = across; level >= 0; --level) nests.run(rests[level], in_blocks);
  }
  if (first < last) kernel({first, last});
  return in_blocks;
}

}  // namespace heddle::detail::host
