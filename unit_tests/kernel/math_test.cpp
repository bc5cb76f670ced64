// The mathematical functions inside kernels, against the host's standard library. A GPU has its own of each.
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <iterator>
#include <limits>
#include <type_traits>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test::math_test {
namespace {

HEDDLE_SPACE_SUITE(KernelMath);

// Each list is expanded for the kernel, where `lib` is heddle, and for the host, where it is std.
// clang-format off
#define REAL_CALLS(X)                                                                                                  \
  X(abs(-x)) X(fabs(-x)) X(fmod(y, x)) X(remainder(y, x)) X(remquo(y, x, &whole)) X(fma(x, y, x))          \
  X(fmax(x, y)) X(fmin(x, y)) X(fdim(y, x)) X(exp(x)) X(exp2(x)) X(expm1(x)) X(log(y)) X(log10(y)) X(log2(y))          \
  X(log1p(x)) X(pow(y, x)) X(pow(y, 3)) X(sqrt(y)) X(cbrt(y)) X(hypot(x, y)) X(hypot(x, y, y)) X(sin(x)) X(cos(x))     \
  X(tan(x)) X(asin(x)) X(acos(x)) X(atan(x)) X(atan2(x, y)) X(sinh(x)) X(cosh(x)) X(tanh(x)) X(asinh(x)) X(acosh(y))   \
  X(atanh(x)) X(erf(x)) X(erfc(x)) X(tgamma(y)) X(lgamma(y)) X(ceil(y)) X(floor(y)) X(trunc(y)) X(round(y))            \
  X(lround(y)) X(llround(y)) X(nearbyint(y)) X(rint(y)) X(lrint(y)) X(llrint(y)) X(frexp(y, &whole))           \
  X(ldexp(x, 3)) X(modf(y, &part)) X(scalbn(x, 3)) X(scalbln(x, 3L)) X(ilogb(y)) X(logb(y))                     \
  X(nextafter(x, y) > x) X(copysign(y, -x)) X(isgreater(x, y)) X(isgreaterequal(y, x)) X(isless(x, y))                 \
  X(islessequal(y, x)) X(islessgreater(x, y)) X(isunordered(x, y))

#define COMPLEX_CALLS(X)                                                                                               \
  X(abs(z)) X(real(z)) X(imag(z)) X(conj(z)) X(polar(y, x)) X(exp(z)) X(log(z)) X(log10(z)) X(sqrt(z)) X(pow(z, y))    \
  X(pow(y, z)) X(pow(z, z)) X(sin(z)) X(cos(z)) X(tan(z)) X(sinh(z)) X(cosh(z)) X(tanh(z)) X(asin(z)) X(acos(z))       \
  X(atan(z)) X(asinh(z)) X(acosh(z)) X(atanh(z)) X(norm(z)) X(conj(z) * (z + x) / (y - z))
// clang-format on

#define NAME(call) #call,
constexpr const char* call_names[] = {REAL_CALLS(NAME) COMPLEX_CALLS(NAME)};
#undef NAME
constexpr int call_count = std::size(call_names);

template <class Real, class Memory>
struct Evaluate {
  View<complex<double>**, Memory> out;

  /// From 0.125 to 0.875, and from 3.3 to 10.8.
  HEDDLE_FUNCTION static Real x_at(int i) { return static_cast<Real>(i + 1) / 8; }
  HEDDLE_FUNCTION static Real y_at(int i) { return static_cast<Real>(330 + 125 * i) / 100; }

