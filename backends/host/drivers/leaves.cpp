#include <heddle/backends/host/drivers/leaves.hpp>

#include <algorithm>
#include <bit>

#include <heddle/backends/host/drivers/strips.hpp>
#include <heddle/backends/host/kernels/accumulate.hpp>

namespace heddle::detail::host {
namespace {

/// This many leaves give every thread of a large machine some, and divide evenly among 64 or 128.
constexpr std::uint64_t enough_leaves = 256;

/// A thread takes whole rounds of lanes. So a range has none until there is a round for each of 128 threads, and a box
/// has none while each point may need a thread of its own.
constexpr std::uint64_t longest_range_without_lanes = 128 * lane_count - 1, longest_box_without_lanes = 1024;

/// More leaves balance better, and fewer cost less. Multiples of 384 divide evenly among 96 and 192 threads too.
std::uint64_t even_leaf(std::uint64_t size) {
  const std::uint64_t leaves =
      size < 384 << 9 ? enough_leaves : 384 * std::clamp<std::uint64_t>(std::bit_floor(size / (384 << 10)), 1, 4);
  return std::min<std::uint64_t>(divide_up(size, leaves), longest_run / 2);
}

/// The iterations in a leaf, for a value so small that the number of leaves costs little.
std::uint64_t narrow_leaf(const Launch& launch, bool lanes) {
  if (launch.coarse) return std::min<std::uint64_t>(std::bit_ceil(divide_up(launch.size, 1024)), longest_run / 2);
  const std::uint64_t even = even_leaf(launch.size), row = launch.grain;
  // Folding the lanes costs more than a round of them, so a leaf has two as soon as 128 threads then have one each.
  if (launch.flat && lanes)
    return round_up(std::max<std::uint64_t>(even, launch.size < 128 * 2 * lane_count ? 1 : 2 * lane_count), lane_count);
  if (launch.flat) return even > 4 * row ? round_up(even, row) : even;
  // Finding a leaf's corner in a box costs many iterations. A row that is cut pays twice for its start and end, so rows
  // stay whole if that leaves enough to share out.
  const std::uint64_t least = std::min<std::uint64_t>(std::bit_ceil(divide_up(launch.size, 32)), lane_count);
  const std::uint64_t leaf = std::max(even, std::min(least, row));
  const bool many_rows = launch.size / 128 >= row && row <= longest_run / 2;
  return leaf >= row || many_rows ? round_up(leaf, row) : std::bit_ceil(leaf);
}

/// Where grouping cannot matter, a few leaves for each thread are enough to time a sample. A short league keeps a leaf
/// for each team, since rounding them up would give one thread several teams more than another.
std::uint64_t exact_leaf(const Launch& launch, std::uint64_t leaf, unsigned threads) {
  if (launch.size <= threads) return 1;
  if (launch.coarse && launch.size <= std::uint64_t{32} * threads) return leaf;
  const std::uint64_t each = launch.dynamic ? 32 : threads == 1 ? 1 : 4;
  const std::uint64_t least = std::min<std::uint64_t>(leaf, divide_up(launch.size, threads));
  leaf = std::min(std::max<std::uint64_t>(divide_up(launch.size, each * threads), least), longest_run / 2);
  // The functor may still round, so it is cut as a parallel_for would be.
  const std::uint64_t strip = launch.flat ? widest_strip : launch.grain;
  return leaf >= 4 * strip ? round_up(leaf, strip) : leaf;
}

/// The most leaves that are worth having, since starting and joining a wide value costs as much as many iterations.
std::uint64_t affordable_leaves(const Launch& launch, std::size_t leaf_bytes) {
  constexpr std::uint64_t free_bytes = 16 << 10, most_bytes = 64 << 20, cached_bytes = 256 << 10;
  constexpr std::uint64_t call_bytes = 128;  // Calling the kernel for a leaf costs as much as starting this many.
  const std::uint64_t earned = launch.coarse ? std::min(launch.size, longest_run) * 64 : launch.size / 4;
  const std::uint64_t fewest = leaf_bytes <= cached_bytes ? 8 : 4;
  return std::bit_floor(std::max(std::clamp(earned, free_bytes, most_bytes) / (leaf_bytes + call_bytes), fewest));
}

}  // namespace

Cut cut_for(const Launch& launch, const Values& values, int threads) {
  const Values::Operations& type = values.operations;
  const bool lanes =
      type.has_lanes &&
      (launch.coarse || launch.size > (launch.flat ? longest_range_without_lanes : longest_box_without_lanes));
  const auto whole = [lanes](std::uint64_t leaf) { return Cut{leaf, leaf, lanes}; };
  const auto shared_by = [&](std::uint64_t leaves) {
    return whole(std::min<std::uint64_t>(divide_up(launch.size, leaves), longest_run));
  };
  // A value with a destructor may own any amount of memory.
  if (type.construct != nullptr) return shared_by(std::clamp<std::uint64_t>(launch.size >> 14, 32, enough_leaves));

  const auto members = static_cast<unsigned>(launch.team != nullptr ? launch.team->size : 1);
  const std::size_t leaf_bytes = values.slot_bytes * members;
  std::uint64_t leaf = narrow_leaf(launch, lanes);
  if (type.exact) leaf = exact_leaf(launch, leaf, static_cast<unsigned>(threads));
  if (type.has_lanes && launch.flat && !lanes)
    return {std::min<std::uint64_t>(divide_up(launch.size, 16), 32), 1, lanes};
  if (leaf_bytes <= 32) return whole(leaf);

  const std::uint64_t leaves = divide_up(launch.size, leaf), affordable = affordable_leaves(launch, leaf_bytes);
  if (leaves <= affordable) return whole(leaf);
  if (type.exact) return shared_by(static_cast<unsigned>(threads));
  if (values.slot_bytes > 256) return shared_by(affordable);
  // A struct of a few numbers must not cap the threads. Its leaves become parts, which the workers join in eights.
  if (values.slot_bytes > 64) leaf = std::max<std::uint64_t>(leaf, divide_up(launch.size, enough_leaves / 2));
  if (!launch.coarse && leaves <= enough_leaves) return {8 * leaf, leaf, lanes};
  return shared_by(std::max<std::uint64_t>(affordable, divide_up(enough_leaves, members)));
}

}  // namespace heddle::detail::host
