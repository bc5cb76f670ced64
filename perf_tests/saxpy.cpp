// Saxpy on a square of floats, whose side is the size. Nesting the expression, as in a * (a * x + y) + y, takes it
// from memory-bound to compute-bound. The last cases nest the loops instead, in teams and over subviews.
#include "support.hpp"

namespace heddle::perf::saxpy_cases {
namespace {

constexpr Sizes sides{16, 128, 4096};
using Square = View<float**, Host>;

template <int Depth>
HEDDLE_FORCEINLINE_FUNCTION float nested(float a, float x, float y) {
  if constexpr (Depth == 0)
    return x;
  else
    return a * nested<Depth - 1>(a, x, y) + y;
}

template <int Depth, class Saxpy>
void time_saxpy(benchmark::State& state, const Saxpy& saxpy) {
  const int n = static_cast<int>(state.range(0));
  const Index size = Index{n} * n;
  const Square x("x", n, n), y("y", n, n), z("z", n, n);
  for (Index i = 0; i < size; ++i) x.data()[i] = static_cast<float>(sample(i));
  deep_copy(y, 2.0F);
  float a = 1;  // Keeps every step exact.
  benchmark::DoNotOptimize(&a);
  repeat(state, [&] { saxpy(a, x, y, z, n); });
  finish(state, holds_for_all(size, [&](Index i) { return z.data()[i] == static_cast<float>(sample(i) + 2 * Depth); }),
         12 * size);
}

template <int Depth>
void saxpy(benchmark::State& state) {
  time_saxpy<Depth>(state, [](float a, const Square& x, const Square& y, const Square& z, int n) {
    parallel_for(Box<2>({0, 0}, {n, n}), [=](int i, int j) { z(i, j) = nested<Depth>(a, x(i, j), y(i, j)); });
  });
}

template <int Depth>
void saxpy_plain(benchmark::State& state) {
  time_saxpy<Depth>(state, [](float a, const Square& x, const Square& y, const Square& z, Index n) {
    const float *const xs = x.data(), *const ys = y.data();
    float* const zs = z.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < n; ++i) {
      for (Index j = i * n; j < (i + 1) * n; ++j) zs[j] = nested<Depth>(a, xs[j], ys[j]);
    }
  });
}

const bool depths_registered = add_pair("saxpy", saxpy<1>, saxpy_plain<1>, sides) &&
                               add_pair("saxpy_depth_8", saxpy<8>, saxpy_plain<8>, sides) &&
                               add_pair("saxpy_depth_64", saxpy<64>, saxpy_plain<64>, sides);

/// A team for each 8 rows, a thread for each row, and vector lanes along it.
void saxpy_in_teams(benchmark::State& state) {
  time_saxpy<1>(state, [](float a, const Square& x, const Square& y, const Square& z, int n) {
    parallel_for(Teams(n / 8, AUTO), [=](const Team& team) {
      const int first = 8 * team.league_rank();
      parallel_for(TeamThreadRange(team, first, first + 8), [&](int i) {
        parallel_for(ThreadVectorRange(team, n), [&](int j) { z(i, j) = a * x(i, j) + y(i, j); });
      });
    });
  });
}
HEDDLE_BENCHMARK(saxpy_in_teams, sides);

void saxpy_on_subviews(benchmark::State& state) {
  time_saxpy<1>(state, [](float a, const Square& x, const Square& y, const Square& z, int n) {
    parallel_for(Range(0, n), [=](int i) {
      const auto xs = subview(x, i, ALL), ys = subview(y, i, ALL), zs = subview(z, i, ALL);
      for (int j = 0; j < n; ++j) zs(j) = a * xs(j) + ys(j);
    });
  });
}
HEDDLE_BENCHMARK(saxpy_on_subviews, sides);

}  // namespace
}  // namespace heddle::perf::saxpy_cases