  HEDDLE_FUNCTION void operator()(int i) const {
    namespace lib = heddle;
    const Real x = x_at(i), y = y_at(i);
    const complex<Real> z(x, -y / 4);
    int k = 0, whole = 0;
    Real part = 0;
#define STORE(call) out(i, k++) = lib::call;
    REAL_CALLS(STORE)
    COMPLEX_CALLS(STORE)
#undef STORE
    out(i, k) = {static_cast<double>(whole), part};
  }
};

template <class Real>
void expect_as_in_std(const View<const complex<double>*, LayoutStride, HostSpace>& found, Real x, Real y) {
  namespace lib = std;
  const std::complex<Real> z(x, -y / 4);
  int whole = 0;
  Real part = 0;
#define VALUE(call) std::complex<double>(lib::call),
  const std::complex<double> expected[] = {REAL_CALLS(VALUE) COMPLEX_CALLS(VALUE)};
#undef VALUE
  for (int k = 0; k < call_count; ++k) {
    const double tolerance = 128 * std::numeric_limits<Real>::epsilon() * std::abs(expected[k]);
    EXPECT_LE(std::abs(std::complex<double>(found(k)) - expected[k]), tolerance) << call_names[k] << " at x = " << x;
  }
  EXPECT_EQ(found(call_count), complex<double>(whole, part));
}

template <class Space, class Real>
void check_every_call() {
  using Kernel = Evaluate<Real, typename Space::memory_space>;
  const Kernel kernel{decltype(Kernel::out)("out", 7, call_count + 1)};
  parallel_for(RangePolicy<Space>(0, 7), kernel);
  const auto found = on_host(kernel.out);
  for (int i = 0; i < 7; ++i) expect_as_in_std(subview(found, i, ALL), Kernel::x_at(i), Kernel::y_at(i));
}

HEDDLE_TEST(KernelMath, EveryFunctionAgreesWithTheStandardLibrary) {
  check_every_call<TypeParam, float>();
  check_every_call<TypeParam, double>();
}

/// Gives a bit for each of the claims that is false, the first lowest.
template <class... Claims>
HEDDLE_FUNCTION unsigned false_ones(Claims... claims) {
  unsigned bits = 0, place = 0;
  ((bits |= (claims ? 0U : 1U) << place++), ...);
  return bits;
}

/// Runs claims(one, bits) in a kernel, where the compiler cannot know that `one` is 1.
template <class Space, class Claims>
unsigned false_in_a_kernel(const Claims& claims) {
  unsigned bits = 0;
  parallel_reduce(RangePolicy<Space>(1, 2), claims, BOr(bits));
  return bits;
}

template <class Real>
struct Classify {
  HEDDLE_FUNCTION void operator()(int one, unsigned& bits) const {
    const Real normal = one, zero = normal - 1, infinite = Experimental::infinity_v<Real> * normal;
    const Real tiny = Experimental::norm_min_v<Real> / (2 * normal),
               undefined = Experimental::quiet_NaN_v<Real> * normal;
    bits |= false_ones(
        isfinite(normal), !isfinite(infinite), isinf(-infinite), !isinf(undefined), isnan(undefined), !isnan(infinite),
        signbit(-zero), !signbit(normal), isnormal(-normal), !isnormal(tiny), !isnormal(zero), !isnormal(infinite),
        !isnormal(undefined), fpclassify(normal) == FP_NORMAL, fpclassify(zero) == FP_ZERO,
        fpclassify(tiny) == FP_SUBNORMAL, fpclassify(infinite) == FP_INFINITE, fpclassify(undefined) == FP_NAN,
        isunordered(normal, undefined), !islessgreater(normal, undefined), isnan(nan("")), isnan(nanf("")));
  }
};

HEDDLE_TEST(KernelMath, NumbersAreClassified) {
  EXPECT_EQ(false_in_a_kernel<TypeParam>(Classify<float>()), 0U);
  EXPECT_EQ(false_in_a_kernel<TypeParam>(Classify<double>()), 0U);
}

HEDDLE_INLINE_FUNCTION bool near(double a, double b) { return fabs(a - b) < 1e-5; }

HEDDLE_TEST(KernelMath, IntegersAndMixedTypesArePromoted) {
  const auto claims = HEDDLE_LAMBDA(int one, unsigned& bits) {
    const int four = 4 * one;
    bits |= false_ones(sqrt(four) == 2, near(pow(four, 2), 16), near(pow(2.0F, 1.0 * four), 16), near(log2(four), 2),
                       near(exp(one), numbers::e), near(atan2(one, one), numbers::pi / 4), near(hypot(3, four), 5),
                       near(hypot(one, 2, 2.0F), 3), fmax(one, 0.5) == 1, fmod(four, 3) == 1, floor(four) == 4,
                       fabs(-four) == 4, abs(-four) == 4, abs(-1LL * four) == 4, near(cbrt(2L * four), 2),
                       near(sin(one - 1), 0), copysign(four, -1.0F) == -4, !isnan(one), isfinite(one), signbit(-one));
  };
  EXPECT_EQ(false_in_a_kernel<TypeParam>(claims), 0U);
}

HEDDLE_TEST(KernelMath, ReciprocalsAndSuffixedNamesAreThere) {
  const auto claims = HEDDLE_LAMBDA(int one, unsigned& bits) {
    const auto four = static_cast<float>(4 * one);
    bits |= false_ones(near(rsqrt(4 * one), 0.5), near(rsqrtf(four), 0.5), rcp(4 * one) == 0.25, rcpf(four) == 0.25F,
                       sqrtf(four) == 2, near(powf(four, 1.5F), 8), near(expf(logf(four)), 4), fabsf(-four) == 4);
  };
  EXPECT_EQ(false_in_a_kernel<TypeParam>(claims), 0U);
}

HEDDLE_TEST(KernelMath, ExtremesAreFoundInEverySpelling) {
  const auto claims = HEDDLE_LAMBDA(int one, unsigned& bits) {
    const int two = 2 * one, other = one;
    const auto greater = [](int a, int b) { return a > b; };
    const auto ends = minmax({two, one, 3});
    bits |= false_ones(min(two, one) == 1, max(one, two) == 2, minmax(two, one).first == 1, clamp(5, one, two) == 2,
                       min({two, one, 3}) == 1, max({one, 3, two}) == 3, ends.first == 1, ends.second == 3,
                       min(one, two, greater) == 2, max({one, two}, greater) == 1, clamp(0, two, one, greater) == 1,
                       &min(one, other) == &one, &max(one, other) == &one);
  };
  EXPECT_EQ(false_in_a_kernel<TypeParam>(claims), 0U);
}

template <class T>
struct CountWrongBits {
  /// Against loops over the bits, for runs of ones of every length at every place, and for their complements.
  HEDDLE_FUNCTION void operator()(int i, int& wrong) const {
    constexpr int width = 8 * sizeof(T);
    const unsigned long long run = ((1ULL << i / 2 % 64) - 1) << i / 128;
    const T x = static_cast<T>(i % 2 == 0 ? run : ~run);
    int ones = 0, low[2] = {width, width}, high[2] = {-1, -1};
    T swapped = 0, turned = 0;
    for (int b = 0; b < width; ++b) {
      const T bit = x >> b & 1;
      ones += static_cast<int>(bit);
      low[bit] = min(low[bit], b);
      high[bit] = b;
      swapped |= static_cast<T>(bit << (b ^ (width - 8)));
      turned |= static_cast<T>(bit << (b + 3) % width);
    }
    const T below = ones == 0 ? 0 : static_cast<T>(T{1} << high[1]);
    const T half = x / 2, above = bit_ceil(half);
    wrong += false_ones(popcount(x) == ones, countr_zero(x) == low[1], countr_one(x) == low[0],
                        countl_zero(x) == width - 1 - high[1], countl_one(x) == width - 1 - high[0],
                        bit_width(x) == high[1] + 1, has_single_bit(x) == (ones == 1), bit_floor(x) == below,
                        popcount(above) == 1 && above >= half && (above == 1 || above / 2 < half),
                        byteswap(x) == swapped, rotl(x, 3) == turned, rotr(turned, 3) == x, rotr(x, -3) == turned,
                        Experimental::popcount_builtin(x) == ones,
                        bit_cast<std::make_signed_t<T>>(x) == static_cast<std::make_signed_t<T>>(x)) != 0;
  }
};

template <class Space, class T>
int wrong_bits() {
  int wrong = 0;
  parallel_reduce(RangePolicy<Space>(0, 128 * 64), CountWrongBits<T>(), wrong);
  return wrong;
}

HEDDLE_TEST(KernelMath, BitFunctionsMatchPlainLoops) {
  EXPECT_EQ((wrong_bits<TypeParam, unsigned char>()), 0);
  EXPECT_EQ((wrong_bits<TypeParam, unsigned short>()), 0);
  EXPECT_EQ((wrong_bits<TypeParam, unsigned>()), 0);
  EXPECT_EQ((wrong_bits<TypeParam, unsigned long>()), 0);
}

}  // namespace
}  // namespace heddle::test::math_test
