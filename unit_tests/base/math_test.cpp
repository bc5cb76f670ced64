#include <heddle/base/values.hpp>

#include <gtest/gtest.h>
#include <math.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <numbers>
#include <random>

namespace math_test {
namespace {

namespace E = heddle::Experimental;

static_assert(std::is_same_v<decltype(heddle::sqrt(2)), double>);
static_assert(std::is_same_v<decltype(heddle::sqrt(2.f)), float>);
static_assert(std::is_same_v<decltype(heddle::rsqrt(2)), double>);
static_assert(std::is_same_v<decltype(heddle::abs(-2L)), long>);

TEST(Math, UnqualifiedCallsAreNotAmbiguous) {
  using namespace heddle;
  using namespace std;
  EXPECT_EQ(sqrt(4.0) + sqrt(4) + sqrtf(4) + pow(3.0, 2) + abs(-1) + abs(-0.5), 16.5);
  EXPECT_TRUE(isnan(nan("")));
  EXPECT_EQ(min(1, 2) + max({1, 3}) + clamp(9, 0, 5) + minmax(8, 7).first + max(1, 2, greater<>()), 17);
#if defined(_GLIBCXX_RELEASE) && \
    _GLIBCXX_RELEASE <= 12  // Other libraries constrain these too, so neither is preferred.
  EXPECT_EQ(popcount(7u) + countl_zero(1u), 34);
#endif
}

TEST(Math, ReciprocalsOfIntegersAreReal) {
  EXPECT_EQ(heddle::rsqrt(4), 0.5);
  EXPECT_EQ(heddle::rsqrtf(16), 0.25f);
  EXPECT_EQ(heddle::rcp(4), 0.25);
}

TEST(MinMax, TiesFallAsInTheStandardLibrary) {
  const int a = 1, b = 1, c = 1;
  EXPECT_EQ(&heddle::min(a, b), &std::min(a, b));
  EXPECT_EQ(&heddle::max(a, b), &std::max(a, b));
  EXPECT_EQ(&heddle::clamp(a, b, c), &std::clamp(a, b, c));
  EXPECT_EQ(&heddle::minmax(a, b).second, &std::minmax(a, b).second);
}

TEST(MinMax, ListsAgreeWithTheStandardLibrary) {
  std::mt19937 random(1);
  const auto draw = [&] { return random() % 30; };
  const auto by_tens = [](auto a, auto b) { return a / 10 < b / 10; };
  for (int trial = 0; trial < 200; ++trial) {
    const auto list = {draw(), draw(), draw(), draw()};
    EXPECT_EQ(heddle::min(list, by_tens), std::min(list, by_tens));
    EXPECT_EQ(heddle::max(list, by_tens), std::max(list, by_tens));
    EXPECT_EQ(heddle::minmax(list, by_tens).to_std_pair(), std::minmax(list, by_tens));
    EXPECT_EQ(heddle::minmax(list).to_std_pair(), std::minmax(list));
  }
}

#define SAME_CONSTANT(name)                       \
  (heddle::numbers::name == std::numbers::name && \
   heddle::numbers::name##_v<long double> == std::numbers::name##_v<long double>)
static_assert(SAME_CONSTANT(e) && SAME_CONSTANT(log2e) && SAME_CONSTANT(log10e) && SAME_CONSTANT(pi));
static_assert(SAME_CONSTANT(inv_pi) && SAME_CONSTANT(inv_sqrtpi) && SAME_CONSTANT(ln2) && SAME_CONSTANT(ln10));
static_assert(SAME_CONSTANT(sqrt2) && SAME_CONSTANT(sqrt3) && SAME_CONSTANT(inv_sqrt3));
static_assert(SAME_CONSTANT(egamma) && SAME_CONSTANT(phi));

template <class T>
using infinity_of = decltype(E::infinity<T>::value);

static_assert(E::finite_min_v<double> == -DBL_MAX && E::norm_min_v<double> == DBL_MIN);
static_assert(E::epsilon<const float>::value == FLT_EPSILON && E::digits_v<int> == 31);
static_assert(heddle::is_detected_v<infinity_of, float> && !heddle::is_detected_v<infinity_of, int>);
static_assert(heddle::is_detected_exact_v<const float, infinity_of, float>);
static_assert(heddle::is_detected_convertible_v<double, infinity_of, float>);
static_assert(!heddle::is_detected_convertible_v<double, infinity_of, int>);
static_assert(std::is_same_v<heddle::detected_or_t<char, infinity_of, int>, char>);

template <class T>
void expect_bits_match_std(T x, int n) {
  using heddle::Array;
  ASSERT_EQ((Array<int, 7>{heddle::popcount(x), heddle::countl_zero(x), heddle::countl_one(x), heddle::countr_zero(x),
                           heddle::countr_one(x), heddle::bit_width(x), heddle::has_single_bit(x)}),
            (Array<int, 7>{std::popcount(x), std::countl_zero(x), std::countl_one(x), std::countr_zero(x),
                           std::countr_one(x), static_cast<int>(std::bit_width(x)), std::has_single_bit(x)}));
  const T half = x / 2;
  ASSERT_EQ((Array{heddle::bit_floor(x), heddle::bit_ceil(half), heddle::rotl(x, n), heddle::rotr(x, n)}),
            (Array{std::bit_floor(x), std::bit_ceil(half), std::rotl(x, n), std::rotr(x, n)}));
}

TEST(Bit, AgreesWithTheStandardLibrary) {
  std::mt19937_64 random(2);
  for (int n = -128; n < 128; ++n) {
    for (const std::uint64_t x : {std::uint64_t(n), random() >> (n & 63), random() << (n & 63)}) {
      expect_bits_match_std(static_cast<std::uint8_t>(x), n);
      expect_bits_match_std(static_cast<std::uint16_t>(x), n);
      expect_bits_match_std(static_cast<std::uint32_t>(x), n);
      expect_bits_match_std(x, n);
    }
  }
}

static_assert(heddle::byteswap(0x01020304) == 0x04030201 && heddle::byteswap(short{-2}) == short{-257});
static_assert(heddle::bit_cast<unsigned>(1.f) == 0x3f800000 && E::bit_cast_builtin<float>(0x3f800000) == 1.f);
static_assert(E::popcount_builtin(7u) == 3 && E::rotl_builtin(1u, 4) == 16);

}  // namespace
}  // namespace math_test
