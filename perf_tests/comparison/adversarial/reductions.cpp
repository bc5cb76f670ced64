// Reductions and scans that work against leaves, lanes and the fixed order of the fold.
#include "../harness.hpp"

namespace comparison::adversarial {
namespace {

using Kokkos::parallel_reduce;
using Kokkos::parallel_scan;

template <class T>
struct Histogram {
  using value_type = T[];
  int value_count;
  Kokkos::View<int*> bin;
  KOKKOS_FUNCTION void operator()(int i, T* counts) const { counts[bin(i)] += 1; }
};
template <class T>
void histogram(int bins, int n) {
  const Histogram<T> functor{bins, random_indices(n, bins)};
  const Kokkos::View<T*> counts("counts", bins);
  measure([&] { parallel_reduce(n, functor, counts); });
  for (int i = 0; i < n; ++i) counts(functor.bin(i)) -= 1;
  require_each(bins, counts, [](int) { return 0; });
}
ADVERSARIAL_CASE(array_16) { histogram<double>(16, cached); }
ADVERSARIAL_CASE(array_1K) { histogram<double>(1000, 100'000); }
ADVERSARIAL_CASE(array_4K_over_4K) { histogram<double>(4096, 4096); }
ADVERSARIAL_CASE(array_64K) { histogram<double>(1 << 16, 1 << 20); }
ADVERSARIAL_CASE(array_1M) { histogram<double>(1 << 20, 1 << 20); }
ADVERSARIAL_CASE(array_1M_int) { histogram<int>(1 << 20, 1 << 20); }

struct ColumnSums {
  using value_type = double[];
  int value_count;
  Kokkos::View<double**> a;
  KOKKOS_FUNCTION void operator()(int i, double* sums) const {
    for (int j = 0; j < value_count; ++j) sums[j] += a(i, j);
  }
};
ADVERSARIAL_CASE(array_column_sums) {
  const ColumnSums functor{2048, noisy<Kokkos::View<double**>>(0, 128, 2048)};
  const Vector sums("sums", 2048);
  measure([&] { parallel_reduce(128, functor, sums); });
  require_each(2048, sums, [&](int j) { return sum_of(128, [&](int i) { return functor.a(i, j); }); });
}

/// Sums term(x, i).
template <class Space = Kokkos::DefaultExecutionSpace, class Function>
void sum_terms(int n, const Function& term) {
  const Vector x = noisy(0, n + 256);
  double total = 0;
  measure([&] {
    parallel_reduce(
        Kokkos::RangePolicy<Space>(0, n), KOKKOS_LAMBDA(int i, double& sum) { sum += term(x, i); }, total);
  });
  require(total, sum_of(n, [&](int i) { return term(x, i); }));
}
ADVERSARIAL_CASE(sum_2_long_iterations) {
  sum_terms(2, [](const Vector&, int i) { return noise(i, 20'000); });
}
ADVERSARIAL_CASE(sum_of_sines) {
  sum_terms(cached, [](const Vector& x, int i) { return Kokkos::sin(x(i)); });
}
ADVERSARIAL_CASE(sum_of_an_interior) {
  sum_terms(cached, [](const Vector& x, int i) { return i % 256 >= 2 && i % 256 < 254 ? x(i - 1) * x(i + 256) : 0; });
}
ADVERSARIAL_CASE(sum_with_an_inner_loop) {
  sum_terms(4096, [](const Vector& x, int i) {
    double sum = 0;
    for (int k = 0; k < i % 8; ++k) sum += x(i + k);
    return sum;
  });
}
#ifdef KOKKOS_ENABLE_SERIAL
ADVERSARIAL_CASE(sum_serial_16) {
  sum_terms<Kokkos::Serial>(16, [](const Vector& x, int i) { return x(i); });
}
ADVERSARIAL_CASE(sum_serial_200) {
  sum_terms<Kokkos::Serial>(200, [](const Vector& x, int i) { return x(i); });
}
#endif

ADVERSARIAL_CASE(sum_while_storing) {
  const Vector x = noisy(0, cached), y = noisy(1, cached), z("z", cached);
  double total = 0;
  measure([&] {
    parallel_reduce(
        cached,
        KOKKOS_LAMBDA(int i, double& sum) {
          z(i) = x(i) - 0.5 * y(i);
          sum += z(i) * z(i);
        },
        total);
  });
  require(total, sum_of(cached, [&](int i) { return (x(i) - 0.5 * y(i)) * (x(i) - 0.5 * y(i)); }));
}

ADVERSARIAL_CASE(sum_of_ints) {
  const Vector x = noisy(0, cached);
  int total = 0;
  measure([&] {
    parallel_reduce(
        cached, KOKKOS_LAMBDA(int i, int& sum) { sum += x(i) > 0.5 ? 1 : 0; }, total);
  });
  require(total, sum_of(cached, [&](int i) { return x(i) > 0.5; }));
}

ADVERSARIAL_CASE(sum_of_complex) {
  using Complex = Kokkos::complex<double>;
  const Vector x = noisy(0, cached), y = noisy(1, cached);
  Complex total;
  measure([&] {
    parallel_reduce(
        cached, KOKKOS_LAMBDA(int i, Complex& sum) { sum += Complex(x(i), y(i)); }, total);
  });
  require(total.real(), sum_of(cached, x));
  require(total.imag(), sum_of(cached, y));
}

template <int Count>
struct Sums {
  double at[Count] = {};
  KOKKOS_FUNCTION Sums& operator+=(const Sums& other) {
    for (int k = 0; k < Count; ++k) at[k] += other.at[k];
    return *this;
  }
};
template <int Count>
void sum_by_residue() {
  const Vector x = noisy(0, cached);
  Sums<Count> total;
  measure([&] {
    parallel_reduce(
        cached, KOKKOS_LAMBDA(int i, Sums<Count>& sums) { sums.at[i % Count] += x(i); }, total);
  });
  require(total.at[1], sum_of(cached, [&](int i) { return i % Count == 1 ? x(i) : 0; }));
}
ADVERSARIAL_CASE(sum_struct_of_4) { sum_by_residue<4>(); }
ADVERSARIAL_CASE(sum_struct_of_256) { sum_by_residue<256>(); }

double extreme_of(const Vector& x, double sign) {
  double best = x(0);
  for (int i = 0; i < cached; ++i) best = sign * x(i) > sign * best ? x(i) : best;
  return best;
}

ADVERSARIAL_CASE(search_sum_and_max) {
  const Vector x = noisy(0, cached);
  double total = 0, greatest = 0;
  measure([&] {
    parallel_reduce(
        cached,
        KOKKOS_LAMBDA(int i, double& sum, double& most) {
          sum += x(i);
          if (x(i) > most) most = x(i);
        },
        total, Kokkos::Max<double>(greatest));
  });
  require(total, sum_of(cached, x));
  require(greatest, extreme_of(x, 1));
}

ADVERSARIAL_CASE(search_fmax) {
  const Vector x = noisy(0, cached);
  double greatest = 0;
  measure([&] {
    parallel_reduce(
        cached, KOKKOS_LAMBDA(int i, double& most) { most = Kokkos::fmax(most, Kokkos::fabs(x(i))); },
        Kokkos::Max<double>(greatest));
  });
  require(greatest, extreme_of(x, 1));
}

ADVERSARIAL_CASE(search_min_max) {
  const Vector x = noisy(0, cached);
  Kokkos::MinMaxScalar<double> found{};
  measure([&] {
    parallel_reduce(
        cached,
        KOKKOS_LAMBDA(int i, Kokkos::MinMaxScalar<double>& both) {
          if (x(i) < both.min_val) both.min_val = x(i);
          if (x(i) > both.max_val) both.max_val = x(i);
        },
        Kokkos::MinMax<double>(found));
  });
  require(found.min_val, extreme_of(x, -1));
  require(found.max_val, extreme_of(x, 1));
}

ADVERSARIAL_CASE(search_min_loc) {
  using Least = Kokkos::MinLoc<double, int>;
  const Vector x = noisy(0, 2 * cached);
  Least::value_type found{};
  measure([&] {
    parallel_reduce(
        2 * cached,
        KOKKOS_LAMBDA(int i, Least::value_type& least) {
          if (x(i) < least.val) least.val = x(i), least.loc = i;
        },
        Least(found));
  });
  require(x(found.loc), found.val);
  require(sum_of(2 * cached, [&](int i) { return x(i) < found.val; }), 0);
}

template <class Space>
void scan_doubles() {
  const Vector x = noisy(0, cached), z("z", cached);
  measure([&] {
    parallel_scan(
        Kokkos::RangePolicy<Space>(0, cached), KOKKOS_LAMBDA(int i, double& sum, bool final) {
          sum += x(i);
          if (final) z(i) = sum;
        });
  });
  double sum = 0;
  require_each(cached, z, [&](int i) { return sum += x(i); });
}
ADVERSARIAL_CASE(scan_doubles) { scan_doubles<Kokkos::DefaultExecutionSpace>(); }
#ifdef KOKKOS_ENABLE_SERIAL
ADVERSARIAL_CASE(scan_doubles_serial) { scan_doubles<Kokkos::Serial>(); }
#endif

ADVERSARIAL_CASE(scan_that_packs) {
  constexpr int n = 1 << 18;
  const Vector x = noisy(0, n), kept("kept", n);
  int count = 0;
  measure([&] {
    parallel_scan(
        n,
        KOKKOS_LAMBDA(int i, int& place, bool final) {
          if (x(i) < 0.5) return;
          if (final) kept(place) = x(i);
          ++place;
        },
        count);
  });
  require(sum_of(count, kept), sum_of(n, [&](int i) { return x(i) < 0.5 ? 0 : x(i); }));
}

ADVERSARIAL_CASE(scan_8_long_iterations) {
  const Vector z("z", 8);
  measure([&] {
    parallel_scan(
        8, KOKKOS_LAMBDA(int i, double& sum, bool final) {
          sum += noise(i, 5000);
          if (final) z(i) = sum;
        });
  });
  require(z(7), sum_of(8, [](int i) { return noise(i, 5000); }));
}

}  // namespace
}  // namespace comparison::adversarial
