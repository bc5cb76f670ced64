// __float128 in host kernels, wherever libquadmath can be linked.
#ifdef HEDDLE_TEST_QUADMATH
#define KOKKOS_ENABLE_LIBQUADMATH
#endif
#include <Kokkos_Core.hpp>

#include "support/host_spaces.hpp"

#if defined(__SIZEOF_FLOAT128__) && !defined(__CUDACC__)

namespace {

__extension__ using Quad = __float128;

HEDDLE_SUITE_ON(QuadKernels, heddle::test::HostSpaces);

HEDDLE_TEST(QuadKernels, ExtremesStartFromTheInfinities) {
  Quad least = 0, most = 0;
  const Quad one = 1 + Kokkos::epsilon_v<Quad>;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<TypeParam>(1, 100),
      [=](int i, Quad& low, Quad& high) {
        low = Kokkos::min(low, i * one);
        high = Kokkos::max(high, -i * one);
      },
      Kokkos::Min<Quad>(least), Kokkos::Max<Quad>(most));
  EXPECT_TRUE(least == one && most == -one && one > 1);
}

#ifdef KOKKOS_ENABLE_LIBQUADMATH
TEST(Quad, HasTheLimitsOfItsFormat) {
  EXPECT_TRUE(Kokkos::finite_max_v<Quad> == nextafterq(INFINITY, 0) && Kokkos::denorm_min_v<Quad> == nextafterq(0, 1));
  EXPECT_TRUE(Kokkos::epsilon_v<Quad> == nextafterq(1, 2) - 1 && Kokkos::norm_min_v<Quad> == ldexpq(1, -16382));
  EXPECT_TRUE(Kokkos::isnan(Kokkos::signaling_NaN_v<Quad>) && Kokkos::isinf(Kokkos::infinity_v<const Quad>));
  static_assert(Kokkos::digits10_v<Quad> == FLT128_DIG && Kokkos::min_exponent_v<Quad> == FLT128_MIN_EXP &&
                Kokkos::min_exponent10_v<Quad> == FLT128_MIN_10_EXP &&
                Kokkos::max_exponent10_v<Quad> == FLT128_MAX_10_EXP);
}

TEST(Quad, FunctionsKeepItsDigits) {
  const Quad third = Quad(1) / 3;
  const Quad thirds[] = {Kokkos::exp(Kokkos::log(third)),
                         Kokkos::asin(Kokkos::sin(third)),
                         Kokkos::rsqrt(Quad(9)),
                         Kokkos::pow(Quad(27), -third),
                         Kokkos::hypot(4 * third, 1) / 5,
                         Kokkos::fma(third, 4, -1.0),
                         Kokkos::abs(Kokkos::sqrt(Kokkos::complex<Quad>(0, third * third)))};
  for (const Quad& found : thirds) EXPECT_TRUE(Kokkos::abs(found - third) < 1e-33) << &found - thirds;
  EXPECT_TRUE(Kokkos::isless(1, 1 + Kokkos::epsilon_v<Quad>) && !Kokkos::isnormal(Kokkos::denorm_min_v<Quad>));
  static_assert(std::is_same_v<decltype(Kokkos::pow(2, 3.F)), double> &&
                std::is_same_v<decltype(Kokkos::sqrt(2)), double>);
}
#endif

}  // namespace

#endif
