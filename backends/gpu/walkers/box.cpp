#include <heddle/backends/gpu/walkers/box.hpp>

#include <algorithm>
#include <bit>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {

// The multiplier is 2^(32 + shift) / base, rounded up, without its leading bit, which `take` adds back.
Radix::Radix(std::uint64_t base) : base_(std::max<std::uint64_t>(base, 1)) {
  if (base_ > std::uint64_t{1} << 31) return;
  negated_base_ = static_cast<std::uint32_t>(0 - base_);
  shift_ = static_cast<std::uint32_t>(std::bit_width(base_ - 1));
  multiplier_ = static_cast<std::uint32_t>((((std::uint64_t{1} << shift_) - base_) << 32) / base_ + 1);
}

bool describe_box(const Interval* sides, const Number* tile, int rank, Iterate inner, BoxSide* out, GpuLaunch& launch) {
  const auto times = [](std::uint64_t a, std::uint64_t b) { return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a; };
  std::uint64_t asked = 1;
  for (int r = 0; r < rank; ++r) asked = times(asked, std::max<std::uint64_t>(tile[r].as(), 1));
  const bool given = std::any_of(tile, tile + rank, [](Number size) { return size.as() != 0; });

  // Sides that a tile leaves out fill it up to a usual block, the fastest first.
  const std::uint64_t block = launch.kernel.bound != 0 ? std::min(launch.kernel.bound, 256U) : 256;
  std::uint64_t room = std::max<std::uint64_t>(block / asked, 1), points = 1, tiles = 1;
  for (int step = 0; step < rank; ++step) {
    const int r = inner == Iterate::Left ? step : rank - 1 - step;
    const std::uint64_t extent = sides[r].size();
    const std::uint64_t wanted = !given ? extent : tile[r].as() != 0 ? tile[r].as() : room;
    const std::uint64_t size = std::max<std::uint64_t>(std::min(wanted, extent), 1);
    if (given && tile[r].as() == 0) room /= size;
    out[r] = {sides[r].begin.as(), extent, Radix(size), Radix(divide_up(extent, size))};
    points = times(points, size);
    tiles = times(tiles, divide_up(extent, size));
  }
  launch.size = times(points, tiles);
  if (launch.size > INT64_MAX)
    fail({launch.call.name, " ", label_of(launch.call), ": the range, in whole tiles, overflows"});
  if (given) launch.tile = launch.kernel.bound != 0 && asked > launch.kernel.bound ? asked : points;
  return tiles > 1;
}

}  // namespace heddle::detail::gpu
