// The heat equation on the unit square, by explicit steps of the five-point stencil.
#include <cmath>
#include <utility>

#include <heddle/interop/nanobind.hpp>

namespace heat {

namespace nb = nanobind;
using Field = heddle::View<double**, heddle::LayoutRight>;
using HostField = heddle::View<double**, heddle::LayoutRight, heddle::HostSpace>;
using History = heddle::View<double*, heddle::HostSpace>;

/// Gives the sum of `next` inside the edges. `rate` is the time step over the square of the spacing.
double step(Field::const_type now, Field next, double rate) {
  const int last = now.extent_int(0) - 1;
  double total = 0;
  heddle::parallel_reduce(
      "step", heddle::MDRangePolicy<heddle::Rank<2>>({1, 1}, {last, last}),
      HEDDLE_LAMBDA(int i, int j, double& sum) {
        next(i, j) = now(i, j) + rate * (now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1) - 4 * now(i, j));
        sum += next(i, j);
      },
      total);
  return total;
}

History diffuse(HostField field, double time) {
  if (field.extent(0) != field.extent(1) || field.extent(0) < 3)
    throw nb::value_error("diffuse: the field must be square, with at least 3 points a side");
  const double cell = std::pow(field.extent(0) - 1.0, -2);
  constexpr double largest_rate = 0.2;  // The method is stable up to 0.25.
  const double needed = std::ceil(time / (largest_rate * cell));
  if (!(time >= 0 && needed < 1e9)) throw nb::value_error("diffuse: the time is negative, or needs too many steps");
  const int steps = static_cast<int>(needed);

  // With no GPU, `now` is NumPy's own memory.
  Field now = heddle::create_mirror_view_and_copy(Field::memory_space(), field);
  Field next("next", field.extent(0), field.extent(1));
  heddle::deep_copy(next, now);

  History history("history", steps + 1);
  history(0) = cell * step(now, next, 0);
  for (int n = 1; n <= steps; ++n) {
    history(n) = cell * step(now, next, time / steps / cell);
    std::swap(now, next);
  }
  heddle::deep_copy(field, now);
  return history;
}

}  // namespace heat

NB_MODULE(_solver, module) {
  namespace nb = nanobind;
  module.def("diffuse", heat::diffuse, nb::arg("field"), nb::arg("time"), nb::call_guard<nb::gil_scoped_release>(),
             "Advances the field in place, with its edges held. Gives the total heat at equal steps from 0 to `time`.");
}
