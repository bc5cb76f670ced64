#include "physics_plain.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace heddle::gate::twin {
namespace {

/// fmin and fmax. Clang has them inline, and g++ would call the C library.
template <bool Greatest, class T>
T extreme(T x, T y) {
#ifdef __clang__
  return Greatest ? std::fmax(x, y) : std::fmin(x, y);
#else
  const T chosen = (Greatest ? x > y : x < y) ? x : y;
  return std::isnan(y) ? x : chosen;
#endif
}
constexpr auto least = [](auto x, auto y) { return extreme<false>(x, y); };
constexpr auto greatest = [](auto x, auto y) { return extreme<true>(x, y); };

template <class T>
void clamp_each(const T* __restrict in, T* __restrict out, int n) {
  for (int i = 0; i < n; ++i) out[i] = least(greatest(in[i], T(1)), T(3));
}

}  // namespace

void clamp(const float* in, float* out, int n) { clamp_each(in, out, n); }
void clamp(const double* in, double* out, int n) { clamp_each(in, out, n); }

void roots(const double* __restrict in, double* __restrict out, int n) {
  for (int i = 0; i < n; ++i) out[i] = std::sqrt(in[i]);
}

void limited_faces(const float* __restrict in, float* __restrict out, int side) {
  for (int j = 0; j < side; ++j, in += side, out += side) {
    for (int i = 1; i < side - 1; ++i) {
      const float left = in[i] - in[i - 1], right = in[i + 1] - in[i];
      const float slope = left * right <= 0 ? 0 : left > 0 ? least(left, right) : greatest(left, right);
      out[i] = (in[i] - 0.5F * slope) * greatest(in[i] + 0.5F * slope, 1.0F);
    }
  }
}

void twelve_arrays(const double* __restrict in, double* __restrict out, int n) {
  const std::ptrdiff_t size = n;
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    out[i] = in[i] + in[size + i];
    out[size + i] = in[2 * size + i] * in[3 * size + i];
    out[2 * size + i] = in[4 * size + i] - in[5 * size + i];
    out[3 * size + i] = in[6 * size + i] * in[7 * size + i];
  }
}

double time_step(const double* __restrict speed, const double* __restrict pressure, int n) {
  constexpr int lanes = 64;
  double steps[lanes];
  std::fill_n(steps, lanes, HUGE_VAL);
  for (int i = 0; i < n; i += lanes) {
    for (int k = 0; k < lanes; ++k)
      steps[k] = least(steps[k], 1000 / (greatest(speed[i + k], 1.0) + std::sqrt(pressure[i + k])));
  }
  return *std::min_element(steps, steps + lanes);
}

}  // namespace heddle::gate::twin
