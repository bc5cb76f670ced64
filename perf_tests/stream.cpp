// The four kernels of STREAM, and a gather. The small size shows the cost of a launch, and the largest the bandwidth
// of memory.
#include "support.hpp"

namespace heddle::perf::stream_cases {
namespace {

constexpr Sizes lengths{256, 1 << 15, 1 << 25};

/// a(i) = of(b(i), c(i)), moving `arrays` of the three.
struct Copy {
  static constexpr Index arrays = 2;
  static double of(double b, double /*c*/) { return b; }
};
struct Scale {
  static constexpr Index arrays = 2;
  static double of(double b, double /*c*/) { return 3 * b; }
};
struct Add {
  static constexpr Index arrays = 3;
  static double of(double b, double c) { return b + c; }
};
struct Triad {
  static constexpr Index arrays = 3;
  static double of(double b, double c) { return b + 3 * c; }
};

template <class Kernel>
struct Streams {
  explicit Streams(const benchmark::State& state) : n(state.range(0)) {}
  void check(benchmark::State& state) const {
    finish(state, holds_for_all(n, [&](Index i) { return a(i) == Kernel::of(sample(i), sample(i + 1)); }),
           8 * Kernel::arrays * n);
  }

  Index n;
  Line<double> a{"a", n}, b = samples<double>(n), c = line_of<double>(n, [](Index i) { return sample(i + 1); });
};

template <class Kernel>
void stream(benchmark::State& state) {
  const Streams<Kernel> data(state);
  const auto kernel = [a = data.a, b = data.b, c = data.c](Index i) { a(i) = Kernel::of(b(i), c(i)); };
  repeat(state, [&] { parallel_for(Range(0, data.n), kernel); });
  data.check(state);
}

template <class Kernel>
void stream_plain(benchmark::State& state) {
  const Streams<Kernel> data(state);
  repeat(state, [&] {
    double* const a = data.a.data();
    const double *const b = data.b.data(), *const c = data.c.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < data.n; ++i) a[i] = Kernel::of(b[i], c[i]);
  });
  data.check(state);
}

void copy_by_deep_copy(benchmark::State& state) {
  const Streams<Copy> data(state);
  repeat(state, [&] { deep_copy(data.a, data.b); });
  data.check(state);
}

const bool streams_registered = add_pair("copy", stream<Copy>, stream_plain<Copy>, lengths) &&
                                add_pair("scale", stream<Scale>, stream_plain<Scale>, lengths) &&
                                add_pair("add", stream<Add>, stream_plain<Add>, lengths) &&
                                add_pair("triad", stream<Triad>, stream_plain<Triad>, lengths);
HEDDLE_BENCHMARK(copy_by_deep_copy, lengths);

/// Reads a quarter as many values as the table holds, at random.
template <class Gather>
void time_gather(benchmark::State& state, const Gather& gather) {
  const Index size = state.range(0), n = size / 4;
  const Line<double> table = samples<double>(size), out("out", n);
  const auto from = line_of<int>(n, [=](Index i) { return scrambled(i) % size; });
  repeat(state, [&] { gather(out, table, from, n); });
  finish(state, holds_for_all(n, [&](Index i) { return out(i) == sample(from(i)); }), 20 * n);
}

void gather(benchmark::State& state) {
  time_gather(state, [](const auto& out, const auto& table, const auto& from, Index n) {
    parallel_for(Range(0, n), [=](Index i) { out(i) = table(from(i)); });
  });
}

void gather_plain(benchmark::State& state) {
  time_gather(state, [](const auto& out, const auto& table, const auto& from, Index n) {
    double* const to = out.data();
    const double* const values = table.data();
    const int* const index = from.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < n; ++i) to[i] = values[index[i]];
  });
}
HEDDLE_BENCHMARK_PAIR(gather, Sizes{1 << 10, 1 << 16, 1 << 24});

}  // namespace
}  // namespace heddle::perf::stream_cases
