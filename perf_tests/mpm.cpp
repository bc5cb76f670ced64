// The particle-to-grid step of the material point method in two dimensions: each particle spreads its mass and its
// affine momentum over 3 x 3 nodes, with quadratic B-splines. The size is the grid's side; a cell has 4 particles.
#include <algorithm>
#include <cmath>

#include <heddle/containers/scatter_view.hpp>

#include "support.hpp"

namespace heddle::perf::mpm_cases {
namespace {

constexpr Sizes sides{8, 64, 1024};

/// Lengths are in cells, and the mass is 1.
struct Particle {
  float x[2], velocity[2], affine[2][2];
};
/// Each node holds two components of momentum, and the mass.
using Nodes = View<float** [3], Host>;

/// Calls add(i, j, component, amount) 27 times.
template <class Add>
HEDDLE_FORCEINLINE_FUNCTION void spread(const Particle p, const Add& add) {
  int corner[2];
  float offset[2], weight[2][3];
  for (int d = 0; d < 2; ++d) {
    corner[d] = static_cast<int>(p.x[d] - 0.5F);
    const float f = offset[d] = p.x[d] - static_cast<float>(corner[d]);
    weight[d][0] = 0.5F * (1.5F - f) * (1.5F - f);
    weight[d][1] = 0.75F - (f - 1) * (f - 1);
    weight[d][2] = 0.5F * (f - 0.5F) * (f - 0.5F);
  }
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const float w = weight[0][i] * weight[1][j];
      const float dx = static_cast<float>(i) - offset[0], dy = static_cast<float>(j) - offset[1];
      for (int d = 0; d < 2; ++d) {
        add(corner[0] + i, corner[1] + j, d, w * (p.velocity[d] + p.affine[d][0] * dx + p.affine[d][1] * dy));
      }
      add(corner[0] + i, corner[1] + j, 2, w);
    }
  }
}

/// In the order of their cells, as a simulation keeps them, and clear of the edge.
Line<Particle> seed(Index side) {
  const Index cells = side - 2;
  return line_of<Particle>(4 * cells * cells, [=](Index p) {
    const auto draw = [p](int k) { return static_cast<float>(uniform(8 * p + k)); };
    const Index row = p / 4 / cells, column = p / 4 % cells;
    return Particle{
        {static_cast<float>(row) + 0.6F + 0.8F * draw(0), static_cast<float>(column) + 0.6F + 0.8F * draw(1)},
        {draw(2), -draw(3)},
        {{draw(4), draw(5)}, {draw(6), draw(7)}}};
  });
}

/// The step conserves mass, momentum and the centre of mass.
bool conserves(const Line<Particle>& particles, const Nodes& nodes) {
  double lost[5] = {};
  for (std::size_t k = 0; k < particles.size(); ++k) {
    const Particle& p = particles(k);
    const double given[] = {p.velocity[0], p.velocity[1], 1, p.x[0], p.x[1]};
    for (int q = 0; q < 5; ++q) lost[q] += given[q];
  }
  for (int i = 0; i < nodes.extent_int(0); ++i) {
    for (int j = 0; j < nodes.extent_int(1); ++j) {
      const double mass = nodes(i, j, 2), held[] = {nodes(i, j, 0), nodes(i, j, 1), mass, i * mass, j * mass};
      for (int q = 0; q < 5; ++q) lost[q] -= held[q];
    }
  }
  const double rounding = 1e-6 * static_cast<double>(particles.size());
  return holds_for_all(5, [&](Index q) { return std::abs(lost[q]) < rounding * (q < 3 ? 1 : nodes.extent_int(0)); });
}

struct Problem {
  explicit Problem(const benchmark::State& state) : side(state.range(0)) {}
  void check(benchmark::State& state) const {
    state.SetItemsProcessed(state.iterations() * count);
    finish(state, conserves(particles, nodes));
  }

  Index side;
  Line<Particle> particles = seed(side);
  Nodes nodes{"nodes", side, side};
  Index count = static_cast<Index>(particles.size()), values = 3 * side * side;
};

void mpm_atomic(benchmark::State& state) {
  const Problem problem(state);
  repeat(state, [&] {
    deep_copy(problem.nodes, 0.0F);
    parallel_for(Range(0, problem.count), [particles = problem.particles, nodes = problem.nodes](Index p) {
      spread(particles(p), [&](int i, int j, int c, float amount) { atomic_add(&nodes(i, j, c), amount); });
    });
  });
  problem.check(state);
}

void mpm_atomic_plain(benchmark::State& state) {
  const Problem problem(state);
  repeat(state, [&] {
    const Particle* const particles = problem.particles.data();
    float* const nodes = problem.nodes.data();
    const Index side = problem.side;
    HEDDLE_PERF_OMP(schedule(static))
    for (Index k = 0; k < problem.values; ++k) nodes[k] = 0;
    HEDDLE_PERF_OMP(schedule(static))
    for (Index p = 0; p < problem.count; ++p) {
      spread(particles[p], [=](int i, int j, int c, float amount) {
        HEDDLE_PERF_PRAGMA(omp atomic)
        nodes[(i * side + j) * 3 + c] += amount;
      });
    }
  });
  problem.check(state);
}
HEDDLE_BENCHMARK_PAIR(mpm_atomic, sides);

void mpm_scatter(benchmark::State& state) {
  const Problem problem(state);
  const auto scatter = Experimental::create_scatter_view(problem.nodes);
  repeat(state, [&] {
    deep_copy(problem.nodes, 0.0F);
    scatter.reset_except(problem.nodes);
    parallel_for(Range(0, problem.count), [particles = problem.particles, scatter](Index p) {
      auto nodes = scatter.access();
      spread(particles(p), [&](int i, int j, int c, float amount) { nodes(i, j, c) += amount; });
    });
    Experimental::contribute(problem.nodes, scatter);
  });
  problem.check(state);
}

/// A grid for each thread, added up at the end.
void mpm_scatter_plain(benchmark::State& state) {
  const Problem problem(state);
  const int threads = plain_threads();
  const Line<float> all("copies", threads * problem.values);
  repeat(state, [&] {
    const Particle* const particles = problem.particles.data();
    float *const nodes = problem.nodes.data(), *const copies = all.data();
    const Index side = problem.side, values = problem.values;
    HEDDLE_PERF_PRAGMA(omp parallel) {
      float* const own = copies + plain_thread() * values;
      std::fill_n(own, values, 0.0F);
      HEDDLE_PERF_PRAGMA(omp for schedule(static))
      for (Index p = 0; p < problem.count; ++p) {
        spread(particles[p], [=](int i, int j, int c, float amount) { own[(i * side + j) * 3 + c] += amount; });
      }
      HEDDLE_PERF_PRAGMA(omp for schedule(static) nowait)
      for (Index k = 0; k < values; ++k) {
        float total = 0;
        for (int thread = 0; thread < threads; ++thread) total += copies[thread * values + k];
        nodes[k] = total;
      }
    }
  });
  problem.check(state);
}
HEDDLE_BENCHMARK_PAIR(mpm_scatter, sides);

}  // namespace
}  // namespace heddle::perf::mpm_cases
