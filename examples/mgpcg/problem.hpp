// The problem: -laplacian(u) = f in the blocks that touch a torus inside the unit cube, and u = 0 around them.
#pragma once

#include <heddle/containers/sparse_grid.hpp>
#include <heddle/core.hpp>

namespace mgpcg {

using Field = heddle::SparseGrid<double, 3>;
using Cell = Field::cell_type;
using Stencil = Field::stencil_type;

/// The torus lies around the third axis, through the middle of the cube.
struct Torus {
  static constexpr double ring = 0.3, tube = 0.17;
  static constexpr int waves = 5;

  /// At the centre of a cell of a grid n cells wide.
  HEDDLE_FUNCTION Torus(int n, double i, double j, double k)
      : x((i + 0.5) / n - 0.5), y((j + 0.5) / n - 0.5), z((k + 0.5) / n - 0.5), radius(heddle::sqrt(x * x + y * y)) {}

  /// From the circle in the middle of the tube.
  HEDDLE_FUNCTION double distance_squared() const { return (radius - ring) * (radius - ring) + z * z; }

  /// The known solution, s^5 cos(5 angle), where s falls from 1 in the middle of the tube to 0 at its wall.
  HEDDLE_FUNCTION double solution() const {
    const double s = depth();
    return s > 0 ? s * s * s * s * s * wave() : 0;
  }

  /// Minus its Laplacian, worked out in cylindrical coordinates.
  HEDDLE_FUNCTION double source() const {
    const double s = depth();
    if (s <= 0) return 0;
    const double gradient_squared = 4 * (1 - s) / (tube * tube), laplacian = -(6 - 2 * ring / radius) / (tube * tube);
    const double around = waves * waves / (radius * radius);
    return -s * s * s * (20 * gradient_squared + 5 * s * laplacian - s * s * around) * wave();
  }

  double x, y, z, radius;

 private:
  HEDDLE_FUNCTION double depth() const { return 1 - distance_squared() / (tube * tube); }
  HEDDLE_FUNCTION double wave() const { return heddle::cos(waves * heddle::atan2(y, x)); }
};

/// The stencil is of second order: the error is about 48 / n^2 at every size, where the solution's peak is 1.
inline double error_bound(int n) { return 60.0 / n / n; }

/// A field of zeros whose active blocks cover the torus. n is a multiple of the block's edge.
inline Field make_domain(const char* label, int n) {
  constexpr int edge = Field::block_edge;
  const int blocks = n / edge;
  Field field(label, {n, n, n}, blocks * blocks * blocks);
  const double reach = Torus::tube + 0.87 / blocks;  // Half a block's diagonal further.
  heddle::parallel_for(
      "activate", heddle::MDRangePolicy<heddle::Rank<3>>({0, 0, 0}, {blocks, blocks, blocks}),
      HEDDLE_LAMBDA(int i, int j, int k) {
        if (Torus(blocks, i, j, k).distance_squared() < reach * reach) field.activate(i * edge, j * edge, k * edge);
      });
  field.reserve(field.active_blocks());
  return field;
}

}  // namespace mgpcg
