// What a draw gives when its bits are the least or the greatest.
#include <heddle/algorithms/random.hpp>

#include <gtest/gtest.h>

#include <cstdint>

namespace heddle::test::extreme_draws_test {
namespace {

/// Its bits are always the same.
struct Stuck : detail::random::Draws<Stuck> {
  std::uint64_t bits;
  HEDDLE_FUNCTION std::uint64_t impl_bits() const { return bits; }
};

TEST(Draws, OfAFractionAreNeitherZeroNorOne) {
  for (const std::uint64_t bits : {0ULL, ~0ULL}) {
    Stuck generator{{}, bits};
    const double fractions[] = {generator.frand(),
                                generator.frand(3) / 3.0,
                                generator.frand(0, 3) / 3.0,
                                generator.drand(),
                                generator.drand(4) / 4,
                                generator.drand(0, 4) / 4,
                                rand<Stuck, float>::draw(generator),
                                rand<Stuck, complex<float>>::draw(generator).imag()};
    for (const double fraction : fractions) EXPECT_TRUE(fraction > 0 && fraction < 1) << fraction;
  }
}

TEST(Draws, OfAFloatResolveRareEvents) { EXPECT_EQ((Stuck{{}, 1ULL << 30}.frand()), 0x1p-34F); }

TEST(Draws, OfACharCoverEveryByte) {
  Stuck generator{{}, ~0ULL};
  EXPECT_EQ((rand<Stuck, char>::draw(generator)), 255);
}

}  // namespace
}  // namespace heddle::test::extreme_draws_test
