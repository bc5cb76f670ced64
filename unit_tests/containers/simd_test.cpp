#include <heddle/containers/simd.hpp>

#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/spaces.hpp"
#include "support/views.hpp"

namespace heddle::test::simd_test {
namespace {

using namespace Experimental;
using testing::ElementsAre;

static_assert(sizeof(simd<double>) == simd<double>::size() * sizeof(double) && std::is_trivial_v<simd<float, 4>>);
static_assert(std::is_convertible_v<simd<float, 4>, simd<double, 4>> &&
              !std::is_convertible_v<simd<double, 4>, simd<int, 4>>);
static_assert(simd<float>::size() == (detail::has_device ? 1 : 2 * simd<double>::size()));
static_assert(std::is_same_v<decltype(simd_unchecked_load(std::declval<float*>())), simd<float>>);

/// Every operation must give in each lane what it gives for plain numbers.
template <class T, int N>
void check_lanes() {
  using V = simd<T, N>;
  const V a([](std::size_t i) { return 7 - 2 * i % 6; }), b([](std::size_t i) { return 1 + 4 * i; });
  const V arithmetic = (a + b) * 3 / b - -a, clamped = max(min(a, b), V(2)), chosen = condition(a > b, a, b);
  const auto root = sqrt(a), power = pow(a, b);
  const auto less = a < b, same = a == b;
  T total = 0, greatest_less = reduction_identity<T>::max();
  for (std::size_t i = 0; i != N; ++i) {
    const T x = a[i], y = b[i];
    const bool numbers = arithmetic[i] == (x + y) * 3 / y + x && clamped[i] == max(min(x, y), T(2)) &&
                         chosen[i] == max(x, y) && abs(-a)[i] == x && root[i] == std::sqrt(x) &&
                         power[i] == std::pow(x, y);
    const bool masks = less[i] == (x < y) && (less || same)[i] == (x <= y) && (!less ^ same)[i] == (x > y) &&
                       (less & ~same)[i] == (x < y) && (same < less)[i] == (x < y) &&
                       simd_mask<char, N>(less)[i] == (x < y);
    EXPECT_TRUE(numbers && masks) << "lane " << i << " of " << N;
    if constexpr (std::is_integral_v<T>) {
      EXPECT_EQ((((a << 3 | b) ^ ~a) >> V(1))[i], ((x << 3 | y) ^ ~x) >> 1);
    }
    total += x;
    if (x < y) greatest_less = max(greatest_less, x);
  }
  EXPECT_EQ(reduce(a), total);
  EXPECT_EQ(reduce(a, less) + reduce(a, !less, 0, std::plus<>()), total);
  EXPECT_EQ(reduce_max(a, less), greatest_less);
  EXPECT_EQ(reduce_min(b), 1);
  EXPECT_TRUE(all_of(a >= 3) && none_of(a > 7) && any_of(b == 1) && all_of(b == 1) == (N == 1));
}

TEST(Simd, EachLaneActsAsAPlainNumber) {
  check_lanes<double, 1>();
  check_lanes<double, 8>();
  check_lanes<float, 4>();
  check_lanes<std::int32_t, 4>();
  check_lanes<std::int64_t, 3>();
}

TEST(Simd, TouchesOnlyTheAddressesThatItsMaskSelects) {
  using V = simd<float, 4>;
  std::vector<float> three = {1, 2, 3};
  const V::mask_type first_three([](std::size_t i) { return i < 3; });
  V loaded = simd_partial_load(three.data(), first_three, simd_flag_default);
  EXPECT_EQ(loaded[3], 0);
  simd_partial_store(loaded * 10, three.data(), first_three, simd_flag_default);
  EXPECT_THAT(three, ElementsAre(10, 20, 30));

  const int positions[] = {2, -1, 0, 3};
  const auto indices = simd_unchecked_load<simd<int, 4>>(positions);
  float gathered[4];
  simd_unchecked_store(partial_gather_from(three, indices), gathered);
  EXPECT_THAT(gathered, ElementsAre(30, 0, 10, 0));
  EXPECT_EQ(reduce(V(gathered)) + reduce(V(three.data(), first_three)), 100);
  loaded[0] = 9;
  partial_scatter_to(loaded, three, indices);
  EXPECT_THAT(three, ElementsAre(3, 20, 9));
}

TEST(Simd, AMaskedReductionUsesItsIdentityOnlyIfNoLaneIsSelected) {
  const simd<int, 4> x([](std::size_t i) { return 2 + i; });
  EXPECT_EQ(reduce(x, x > 3, -1, std::plus<>()), 9);
  EXPECT_EQ(reduce(x, x > 3, 0, std::multiplies<>()), 20);
  EXPECT_EQ(reduce(x, x > 9, -1, std::plus<>()), -1);
  EXPECT_EQ(reduce(x, x > 3, std::multiplies<>(), -1), 20);
  EXPECT_EQ(reduce(x, x > 9, std::multiplies<>(), -1), -1);
}

HEDDLE_SPACE_SUITE(SimdKernels);

HEDDLE_TEST(SimdKernels, RoundHalvesToEven) {
  const View<double*, TypeParam> rounded("rounded", 10);
  parallel_for(
      RangePolicy<TypeParam>(0, 1), HEDDLE_LAMBDA(int) {
        const double given[] = {0.5, 1.5, 2.5, -4.5, -0.5, 2.51, -1.7, 1e30};
        round(simd<double, 8>(given, simd_flag_default)).copy_to(&rounded(0));
        rounded(8) = round(simd<float, 1>(6.5F))[0];
        rounded(9) = round(simd<int, 2>(7))[1];
      });
  const std::vector<double> got = elements_of(rounded);
  EXPECT_THAT(got, ElementsAre(0, 2, 2, -4, 0, 3, -2, 1e30, 6, 7));
  EXPECT_TRUE(std::signbit(got[4]));
}

HEDDLE_TEST(SimdKernels, AViewOfThemIsAnArrayOfTheirLanes) {
  using V = simd<double, 2>;
  const View<V*, TypeParam> packs("packs", 50);
  const View<double*, TypeParam> numbers(reinterpret_cast<double*>(packs.data()), 100);
  parallel_for(
      RangePolicy<TypeParam>(0, 100), HEDDLE_LAMBDA(int i) { numbers(i) = i * i; });
  V sum = 0;
  parallel_reduce(
      RangePolicy<TypeParam>(0, 50),
      HEDDLE_LAMBDA(int i, V& partial) { partial += condition(packs(i) < 100, fma(sqrt(packs(i)), 2, 1), V(0)); },
      Sum<V>(sum));
  EXPECT_EQ(sum[0], 45);
  EXPECT_EQ(sum[1], 55);
}

TEST(SimdRound, IgnoresTheRoundingMode) {
  const volatile double given[] = {2.1, -2.9, 2.5, -3.5};
  for (const int mode : {FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(mode);
    const simd<double, 4> lanes([&](std::size_t lane) -> double { return given[lane]; });
    const auto rounded = round(lanes);
    const volatile bool right = rounded[0] == 2 && rounded[1] == -3 && rounded[2] == 2 && rounded[3] == -4;
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(right) << mode;
  }
}

}  // namespace
}  // namespace heddle::test::simd_test
