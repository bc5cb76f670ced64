#include <heddle/containers/sparse_grid/list.hpp>

#include <algorithm>

#include <heddle/base/error.hpp>

namespace heddle::detail::sparse {
namespace {

ListedBlock describe(const Geometry& geometry, KeyedSlot block) {
  ListedBlock listed{{}, block.slot, 0};
  auto rest = static_cast<std::int64_t>(block.key);
  for (int r = geometry.rank - 1; r >= 0; --r) {
    listed.origin[r] = rest % geometry.blocks_along(r) * geometry.edge;
    rest /= geometry.blocks_along(r);
    if (listed.origin[r] + geometry.edge > geometry.extent[r]) listed.clipped = 1;
  }
  return listed;
}

/// Finds each block's neighbour in one direction. Those keys rise with the blocks' own, so no search starts over.
class Direction {
 public:
  Direction() = default;
  Direction(const Geometry& geometry, std::size_t number) {
    std::int64_t stride = 1;
    for (int r = geometry.rank - 1; r >= 0; --r, number /= 3) {
      const auto sign = static_cast<std::int64_t>(number % 3) - 1;
      step_[r] = sign * geometry.edge;
      distance_ += static_cast<Key>(sign * stride);
      stride *= geometry.blocks_along(r);
    }
  }

  Slot neighbour(const Geometry& geometry, const ListedBlock& block, Key key, const KeyedSlot* sorted,
                 std::size_t count) {
    for (int r = 0; r < geometry.rank; ++r) {
      const std::int64_t origin = block.origin[r] + step_[r];
      if (origin < 0 || origin >= geometry.extent[r]) return 0;
    }
    const Key wanted = key + distance_;
    while (cursor_ < count && sorted[cursor_].key < wanted) ++cursor_;
    return cursor_ < count && sorted[cursor_].key == wanted ? sorted[cursor_].slot : 0;
  }

 private:
  std::int64_t step_[3] = {};
  Key distance_ = 0;  ///< Modulo 2^64.
  std::size_t cursor_ = 0;
};

}  // namespace

Geometry checked_geometry(Label label, int rank, int edge, const Number* extents) {
  constexpr std::int64_t most_along = std::int64_t{1} << 62;
  Geometry geometry{rank, edge, {}};
  for (int r = 0; r < rank; ++r) {
    if (extents[r].negative() || Number(most_along) < extents[r]) {
      fail({"SparseGrid ", label, ": the extent ", extents[r], " of dimension ", r, " is not from 0 to 2^62"});
    }
    geometry.extent[r] = extents[r].as<std::int64_t>();
  }
  return geometry;
}

std::int64_t count_blocks(Label label, const Geometry& geometry) {
  std::size_t extents[3] = {};
  std::copy_n(geometry.extent, geometry.rank, extents);
  std::int64_t blocks = 1;
  for (int r = 0; r < geometry.rank; ++r) {
    if (__builtin_mul_overflow(blocks, geometry.blocks_along(r), &blocks)) {
      fail({"SparseGrid ", label, " of ", Shape{extents, static_cast<std::size_t>(geometry.rank)},
            " cells has 2^63 blocks or more"});
    }
  }
  return blocks;
}

void list_blocks(const Geometry& geometry, const KeyedSlot* sorted, std::size_t count, ListedBlock* blocks,
                 Slot* neighbours) {
  const std::size_t around = geometry.neighbourhood();
  Direction directions[27];
  for (std::size_t d = 0; d < around; ++d) directions[d] = Direction(geometry, d);
  for (std::size_t b = 0; b < count; ++b) {
    blocks[b] = describe(geometry, sorted[b]);
    for (std::size_t d = 0; d < around; ++d) {
      neighbours[b * around + d] = directions[d].neighbour(geometry, blocks[b], sorted[b].key, sorted, count);
    }
  }
}

}  // namespace heddle::detail::sparse
