// Kernels as applications write them: helper functions, small structs, branches, math calls and many Views.
#include <cmath>

#include "../harness.hpp"

namespace comparison::typical {
namespace {

using Grid = Kokkos::View<double**>;
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;
constexpr int rows = 96, columns = 256;
constexpr double gamma_gas = 1.4;

Grid grid(int seed, double least) {
  Grid g("grid", rows, columns);
  Kokkos::parallel_for(
      Box({0, 0}, {rows, columns}),
      KOKKOS_LAMBDA(int j, int i) { g(j, i) = least + noise((seed * rows + j) * columns + i); });
  return g;
}

/// Times `kernel` on the interior, and checks what it stores in `out` against the same call in a plain loop.
template <class Kernel>
void sweep(const Grid& out, const Kernel& kernel) {
  measure([&] { Kokkos::parallel_for("sweep", Box({2, 2}, {rows - 2, columns - 2}), kernel); });
  for (int j = 2; j < rows - 2; ++j) {
    for (int i = 2; i < columns - 2; ++i) {
      const double got = out(j, i);
      out(j, i) = NAN;
      kernel(j, i);
      require(10 + got, 10 + out(j, i));
    }
  }
}

struct Gas {
  double density, velocity, pressure;
};

KOKKOS_INLINE_FUNCTION double limited_slope(double before, double here, double after) {
  const double left = here - before, right = after - here;
  if (left * right <= 0) return 0;
  return left > 0 ? Kokkos::fmin(left, right) : Kokkos::fmax(left, right);
}

KOKKOS_INLINE_FUNCTION double energy(const Gas& g) {
  return g.pressure / (gamma_gas - 1) + 0.5 * g.density * g.velocity * g.velocity;
}

KOKKOS_INLINE_FUNCTION void hll(const Gas& l, const Gas& r, double (&flux)[3]) {
  const double sound = Kokkos::sqrt(gamma_gas * Kokkos::fmax(l.pressure / l.density, r.pressure / r.density));
  const double slow = Kokkos::fmin(0.0, Kokkos::fmin(l.velocity, r.velocity) - sound);
  const double fast = Kokkos::fmax(0.0, Kokkos::fmax(l.velocity, r.velocity) + sound);
  const double ul[3] = {l.density, l.density * l.velocity, energy(l)},
               ur[3] = {r.density, r.density * r.velocity, energy(r)};
  const double fl[3] = {ul[1], ul[1] * l.velocity + l.pressure, (ul[2] + l.pressure) * l.velocity};
  const double fr[3] = {ur[1], ur[1] * r.velocity + r.pressure, (ur[2] + r.pressure) * r.velocity};
  for (int v = 0; v < 3; ++v) flux[v] = (fast * fl[v] - slow * fr[v] + slow * fast * (ur[v] - ul[v])) / (fast - slow);
}

struct Fluxes {
  Grid density, velocity, pressure, mass, momentum, heat;

  KOKKOS_INLINE_FUNCTION static double face(const Grid& q, int j, int i, double side) {
    return q(j, i) + side * limited_slope(q(j, i - 1), q(j, i), q(j, i + 1));
  }
  KOKKOS_INLINE_FUNCTION Gas gas(int j, int i, double side) const {
    return {Kokkos::fmax(face(density, j, i, side), 1e-10), face(velocity, j, i, side),
            Kokkos::fmax(face(pressure, j, i, side), 1e-10)};
  }
  KOKKOS_INLINE_FUNCTION void operator()(int j, int i) const {
    double flux[3];
    hll(gas(j, i - 1, 0.5), gas(j, i, -0.5), flux);
    mass(j, i) = flux[0], momentum(j, i) = flux[1], heat(j, i) = flux[2];
  }
};

TYPICAL_CASE(riemann_fluxes, "A Riemann solver, with helpers, `fmin` and `sqrt`") {
  const Fluxes fluxes{grid(1, 1), grid(2, -0.5), grid(4, 1), grid(6, 0), grid(7, 0), grid(8, 0)};
  sweep(fluxes.heat, fluxes);
}

TYPICAL_CASE(equation_of_state, "An unqualified `sqrt` of a quotient") {
  const Grid density = grid(1, 1), pressure = grid(4, 1), a = grid(6, 0), b = grid(7, 0);
  sweep(
      b, KOKKOS_LAMBDA(int j, int i) {
        const double p = (gamma_gas - 1) * density(j, i) * pressure(j, i);
        a(j, i) = p;
        b(j, i) = sqrt(gamma_gas * p / density(j, i));
      });
}

TYPICAL_CASE(staggered_update, "A box over 8 Views") {
  const Grid density = grid(1, 1), u = grid(2, -0.5), v = grid(3, -0.5), pressure = grid(4, 1), area = grid(5, 1);
  const Grid a = grid(6, 0), b = grid(7, 0), c = grid(8, 0);
  sweep(
      c, KOKKOS_LAMBDA(int j, int i) {
        const double step = 0.04 / (density(j - 1, i - 1) + density(j - 1, i) + density(j, i - 1) + density(j, i));
        const double east = area(j, i) * (pressure(j, i) - pressure(j, i - 1)) +
                            area(j - 1, i) * (pressure(j - 1, i) - pressure(j - 1, i - 1));
        const double north = area(j, i) * (pressure(j, i) - pressure(j - 1, i)) +
                             area(j, i - 1) * (pressure(j, i - 1) - pressure(j - 1, i - 1));
        a(j, i) = u(j, i) - step * east;
        b(j, i) = v(j, i) - step * north;
        c(j, i) = step * (u(j + 1, i) - u(j - 1, i) + v(j, i + 1) - v(j, i - 1) + u(j, i + 1) * v(j + 1, i));
      });
}

TYPICAL_CASE(time_step, "`Min` of a wave's crossing time") {
  const Grid density = grid(1, 1), u = grid(2, -0.5), v = grid(3, -0.5), pressure = grid(4, 1), area = grid(5, 1);
  const auto crossing = KOKKOS_LAMBDA(int j, int i, double& least) {
    const double speed = fmax(fabs(u(j, i)), fabs(v(j, i))) + sqrt(gamma_gas * pressure(j, i) / density(j, i));
    least = fmin(least, area(j, i) / speed);
  };
  double step = 0, expected = 1e300;
  measure([&] { Kokkos::parallel_reduce(Box({0, 0}, {rows, columns}), crossing, Kokkos::Min<double>(step)); });
  for (int k = 0; k < rows * columns; ++k) crossing(k / columns, k % columns, expected);
  require(step, expected);
}

}  // namespace
}  // namespace comparison::typical
