// The pull of n bodies on each other: straight from the arrays, and a tile of sources at a time. The work is n^2, so
// the largest size outgrows the nearer caches but not the last.
#include <algorithm>
#include <cmath>

#include "support.hpp"

namespace heddle::perf::nbody_cases {
namespace {

constexpr Sizes counts{128, 1024, 8192};
constexpr int tile = 128;

struct Body {
  float x, y, z, mass;
};
struct Pull {
  float x, y, z;
};

HEDDLE_FORCEINLINE_FUNCTION void attract(const Body& body, const Body& source, Pull& pull) {
  const float x = source.x - body.x, y = source.y - body.y, z = source.z - body.z;
  const float square = x * x + y * y + z * z + 0.01F, scale = source.mass / (square * std::sqrt(square));
  pull = {pull.x + scale * x, pull.y + scale * y, pull.z + scale * z};
}

/// Against the law of gravity written out again, in double precision.
bool is_right(const Line<Body>& bodies, const Pull& pull, Index i) {
  double x = 0, y = 0, z = 0, mass = 0;
  for (std::size_t j = 0; j < bodies.size(); ++j) {
    const double dx = bodies(j).x - bodies(i).x, dy = bodies(j).y - bodies(i).y, dz = bodies(j).z - bodies(i).z;
    const double scale = bodies(j).mass * std::pow(dx * dx + dy * dy + dz * dz + 0.01, -1.5);
    x += scale * dx, y += scale * dy, z += scale * dz, mass += bodies(j).mass;
  }
  return std::hypot(x - pull.x, y - pull.y, z - pull.z) < 1e-4 * mass;
}

template <class Step>
void time_nbody(benchmark::State& state, const Step& step) {
  const int n = static_cast<int>(state.range(0));
  const auto bodies = line_of<Body>(n, [](Index i) {
    const auto draw = [i](int k) { return static_cast<float>(uniform(4 * i + k)); };
    return Body{draw(0), draw(1), draw(2), draw(3)};
  });
  const Line<Pull> pulls("pulls", n);
  repeat(state, [&] { step(bodies, pulls, n); });
  state.SetItemsProcessed(state.iterations() * n * n);
  const Index last = n - 1;
  finish(state, holds_for_all(64, [&](Index k) { return is_right(bodies, pulls(k * last / 63), k * last / 63); }));
}

void nbody_naive(benchmark::State& state) {
  time_nbody(state, [](const auto& bodies, const auto& pulls, int n) {
    parallel_for(Range(0, n), [=](int i) {
      Pull pull{};
      for (int j = 0; j < n; ++j) attract(bodies(i), bodies(j), pull);
      pulls(i) = pull;
    });
  });
}

void nbody_naive_plain(benchmark::State& state) {
  time_nbody(state, [](const auto& bodies, const auto& pulls, int n) {
    const Body* const in = bodies.data();
    Pull* const out = pulls.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (int i = 0; i < n; ++i) {
      Pull pull{};
      for (int j = 0; j < n; ++j) attract(in[i], in[j], pull);
      out[i] = pull;
    }
  });
}
HEDDLE_BENCHMARK_PAIR(nbody_naive, counts);

void nbody_blocked(benchmark::State& state) {
  using Tile = View<Body*, Host::scratch_memory_space, MemoryUnmanaged>;
  time_nbody(state, [](const auto& bodies, const auto& pulls, int n) {
    parallel_for(Teams(n / tile, AUTO).set_scratch_size(0, PerTeam(Tile::shmem_size(tile))), [=](const Team& team) {
      const Tile sources(team.team_scratch(0), tile);
      const auto own = TeamThreadRange(team, team.league_rank() * tile, (team.league_rank() + 1) * tile);
      for (int first = 0; first < n; first += tile) {
        parallel_for(TeamThreadRange(team, tile), [&](int j) { sources(j) = bodies(first + j); });
        team.team_barrier();
        parallel_for(own, [&](int i) {
          Pull pull = first == 0 ? Pull{} : pulls(i);
          for (int j = 0; j < tile; ++j) attract(bodies(i), sources(j), pull);
          pulls(i) = pull;
        });
        team.team_barrier();
      }
    });
  });
}

void nbody_blocked_plain(benchmark::State& state) {
  time_nbody(state, [](const auto& bodies, const auto& pulls, int n) {
    const Body* const in = bodies.data();
    Pull* const out = pulls.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (int own = 0; own < n; own += tile) {
      Body sources[tile];
      for (int first = 0; first < n; first += tile) {
        std::copy_n(in + first, tile, sources);
        for (int i = own; i < own + tile; ++i) {
          Pull pull = first == 0 ? Pull{} : out[i];
          for (const Body& source : sources) attract(in[i], source, pull);
          out[i] = pull;
        }
      }
    }
  });
}
HEDDLE_BENCHMARK_PAIR(nbody_blocked, counts);

}  // namespace
}  // namespace heddle::perf::nbody_cases
