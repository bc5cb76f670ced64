#include <heddle/backends/host/walkers/box.hpp>

#include <algorithm>

#include <heddle/backends/host/memory/scratch.hpp>

namespace heddle::detail::host {

BoxShape::BoxShape(const Interval* sides, const Number* tile, int rank, Iterate outer, Iterate inner, Launch& launch)
    : rank_(rank), tiles_reversed_(outer != inner), dimensions_() {
  tiled_ = std::any_of(tile, tile + rank, [](Number size) { return size.as() != 0; });
  launch.size = 1;
  for (int level = 0; level < rank; ++level) {
    const int r = inner == Iterate::Left ? rank - 1 - level : level;
    const std::uint64_t extent = sides[r].size();
    const std::uint64_t unset = tiled_ && level == rank - 1 ? extent : 1;
    const std::uint64_t size = std::clamp<std::uint64_t>(tile[r].as() != 0 ? tile[r].as() : unset, 1, longest_run);
    dimensions_[level] = {sides[r].begin.as(), extent, size, tiled_ ? divide_up(extent, size) : extent};
    launch.size *= dimensions_[level].tiles;
  }
  launch.coarse = tiled_;
  launch.grain = tiled_ ? 1 : std::max<std::uint64_t>(dimensions_[rank - 1].extent, 1);
}

BoxShape BoxShape::part(const Loop* loops, const std::uint64_t* tile, std::uint64_t& size) const {
  BoxShape inside = *this;
  inside.tiled_ = tile != nullptr;
  size = 1;
  for (int level = 0; level < rank_; ++level) {
    const std::uint64_t each = tile != nullptr ? tile[level] : 1;
    inside.dimensions_[level] = {loops[level].first, loops[level].count, each, divide_up(loops[level].count, each)};
    size *= inside.dimensions_[level].tiles;
  }
  return inside;
}

BoxShape::Step BoxShape::next_nest(std::uint64_t first, std::uint64_t last, Loop* loops, bool follows) const {
  std::uint64_t rest = first;
  for (int step = 0; step < rank_; ++step) {
    const int level = tiled_ && tiles_reversed_ ? step : rank_ - 1 - step;
    const Dimension& d = dimensions_[level];
    std::uint64_t offset = 0;
    if (follows) {
      offset = loops[level].first + loops[level].count - d.begin;
      if (offset == d.extent) offset = 0;
    } else {
      offset = (rest < d.tiles ? rest : rest % d.tiles) * d.tile;
      rest = rest < d.tiles ? 0 : rest / d.tiles;
    }
    loops[level] = {d.begin + offset, std::min(d.tile, d.extent - offset)};
    if (follows && offset != 0) break;  // Nothing carries into the slower dimensions.
  }
  if (tiled_) {
    const int level = tiles_reversed_ ? 0 : rank_ - 1;
    const Dimension& d = dimensions_[level];
    const std::uint64_t nests = std::min((d.begin + d.extent - loops[level].first) / loops[level].count, last - first);
    return {first + nests, nests};
  }

  // Widen the loops from the inside out, for as long as each runs its whole length.
  std::uint64_t points = 1;
  for (int level = rank_ - 1; level >= 0; --level) {
    const Dimension& d = dimensions_[level];
    const std::uint64_t ahead = d.begin + d.extent - loops[level].first;
    loops[level].count = ahead * points <= last - first ? ahead : (last - first) / points;
    points *= loops[level].count;
    if (loops[level].count < d.extent) break;
  }
  return {first + points, 1};
}

}  // namespace heddle::detail::host
