#include <heddle/backends/host/drivers/box_order.hpp>

#include <algorithm>
#include <array>

#include <heddle/backends/host/drivers/strips.hpp>
#include <heddle/backends/host/walkers/box.hpp>
#include <heddle/base/rounding.hpp>

namespace heddle::detail::host {
namespace {

using Nest = std::array<BoxShape::Loop, max_rank>;

/// A block is a strip wide, and a cache line of doubles high. In a plane it is higher, since rows seldom start on a
/// line.
std::uint64_t block_height(int rank) { return rank == 2 ? 16 : 8; }

/// The points that one trial times: a line of blocks along a row, which spans up to the three fastest dimensions.
std::uint64_t trial_points(const BoxShape& box) { return box.row() * (box.rank() == 2 ? 16 : 64); }

/// Runs loop nests that are parts of a box, in rows or in blocks.
struct Nests {
  const Kernel& kernel;
  const BoxShape& box;
  std::uint64_t strip;  ///< The width of a block. The last of a row includes what is left over.

  /// Returns the number of points.
  std::uint64_t run(Nest nest, bool in_blocks) const {
    const int along = box.rank() - 1;
    const std::uint64_t strips = nest[along].count / strip;
    if (!in_blocks || strips < 2) return run_tiles(nest, in_blocks ? nest[along].count : 0);
    const std::uint64_t points = run_tiles(split(nest, along, (strips - 1) * strip), strip);
    return points + run_tiles(nest, nest[along].count);
  }

  /// Runs the nest in blocks of that width, or in rows if the width is 0. Returns the number of points.
  std::uint64_t run_tiles(const Nest& nest, std::uint64_t width) const {
    std::uint64_t tile[max_rank], points = 1;
    for (int level = 0; level < box.rank(); ++level) {
      tile[level] = level + 1 == box.rank() ? width : level + 3 >= box.rank() ? block_height(box.rank()) : 1;
      points *= nest[level].count;
    }
    if (points == 0) return 0;
    std::uint64_t size = 0;
    const BoxShape part = box.part(nest.data(), width != 0 ? tile : nullptr, size);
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
  return box.rank() > 1 && box.row() >= (box.rank() == 2 ? 2 * widest_strip : 32) && box.row() <= longest_run &&
         points <= longest_run && points >= 16 * trial_points(box);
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
  // Narrow blocks gain more, but a loop over bytes needs the widest ones to reach its vectorised part. Such a loop
  // never takes this long for a point, so a kernel that does gets narrow blocks.
  constexpr double slowest_ticks = 20;
  const Nests nests{kernel, box, in_order >= slowest_ticks ? 16 : widest_strip};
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
    // Time a line of blocks in the nest's first corner, and then some rows next to it. Cutting out the corner leaves
    // one nest for each level, and those run in the faster order.
    Nest rests[max_rank];
    for (int level = 0; level <= across; ++level) {
      rests[level] = nest;
      nest = Nests::split(rests[level], level, level + 1 >= across ? height : 1);
    }
    const double by_blocks = ticks_each([&] { return nests.run(nest, true); });
    Nest plane = rank > 2 ? Nests::split(rests[across], across - 1, 1) : Nests::split(rests[across], across, height);
    const Nest rows = Nests::split(plane, across, trial_points(box) / box.row());
    const double by_rows = ticks_each([&] { return nests.run(rows, false); });
    nests.run(plane, false);
    in_blocks = by_blocks < 0.75 * std::min(in_order, by_rows);
    undecided = false;
    for (int level = across; level >= 0; --level) nests.run(rests[level], in_blocks);
  }
  if (first < last) kernel({first, last});
  return in_blocks;
}

}  // namespace heddle::detail::host
