// The 16-bit types, which are tested in every build although half_t names them only where there is a device.
#include <Kokkos_Random.hpp>

#include <heddle/compat/half_math.hpp>

#include "support/spaces.hpp"

namespace {

namespace E = Kokkos::Experimental;
using Ieee = heddle::detail::Half<5>;
using Brain = heddle::detail::Half<8>;

static_assert(sizeof(E::half_t) == (KOKKOS_HALF_T_IS_FLOAT ? 4 : 2) && std::is_trivial_v<Ieee>);
static_assert(E::finite_max_v<Ieee> == 65504 && E::finite_min_v<const Ieee> == -65504 && E::epsilon_v<Ieee> == 0x1p-10);
static_assert(E::norm_min_v<Ieee> == 0x1p-14 && E::denorm_min_v<Ieee> == 0x1p-24 && E::digits_v<Ieee> == 11);
static_assert(E::min_exponent_v<Ieee> == -13 && E::max_exponent_v<Ieee> == 16 && E::digits10_v<Ieee> == 3);
static_assert(E::finite_max_v<Brain> == 0x1.FEp127 && E::epsilon_v<Brain> == 0x1p-7 && E::norm_min_v<Brain> == FLT_MIN);
static_assert(std::is_same_v<decltype(Ieee() * 2), Ieee> && std::is_same_v<decltype(Ieee() * 2.0F), float> &&
              std::is_same_v<decltype(2.0 - Ieee()), double> && std::is_same_v<decltype(Kokkos::exp(Brain())), Brain>);
static_assert(Ieee(2048) + Ieee(1) == 2048 && Ieee(1) / 3 == 0x1.554p-2 && Brain(1) / 3 == 0x1.56p-2);
static_assert(E::max_digits10_v<Ieee> == 5 && E::min_exponent10_v<Ieee> == -4 && E::max_exponent10_v<Brain> == 38);
static_assert(E::denorm_min_v<Brain> == 0x1p-133 && Kokkos::reduction_identity<Ieee>::max() < -65504);
static_assert(std::is_same_v<decltype(Kokkos::fma(Ieee(), Ieee(), Ieee())), Ieee> &&
              std::is_same_v<decltype(Kokkos::pow(Ieee(), 2)), double> &&
              std::is_same_v<decltype(Kokkos::hypot(Ieee(), Brain())), float>);

template <class Half>
void check_every_value() {
  for (unsigned bits = 0; bits != Half::infinity_bits; ++bits) {
    const Half low = Half::from_bits(bits), high = Kokkos::nextafter(low, Half::from_bits(Half::infinity_bits));
    const double above = bits + 1 == Half::infinity_bits ? std::ldexp(1.0, Half::bias + 1) : double{high};
    const double middle = (double{low} + above) / 2;
    const bool right =
        high.bits() == bits + 1 && Half(float{low}).bits() == bits &&
        Half(-double{low}).bits() == (bits | Half::sign_bit) && Half(std::nextafter(middle, 0.0)).bits() == bits &&
        Half(std::nextafter(middle, above)).bits() == bits + 1 && Half(middle).bits() == bits + bits % 2 &&
        Half(static_cast<float>(middle)).bits() == bits + bits % 2;
    ASSERT_TRUE(right) << bits;
  }
  EXPECT_TRUE(Kokkos::isinf(Half(1e300)));
  EXPECT_TRUE(Kokkos::isnan(Half(NAN)));
  EXPECT_TRUE(Kokkos::signbit(Half(-1e-300)));
}

TEST(Half, RoundsToTheNearestWithTiesToEven) {
  check_every_value<Ieee>();
  check_every_value<Brain>();
}

/// Draws the same fraction of every interval.
struct Fraction {
  float value;
  HEDDLE_FUNCTION float frand(float start, float end) const { return start + value * (end - start); }
};

TEST(Half, IsNeverDrawnAsZeroOrOne) {
  for (Fraction generator : {Fraction{1e-10F}, Fraction{0.99999F}}) {
    const float drawn = Kokkos::rand<Fraction, Kokkos::Experimental::half_t>::draw(generator, 0, 1);
    EXPECT_TRUE(drawn > 0 && drawn < 1) << drawn;
  }
}

using HalfKernels = heddle::test::OnDefaultSpace;

template <class Half>
void check_kernels() {
  const Kokkos::View<Half*> draws("draws", 100);
  const Kokkos::View<Half> count("count");
  Kokkos::fill_random(draws, Kokkos::Random_XorShift64_Pool<>(1), 1, 4);
  Half sum = 0, least = 0;
  Kokkos::parallel_reduce(
      100,
      KOKKOS_LAMBDA(int i, Half& total, Half& low) {
        total += Kokkos::sqrt(Kokkos::pow(Half(i % 3), Half(2)));
        low = Kokkos::min(low, Kokkos::floor(draws(i)));
        if (draws(i) < 4) Kokkos::atomic_add(count.data(), 1);
      },
      sum, Kokkos::Min<Half>(least));
  EXPECT_EQ(float{sum}, 99);
  EXPECT_EQ(float{least}, 1);
  EXPECT_EQ(float{heddle::test::on_host(count)()}, 100);
}

TEST_F(HalfKernels, ComputeReduceAndAddAtomically) {
  check_kernels<E::half_t>();
  check_kernels<E::bhalf_t>();
  EXPECT_EQ(E::cast_from_half<int>(E::cast_to_half(3.0)) + E::cast_from_bhalf<int>(E::cast_to_bhalf(4)), 7);
}

HEDDLE_SPACE_SUITE(HalfMath);

template <class Space, class Half>
void check_own_spacing() {
  unsigned wrong = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Space>(1, 2),
      KOKKOS_LAMBDA(int i, unsigned& bits) {
        const Half one = i, tiny = E::denorm_min_v<Half>, step = E::epsilon_v<Half>, x = 6.5 * i;
        Half whole = 0;
        int exponent = 0, quotient = 0;
        const bool claims[] = {Kokkos::fpclassify(tiny) == FP_SUBNORMAL,
                               !Kokkos::isnormal(tiny),
                               Kokkos::isnormal(one),
                               Kokkos::nexttoward(one, 1 + 1e-9) == one + step,
                               Kokkos::nextafter(Half(0), -one) == -tiny,
                               Kokkos::fma(one + step, one - step, -one) == -step * step,
                               Kokkos::hypot(one, 2 * one, 2 * one) == 3,
                               Kokkos::modf(x, &whole) == 0.5 && whole == 6,
                               Kokkos::frexp(x, &exponent) == 0.8125 && exponent == 3,
                               Kokkos::remquo(x, 2 * one, &quotient) == 0.5 && quotient == 3,
                               Kokkos::ldexp(tiny, -1) == 0,
                               Kokkos::scalbln(x, 2) == 26,
                               Kokkos::lround(x) == 7,
                               Kokkos::ilogb(x) == 2,
                               Kokkos::isless(one, x),
                               Kokkos::isunordered(Half(E::quiet_NaN_v<Half>), 1)};
        for (unsigned k = 0; k < sizeof claims; ++k) bits |= (claims[k] ? 0U : 1U) << k;
      },
      Kokkos::BOr<unsigned>(wrong));
  EXPECT_EQ(wrong, 0U);
}

HEDDLE_TEST(HalfMath, FunctionsUseTheTypesOwnSpacing) {
  check_own_spacing<TypeParam, Ieee>();
  check_own_spacing<TypeParam, Brain>();
}

}  // namespace
