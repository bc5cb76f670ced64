// fmin, fmax and sqrt give the C library's results, in loops that are long enough to be vectorised.
#include <gtest/gtest.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include <heddle/core.hpp>

#include "support/host_spaces.hpp"
#include "support/views.hpp"

#if defined(__GLIBC__) && !defined(__CUDACC__)
extern "C" double fmax(double, double);  // NOLINT(readability-*): as a header for C may declare it
#endif

namespace heddle::test::vector_math_test {
namespace {

HEDDLE_SPACE_SUITE(VectorMath);
HEDDLE_HOST_SUITE(HostVectorMath);

/// Every pair of special values, and then random pairs.
template <class T>
struct Operands {
  Operands() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> special;
    for (const T size : {T(0), T(1), Limits::denorm_min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()})
      special.insert(special.end(), {size, -size});
    std::mt19937 random(3);
    std::uniform_real_distribution<T> any(-9, 9);
    for (std::size_t k = 0, n = special.size(); k < 3 * n * n + 5; ++k) {
      x.push_back(k < n * n ? special[k / n] : any(random));
      y.push_back(k < n * n ? special[k % n] : any(random));
    }
  }
  std::vector<T> x, y;
};

/// Called through pointers that the compiler cannot follow.
struct CLibrary {
  double (*volatile greatest)(double, double) = ::fmax;
  double (*volatile least)(double, double) = ::fmin;
  double (*volatile root)(double) = ::sqrt;
};

/// Which of +0 and -0 is the greater is left open by C, and compilers that call the library swap the arguments.
bool same(double a, double b, bool in_sign_of_zero) {
  return std::isnan(a) ? std::isnan(b) : a == b && (!in_sign_of_zero || std::signbit(a) == std::signbit(b));
}

template <class Space, class T>
void expect_the_c_library() {
  const Operands<T> in;
  const int n = static_cast<int>(in.x.size());
  const auto x = view_of<Space>(in.x), y = view_of<Space>(in.y);
  const View<T**, LayoutRight, Space> out("out", 5, n);
  parallel_for(
      RangePolicy<Space>(0, n), HEDDLE_LAMBDA(int i) {
        const T a = x(i), b = y(i);
        out(0, i) = heddle::fmax(a, b);
        out(1, i) = heddle::fmin(a, b);
        out(2, i) = static_cast<T>(::fmax(static_cast<double>(a), static_cast<double>(b)));
        out(3, i) = static_cast<T>(std::fmin(static_cast<double>(a), static_cast<double>(b)));
        out(4, i) = heddle::sqrt(a);
      });
  const auto got = on_host(out);
  const CLibrary c;
  for (int i = 0; i < n; ++i) {
    const T a = in.x[i], b = in.y[i];
    const bool signed_zero = a != b || std::signbit(a) == std::signbit(b);
    for (const int row : {0, 2}) {
      EXPECT_TRUE(same(got(row, i), c.greatest(a, b), signed_zero)) << "fmax of " << a << " and " << b;
      EXPECT_TRUE(same(got(row + 1, i), c.least(a, b), signed_zero)) << "fmin of " << a << " and " << b;
    }
    EXPECT_TRUE(same(got(4, i), static_cast<T>(c.root(a)), true)) << "sqrt of " << a;
  }
}

HEDDLE_TEST(VectorMath, GivesTheResultsOfTheCLibrary) {
  expect_the_c_library<TypeParam, float>();
  expect_the_c_library<TypeParam, double>();
}

HEDDLE_TEST(VectorMath, ASearchByFmaxPassesOverNaN) {
  std::vector<double> terms = Operands<double>().x;
  for (double& term : terms) term = std::isnan(term) || std::fabs(term) < 9 ? term : 0;
  while (terms.size() < 20000) terms.insert(terms.end(), {NAN, -1.0, NAN});
  const CLibrary c;
  double expected = -HUGE_VAL, got = 0;
  for (const double term : terms) expected = c.greatest(expected, term);
  const auto x = view_of<TypeParam>(terms);
  parallel_reduce(
      RangePolicy<TypeParam>(0, x.size()), HEDDLE_LAMBDA(int i, double& most) { most = heddle::fmax(most, x(i)); },
      Max<double>(got));
  EXPECT_EQ(got, expected);
}

// A program that traps on "invalid" would end here.
HEDDLE_TEST(HostVectorMath, ARootThatTheProgramSkipsRaisesNothing) {
  const View<double*, TypeParam> x("x", 4096), out("out", 4096);
  for (int i = 0; i < 4096; ++i) x(i) = i % 3 == 0 ? -1 : 4;
  std::feclearexcept(FE_INVALID);
  parallel_for(RangePolicy<TypeParam>(0, 4096), [=](int i) { out(i) = x(i) > 0 ? heddle::sqrt(x(i)) : 0; });
  EXPECT_FALSE(std::fetestexcept(FE_INVALID));
  EXPECT_EQ(std::count(out.data(), out.data() + 4096, 2.0), 4096 - 1366);
}

TEST(VectorMathOutsideKernels, TheCLibrarysRootStillSetsErrno) {
  if ((math_errhandling & MATH_ERRNO) == 0) GTEST_SKIP() << "this build sets no errno";
  const volatile double negative = -1;
  EXPECT_TRUE(std::isnan(heddle::sqrt(negative)));
  errno = 0;
  const volatile double root = std::sqrt(negative);
  const int error = errno;
  EXPECT_TRUE(std::isnan(root));
  EXPECT_EQ(error, EDOM);
}

#ifndef __clang__  // It keeps no exceptions unless it is asked to.
TEST(VectorMathOutsideKernels, OnlyANegativeRootIsInvalid) {
  const volatile double negative = -1, missing = NAN;
  std::feclearexcept(FE_INVALID);
  volatile double result = heddle::fmax(missing, negative) + heddle::fmin(negative, missing);
  EXPECT_EQ(result, -2);
  result = heddle::fmax(missing, missing) + heddle::sqrt(missing);
  EXPECT_FALSE(std::fetestexcept(FE_INVALID));
  result = heddle::sqrt(negative);
  EXPECT_TRUE(std::fetestexcept(FE_INVALID));
}
#endif

#ifndef __CUDACC__
TEST(VectorMathOutsideKernels, MayBePassedByName) {
  float values[] = {4, 9};
  std::transform(values, values + 2, values, heddle::sqrtf);
  double (*const root)(double) = heddle::sqrt;
  float (*const greatest)(float, float) = heddle::fmax;
  EXPECT_EQ(root(16) + greatest(values[0], values[1]), 7);
}
#endif

#if defined(__x86_64__) && !defined(__CUDACC__)
[[gnu::target("arch=nocona")]] double on_an_old_processor(double x, double y) { return ::fmax(x, y) + heddle::sqrt(x); }

TEST(VectorMathOutsideKernels, MayBeCalledFromCodeForAnotherProcessor) { EXPECT_EQ(on_an_old_processor(4, 5), 7); }
#endif

struct Length {
  operator double() const { return 9; }  // NOLINT(google-explicit-constructor)
};

TEST(VectorMathOutsideKernels, TakesWhatTheStandardFunctionsTake) {
  static_assert(std::is_same_v<decltype(heddle::fmax(1.0F, 2.0F)), float>);
  static_assert(std::is_same_v<decltype(heddle::fmax(1.0F, 2)), double>);
  static_assert(std::is_same_v<decltype(heddle::fmin(1.0L, 2)), long double>);
  EXPECT_EQ(heddle::sqrt(Length()) + heddle::fmax(Length(), 1.0) + heddle::sqrtf(4) + heddle::sqrt(4.0L), 16);
  using namespace std;
  EXPECT_EQ(fmax(1, 2) + fmax(1.0F, 2.0F) + fmin(3, 4.0) + fmin(3.0, 4.0) + sqrt(4U) + sqrt(4.0F), 14);
}

}  // namespace
}  // namespace heddle::test::vector_math_test
