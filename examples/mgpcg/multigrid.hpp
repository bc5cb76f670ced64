// One V-cycle of geometric multigrid, as a symmetric preconditioner for the seven-point stencil.
//
// Each level halves the grid, until a block of the finest is one cell. So every level has the same domain exactly.
// A preconditioner need only be roughly right, so it works in float.
#pragma once

#include <cstddef>
#include <vector>

#include "problem.hpp"

namespace mgpcg {

using Rough = heddle::SparseGrid<float, 3>;
using Cells = decltype(heddle::active_cells(Field()));

template <class Grid>
HEDDLE_FORCEINLINE_FUNCTION auto around(const Grid& u, const Stencil& c) {
  return (u(c, -1, 0, 0) + u(c, 1, 0, 0)) + (u(c, 0, -1, 0) + u(c, 0, 1, 0)) + (u(c, 0, 0, -1) + u(c, 0, 0, 1));
}

/// The equations diagonal * z - around(z) = r. The fields share their blocks.
struct Level {
  explicit Level(const Rough& right_side)
      : r(right_side),
        z("z", r),
        spare("spare", r),
        diagonal("diagonal", r),
        inverse("inverse", r),
        cells(heddle::active_cells(r)) {}

  Rough r, z, spare;
  Rough diagonal, inverse;  ///< Both are 0 in the cells of a coarse block that are outside the domain.
  Cells cells;
};

/// The first of the eight cells that a coarse one covers. They are in one block.
HEDDLE_FORCEINLINE_FUNCTION Cell first_child(const Rough& fine, const Cell& coarse) {
  return fine.find(2 * coarse.index[0], 2 * coarse.index[1], 2 * coarse.index[2]);
}
HEDDLE_FORCEINLINE_FUNCTION Cell sibling(const Cell& first, int number) {
  return first.shifted(number / 4, number / 2 % 2, number % 2);
}

/// `spare` holds 1 in the domain and 0 elsewhere. A cell is `width` of the finest wide.
inline void set_diagonal(const Level& level, int width) {
  const auto inside = level.spare, diagonal = level.diagonal, inverse = level.inverse;
  // The zero beyond a wall is half a finest cell past it, which is nearer than a coarse neighbour would be.
  const float wall = 2.0F * width / (width + 1);
  heddle::parallel_for(
      "diagonal", level.cells, HEDDLE_LAMBDA(Stencil c) {
        const float sum = 6 * wall - (wall - 1) * around(inside, c);
        diagonal[c] = inside[c] * sum;
        inverse[c] = inside[c] / sum;
      });
}

/// The level below `fine`, but for its diagonal.
inline Level coarsen(const Level& fine) {
  const auto n = fine.r.extent(0) / 2;
  const Rough r("r", {n, n, n}, fine.cells.block_count());
  heddle::parallel_for(
      "activate", fine.cells, HEDDLE_LAMBDA(Cell c) {
        const auto [i, j, k] = c.index;
        if ((i | j | k) % Rough::block_edge == 0) r.activate(i / 2, j / 2, k / 2);
      });
  r.reserve(r.active_blocks());

  Level level(r);
  const auto inside = level.spare, fine_inside = fine.spare;
  heddle::parallel_for(
      "inside", level.cells, HEDDLE_LAMBDA(Cell c) { inside[c] = fine_inside(first_child(fine_inside, c)); });
  return level;
}

/// The levels under a right side, finest first.
inline std::vector<Level> make_levels(const Rough& r) {
  std::vector<Level> levels{Level(r)};
  const auto inside = levels[0].spare;
  heddle::parallel_for(
      "inside", levels[0].cells, HEDDLE_LAMBDA(Cell c) { inside[c] = 1; });
  for (int width = 1; width <= Rough::block_edge; width *= 2) {
    if (width > 1) levels.push_back(coarsen(levels.back()));
    set_diagonal(levels.back(), width);
  }
  return levels;
}

/// A weighted Jacobi sweep.
inline void smooth(const Level& level, float weight, const Rough& from, const Rough& to) {
  const auto r = level.r, inverse = level.inverse;
  heddle::parallel_for(
      "smooth", level.cells,
      HEDDLE_LAMBDA(Stencil c) { to[c] = from[c] + weight * (inverse[c] * (r[c] + around(from, c)) - from[c]); });
}

inline void smooth_from_zero(const Level& level, float weight, const Rough& to) {
  const auto r = level.r, inverse = level.inverse;
  heddle::parallel_for(
      "smooth from zero", level.cells, HEDDLE_LAMBDA(Cell c) { to[c] = weight * inverse[c] * r[c]; });
}

/// Makes what `fine` leaves unsolved the right side of `coarse`.
inline void restrict_defect(const Level& fine, const Level& coarse) {
  const auto r = fine.r, z = fine.z, diagonal = fine.diagonal, defect = fine.spare, coarse_r = coarse.r;
  heddle::parallel_for(
      "defect", fine.cells, HEDDLE_LAMBDA(Stencil c) { defect[c] = r[c] + around(z, c) - diagonal[c] * z[c]; });
  heddle::parallel_for(
      "restrict", coarse.cells, HEDDLE_LAMBDA(Cell c) {
        const Cell first = first_child(defect, c);
        float sum = 0;
        for (int child = 0; child < 8; ++child) sum += defect(sibling(first, child));
        coarse_r[c] = sum / 2;  // The mean, times 4 because each level's equations are scaled by its spacing squared.
      });
}

/// Adds the coarse solution to the fine one.
inline void correct(const Level& fine, const Level& coarse) {
  const auto z = fine.z, coarse_z = coarse.z;
  heddle::parallel_for(
      "correct", coarse.cells, HEDDLE_LAMBDA(Cell c) {
        const float correction = coarse_z[c];
        if (const Cell first = first_child(z, c)) {
          for (int child = 0; child < 8; ++child) z[sibling(first, child)] += correction;
        }
      });
}

/// Computes z from r on a level.
inline void v_cycle(const std::vector<Level>& levels, std::size_t depth = 0) {
  // Chebyshev's weights for two sweeps that damp the modes which the next level cannot hold.
  constexpr float small = 0.5695F, large = 1.7319F;
  const Level& level = levels[depth];
  smooth_from_zero(level, small, level.spare);
  smooth(level, large, level.spare, level.z);

  const bool coarsest = depth + 1 == levels.size();
  if (!coarsest) {
    restrict_defect(level, levels[depth + 1]);
    v_cycle(levels, depth + 1);
    correct(level, levels[depth + 1]);
  }
  for (auto pairs = coarsest ? level.r.extent(0) : 1; pairs > 0; --pairs) {
    smooth(level, large, level.z, level.spare);
    smooth(level, small, level.spare, level.z);
  }
}

}  // namespace mgpcg
