// ExactSum beside a plain sum of the same data, whose exponents are near each other or cover the type's whole range.
#include <cmath>
#include <limits>
#include <random>

#include "support.hpp"

namespace heddle::perf::exact_sum_cases {
namespace {

constexpr Sizes lengths{256, 1 << 15, 1 << 25};
enum class Data { easy, wide };

/// The second half cancels the first, except for a 1 at each end, so the exact sum is 2.
template <class T>
View<T*, Host> terms(Index n, Data data) {
  const int reach = std::numeric_limits<T>::max_exponent - 28;  // So that a plain sum stays finite.
  std::mt19937_64 random(1);
  std::uniform_real_distribution<T> fraction(-1, 1);
  std::uniform_int_distribution<int> exponent(-reach, reach);
  View<T*, Host> x("terms", n);
  for (Index i = 1; i < n / 2; ++i) {
    x(i) = data == Data::easy ? fraction(random) : std::ldexp(fraction(random), exponent(random));
    x(n - 1 - i) = -x(i);
  }
  x(0) = x(n - 1) = 1;
  return x;
}

/// For a sum that rounds n terms below 1, whose errors mostly cancel.
template <class T>
bool is_near_2(T sum, Index n) {
  return std::abs(sum - 2) <= static_cast<T>(n) * std::numeric_limits<T>::epsilon();
}

template <class Reducer, class T, Data Kind>
void time_reducer(benchmark::State& state) {
  const Index n = state.range(0) * 8 / sizeof(T);
  const auto x = terms<T>(n, Kind);
  T sum = 0;
  for (auto _ : state) {
    parallel_reduce(
        RangePolicy<Host>(0, n), [=](Index i, typename Reducer::value_type& s) { s += x(i); }, Reducer(sum));
    benchmark::DoNotOptimize(sum);
  }
  finish(state, std::is_same_v<Reducer, Sum<T>> ? is_near_2(sum, n) : sum == 2, n * sizeof(T));
}

template <class T>
void time_plain(benchmark::State& state) {
  const Index n = state.range(0) * 8 / sizeof(T);
  const auto x = terms<T>(n, Data::easy);
  T sum = 0;
  repeat(state, [&] { sum = plain_sum<T>(x, n); });
  finish(state, is_near_2(sum, n), n * sizeof(T));
}

template <class T>
bool add_cases(const std::string& name) {
  return add_sizes(name + "_plain", time_plain<T>, lengths) &&
         add_sizes(name + "_rounded", time_reducer<Sum<T>, T, Data::easy>, lengths) &&
         add_sizes(name + "_easy", time_reducer<ExactSum<T>, T, Data::easy>, lengths) &&
         add_sizes(name + "_wide", time_reducer<ExactSum<T>, T, Data::wide>, lengths);
}
const bool registered = add_cases<double>("exact_sum_double") && add_cases<float>("exact_sum_float");

}  // namespace
}  // namespace heddle::perf::exact_sum_cases
