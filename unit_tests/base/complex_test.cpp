#include <heddle/base/complex_math.hpp>

#include <gtest/gtest.h>

#include <cfloat>
#include <complex>
#include <iomanip>
#include <random>
#include <sstream>
#include <vector>

namespace complex_test {
namespace {

using Z = heddle::complex<double>;
using F = heddle::complex<float>;
using S = std::complex<double>;

static_assert(std::is_trivially_copyable_v<Z> && alignof(Z) == 16 && sizeof(Z) == 16 && alignof(F) == 8);
static_assert(std::is_same_v<decltype(F() * 2), F> && std::is_same_v<decltype(F() * 2.0), Z>);
static_assert(std::is_same_v<decltype(F() / Z()), Z> && std::is_same_v<decltype(S() * F()), Z>);
static_assert(std::is_same_v<decltype(pow(F(), 2.f)), F> && std::is_same_v<decltype(pow(F(), 2)), Z>);
static_assert(Z() == 0 && 1 != Z(1, 1) && Z(0, 1) * F(0, 1) == -1 && Z(2, 4) / Z(1, 2) == 2);
static_assert(heddle::real(3) == 3.0 && heddle::imag(3.f) == 0 && heddle::conj(3) == Z(3));
static_assert(heddle::complex<int>(-5, 10) / heddle::complex<int>(1, 2) == heddle::complex<int>(3, 4));

/// Seeded points, small and large, and both sides of every branch cut.
std::vector<Z> samples() {
  std::vector<Z> points;
  std::mt19937 random(3);
  std::uniform_real_distribution<double> part(-1, 1);
  for (const double scale : {1e-12, 0.5, 3.0, 50.0})
    for (int i = 0; i < 100; ++i) points.push_back(Z{part(random), part(random)} * scale);
  for (const double x : {-2.0, -0.5, 0.5, 2.0})
    for (const double zero : {0.0, -0.0}) points.insert(points.end(), {Z(x, zero), Z(zero, x)});
  return points;
}

// libc++'s inverse functions lose digits near zero, and clang has its own std::complex in CUDA files.
#if defined(_LIBCPP_VERSION) || (defined(__clang__) && defined(__CUDA__))
constexpr bool std_is_accurate = false;
#else
constexpr bool std_is_accurate = true;
#endif

void expect_close(const char* what, Z at, Z actual, S expected, double tolerance = 1e-14) {
  EXPECT_LE(std::abs(S(actual) - expected), tolerance * std::abs(expected)) << what << " at " << at;
}

TEST(Complex, ArithmeticAgreesWithStd) {
  Z b(1, 2);
  for (const Z a : samples()) {
#define CHECK(op)                                    \
  expect_close(#op, a, a op b, S(a) op S(b));        \
  expect_close(#op " real", a, a op 3, S(a) op 3.0); \
  expect_close("real " #op, a, 3 op a, 3.0 op S(a)); \
  expect_close("std " #op, a, S(a) op b, S(a) op S(b))
    CHECK(+);
    CHECK(-);
    CHECK(*);
    CHECK(/);
#undef CHECK
    b = a;
  }
}

TEST(Complex, FunctionsAgreeWithStd) {
  if (!std_is_accurate) GTEST_SKIP() << "this std::complex is too inaccurate";
  for (const Z z : samples()) {
#define CHECK(f) expect_close(#f, z, heddle::f(z), std::f(S(z)))
    // clang-format off
    CHECK(abs); CHECK(conj); CHECK(sqrt); CHECK(exp); CHECK(log); CHECK(log10);
    CHECK(sin); CHECK(cos); CHECK(tan); CHECK(sinh); CHECK(cosh); CHECK(tanh);
    CHECK(asin); CHECK(acos); CHECK(atan); CHECK(asinh); CHECK(acosh); CHECK(atanh);
    // clang-format on
#undef CHECK
    expect_close("pow", z, pow(z, Z(1.5, -0.5)), std::pow(S(z), S(1.5, -0.5)), 1e-13);
    expect_close("real power", z, pow(z, 3), std::pow(S(z), 3), 1e-13);
    expect_close("real base", z, pow(-2, z), std::pow(S(-2), S(z)), 1e-13);
  }
}

TEST(Complex, ExtremeMagnitudesNeitherOverflowNorVanish) {
  if (!std_is_accurate) GTEST_SKIP() << "this std::complex may overflow";
  for (const double x : {DBL_MAX, 1e200, 1e-200, DBL_MIN}) {
    EXPECT_EQ(Z(x, x) / Z(x, -x), Z(0, 1));
    expect_close("abs", x, abs(Z(x / 2, x / 2)), std::abs(S(x / 2, x / 2)));
    expect_close("sqrt", x, sqrt(Z(-x, x)), std::sqrt(S(-x, x)));
  }
  EXPECT_EQ(tanh(Z(1000, 1)), 1);
}

TEST(Complex, ZeroIsHandled) {
  EXPECT_EQ(pow(Z(), 2), 0);
  EXPECT_EQ(pow(Z(), Z(2, 1)), 0);
  EXPECT_EQ(pow(Z(), Z()), 1);
  EXPECT_EQ(sqrt(Z()), 0);
  EXPECT_TRUE(std::isinf((Z(1, 1) / Z()).real()));
}

TEST(Complex, ConvertsFromAndToStd) {
  Z z = S(1, 2);
  const S copied = z, direct(z);
#if defined(__GLIBCXX__) && __cplusplus > 202002L  // Its converting constructor is then a template.
  const S widened = std::complex<float>(F(1, 2));
#else
  const S widened(F(1, 2));
#endif
  S assigned;
  assigned = z;
  for (const S& s : {copied, direct, widened, assigned}) EXPECT_TRUE(s == z && z == s && s != -z);
  z = S(3, 4);
  z += S(1, 1);
  EXPECT_EQ(z, Z(4, 5));
  EXPECT_EQ(heddle::exp(S()), 1.0);
}

TEST(Complex, PartsAreWritable) {
  Z z;
  auto& [re, im] = z;
  re = 1;
  z.imag() = 2;
  EXPECT_EQ(im, 2);
  EXPECT_EQ(z, Z(1, 2));
}

TEST(Complex, VolatileObjectsAreUpdated) {
  volatile Z sum;
  const volatile Z term(1, 2);
  sum = term;
  sum += term;
  sum *= 2;
  Z plain = sum;
  plain += term;
  EXPECT_EQ(plain, Z(5, 10));
}

TEST(Complex, PrintsLikeStd) {
  std::ostringstream ours, theirs;
  ours << std::fixed << std::setprecision(2) << std::setw(20) << Z(1, -2.5) << 1;
  theirs << std::fixed << std::setprecision(2) << std::setw(20) << S(1, -2.5) << 1;
  EXPECT_EQ(ours.str(), theirs.str());
}

TEST(Complex, ReadsLikeStd) {
  for (const char* text : {"1.5", " (1.5)", "( 1 , -2 )", "(1;2)", "(1,2", "(,", "x", ""}) {
    std::istringstream ours(text), theirs(text);
    Z z(7, 7);
    S s(7, 7);
    EXPECT_EQ(bool(ours >> z), bool(theirs >> s)) << text;
    EXPECT_EQ(S(z), s) << text;
  }
}

TEST(Complex, TheConjugateOfARealNumberHasANegativeZero) { EXPECT_TRUE(std::signbit(heddle::conj(2.0).imag())); }

}  // namespace
}  // namespace complex_test
