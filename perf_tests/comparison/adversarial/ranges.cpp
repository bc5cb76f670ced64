// Flat loops that work against the choice of when to fork, the private functor and the schedules.
#include "../harness.hpp"

namespace comparison::adversarial {
namespace {

using Kokkos::parallel_for;
using Dynamic = Kokkos::RangePolicy<Kokkos::Schedule<Kokkos::Dynamic>>;

template <class Index, class Policy>
void add_vectors(const Policy& policy) {
  const int n = static_cast<int>(policy.end());
  const Vector x = noisy(0, n), y = noisy(1, n), z("z", n);
  measure([&] {
    parallel_for(
        policy, KOKKOS_LAMBDA(Index i) { z(i) = x(i) + y(i); });
  });
  require_each(n, z, [&](int i) { return x(i) + y(i); });
}
ADVERSARIAL_CASE(for_unsigned_index) { add_vectors<unsigned>(Kokkos::RangePolicy<>(0, cached)); }
ADVERSARIAL_CASE(for_near_the_cost_of_a_fork) { add_vectors<long>(Kokkos::RangePolicy<>(0, 8000)); }
ADVERSARIAL_CASE(for_dynamic) { add_vectors<long>(Dynamic(0, cached)); }
ADVERSARIAL_CASE(for_dynamic_chunks_of_1) { add_vectors<long>(Dynamic(0, cached, Kokkos::ChunkSize(1))); }
#ifdef KOKKOS_ENABLE_SERIAL
ADVERSARIAL_CASE(for_serial_16) { add_vectors<int>(Kokkos::RangePolicy<Kokkos::Serial>(0, 16)); }
#endif

/// Iteration i of call c takes steps(c, i) steps.
template <class Policy, class Steps>
void uneven(const Policy& policy, const Steps& steps) {
  const int n = static_cast<int>(policy.end());
  const Vector z("z", n);
  int last = 0;
  measure([&] {
    for (int call = 0; call < 8; ++call) {
      parallel_for(
          policy, KOKKOS_LAMBDA(int i) { z(i) = noise(i, steps(call, i)); });
      last = call;
    }
  });
  require_each(n, z, [&](int i) { return noise(i, steps(last, i)); });
}
ADVERSARIAL_CASE(for_2_long_iterations) {
  uneven(Kokkos::RangePolicy<>(0, 2), [](int, int) { return 5000; });
}
ADVERSARIAL_CASE(for_cost_changes_between_calls) {
  uneven(Kokkos::RangePolicy<>(0, 512), [](int call, int) { return call == 7 ? 100 : 0; });
}
ADVERSARIAL_CASE(for_cost_hides_at_the_end) {
  uneven(Kokkos::RangePolicy<>(0, 512), [](int call, int i) { return call == 7 && i >= 128 ? 100 : 0; });
}
ADVERSARIAL_CASE(for_triangle) {
  uneven(Kokkos::RangePolicy<>(0, 300), [](int, int i) { return i; });
}
ADVERSARIAL_CASE(for_triangle_dynamic) {
  uneven(Dynamic(0, 300), [](int, int i) { return i; });
}

/// Each Copy is a kernel of its own.
template <int Copy>
void launch_long_iterations(const Vector& z, int steps) {
  parallel_for(
      z.size(), KOKKOS_LAMBDA(int i) { z(i) = noise(i, steps); });
}
/// Times a kernel's first expensive launch, which follows some cheap ones.
template <int... Copy>
void first_launch(int n, int cheap_launches) {
  const Vector z("z", n);
  const int steps = 200'000 / n;
  for (int launch = 0; launch < cheap_launches; ++launch) (launch_long_iterations<Copy>(z, 0), ...);
  measure_each_once({[&] { launch_long_iterations<Copy>(z, steps); }...});
  require_each(n, z, [&](int i) { return noise(i, steps); });
}
ADVERSARIAL_CASE(for_first_launch) { first_launch<0, 1, 2, 3>(4, 0); }
ADVERSARIAL_CASE(for_first_expensive_launch) { first_launch<0, 1, 2, 3>(512, 20); }

struct ManyViews {
  Vector views[60];
  double scale;
  KOKKOS_FUNCTION void operator()(int i) const { views[0](i) = scale * views[7](i) + views[59](i); }
};
void many_views(int n) {
  ManyViews functor{{}, 2};
  for (Vector& view : functor.views) view = noisy(0, n);
  measure([&] { parallel_for(n, functor); });
  require_each(n, functor.views[0], [](int i) { return 3 * noise(i); });
}
ADVERSARIAL_CASE(for_functor_of_60_views) { many_views(cached); }
ADVERSARIAL_CASE(for_functor_of_60_views_short) { many_views(64); }

ADVERSARIAL_CASE(for_functor_with_a_table) {
  Kokkos::Array<double, 4096> table{};
  fill_with_noise(table.data(), table.size(), 0);
  const Vector z("z", cached);
  measure([&] {
    parallel_for(
        cached, KOKKOS_LAMBDA(int i) { z(i) = table[i % 4096]; });
  });
  require_each(cached, z, [](int i) { return noise(i % 4096); });
}

ADVERSARIAL_CASE(for_subview_in_the_loop) {
  const auto m = noisy<Kokkos::View<double**>>(0, cached, 3);
  const Vector z("z", cached);
  measure([&] {
    parallel_for(
        cached, KOKKOS_LAMBDA(int i) {
          const auto row = Kokkos::subview(m, i, Kokkos::ALL);
          z(i) = row(0) + row(1) * row(2);
        });
  });
  require_each(cached, z, [&](int i) { return m(i, 0) + m(i, 1) * m(i, 2); });
}

ADVERSARIAL_CASE(for_copies_from_a_view_of_views) {
  const Kokkos::View<Vector*> rows(Kokkos::view_alloc("rows", Kokkos::SequentialHostInit), 8);
  for (int r = 0; r < 8; ++r) rows(r) = noisy(r, cached);
  const Vector z("z", cached);
  measure([&] {
    parallel_for(
        cached, KOKKOS_LAMBDA(int i) {
          const Vector row = rows(i % 8);
          z(i) = row(i);
        });
  });
  require_each(cached, z, [](int i) { return noise(i + i % 8); });
}

ADVERSARIAL_CASE(for_uneven_sparse_rows) {
  constexpr int rows = 4096;
  const Kokkos::View<int*> start("start", rows + 1);
  for (int r = 0; r < rows; ++r) start(r + 1) = start(r) + (r % 97 == 0 ? 500 : r % 7);
  const auto column = random_indices(start(rows), rows);
  const Vector a = noisy(0, start(rows)), x = noisy(1, rows), y("y", rows);
  const auto product = KOKKOS_LAMBDA(int r) {
    double sum = 0;
    for (int k = start(r); k < start(r + 1); ++k) sum += a(k) * x(column(k));
    return sum;
  };
  measure([&] {
    parallel_for(
        rows, KOKKOS_LAMBDA(int r) { y(r) = product(r); });
  });
  require_each(rows, y, product);
}

template <class T>
void count_atomically(int bins) {
  const auto bin = random_indices(cached, bins);
  const Kokkos::View<T*> counts("counts", bins);
  const double calls = measure([&] {
    parallel_for(
        Kokkos::RangePolicy<>(0, cached), KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&counts(bin(i)), T{1}); });
  });
  require(sum_of(bins, counts), calls * cached);
}
ADVERSARIAL_CASE(for_atomic_int) { count_atomically<int>(1024); }
ADVERSARIAL_CASE(for_atomic_double) { count_atomically<double>(1 << 16); }

ADVERSARIAL_CASE(for_unique_token) {
  const Kokkos::Experimental::UniqueToken<> token;
  const Kokkos::View<double* [32]> counts("counts", token.size());
  const double calls = measure([&] {
    parallel_for(
        cached, KOKKOS_LAMBDA(int) {
          const int id = token.acquire();
          counts(id, 0) += 1;
          token.release(id);
        });
  });
  require(sum_of(token.size(), [&](int id) { return counts(id, 0); }), calls * cached);
}

/// A cheap kernel between two that fork pulls their data into the caller's cache.
ADVERSARIAL_CASE(for_cheap_between_expensive) {
  constexpr int n = 4096;
  const Vector x = noisy(0, n), y("y", n), z("z", n);
  measure([&] {
    parallel_for(
        n, KOKKOS_LAMBDA(int i) { y(i) = Kokkos::sqrt(x(i) + 1); });
    parallel_for(
        n, KOKKOS_LAMBDA(int i) { z(i) = 2 * y(i); });
  });
  require_each(n, z, [&](int i) { return 2 * Kokkos::sqrt(x(i) + 1); });
}

}  // namespace
}  // namespace comparison::adversarial
