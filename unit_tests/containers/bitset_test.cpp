#include <heddle/containers/bitset.hpp>

#include <random>
#include <set>

#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::bitset_test {
namespace {

HEDDLE_SPACE_SUITE(Bits);

HEDDLE_TEST(Bits, OneCallChangesEachBit) {
  const Bitset<TypeParam> bits(100);
  int changes = 0;
  parallel_reduce(
      RangePolicy<TypeParam>(0, 1200), HEDDLE_LAMBDA(int i, int& sum) { sum += bits.set(i % 120); }, changes);
  EXPECT_EQ(changes, 100);
  parallel_reduce(
      RangePolicy<TypeParam>(0, 1200), HEDDLE_LAMBDA(int i, int& sum) { sum += bits.reset(i % 40 * 3); }, changes);
  EXPECT_EQ(changes, 34);

  const ConstBitset<TypeParam> reader = bits;
  EXPECT_EQ(reader.count(), 66U);
  const Bitset<HostSpace> host(100);
  deep_copy(host, reader);
  for (unsigned i = 0; i < 120; ++i) EXPECT_EQ(host.test(i), i < 100 && i % 3 != 0) << i;
}

HEDDLE_TEST(Bits, SettingAllStopsAtTheSize) {
  for (const unsigned size : {0U, 1U, 32U, 33U, 95U}) {
    const Bitset<TypeParam> bits(size);
    bits.set();
    EXPECT_EQ(bits.count(), size);
    bits.clear();
    EXPECT_EQ(bits.count(), 0U);
  }
  EXPECT_EQ(Bitset<TypeParam>().count(), 0U);
}

HEDDLE_TEST(Bits, BadSizesAreRefused) {
  EXPECT_TRUE(fails_with([] { Bitset<TypeParam>(view_alloc("seen"), -1); }, {"\"seen\"", "-1"}));
  EXPECT_TRUE(fails_with([] { deep_copy(Bitset<TypeParam>(5), Bitset<TypeParam>(6)); }, {"5 bits", "6 bits"}));
}

TEST(BitsOnHost, ASearchStartsAtItsHint) {
  const Bitset<HostSpace> bits(100);
  bits.set(3), bits.set(9);
  const auto found = [&](unsigned hint, unsigned direction) { return bits.find_any_set_near(hint, direction).second; };
  EXPECT_EQ(found(3, bits.BIT_SCAN_FORWARD_MOVE_HINT_FORWARD), 3U);
  EXPECT_EQ(found(5, bits.BIT_SCAN_FORWARD_MOVE_HINT_FORWARD), 9U);
  EXPECT_EQ(found(5, bits.BIT_SCAN_REVERSE_MOVE_HINT_FORWARD), 3U);
  EXPECT_EQ(found(70, bits.BIT_SCAN_FORWARD_MOVE_HINT_BACKWARD), 38U);
  EXPECT_EQ(found(99, bits.BIT_SCAN_FORWARD_MOVE_HINT_FORWARD), 3U);
}

TEST(BitsOnHost, FollowingHintsFindsEveryFreeBitAndNoOther) {
  std::mt19937 random(3);
  for (unsigned trial = 0; trial < 100; ++trial) {
    const Bitset<HostSpace> bits(random() % 200);
    std::set<unsigned> free;
    for (unsigned i = 0; i < bits.size(); ++i) random() % 4 == 0 ? (void)free.insert(i) : (void)bits.set(i);
    auto hint = static_cast<unsigned>(random());
    for (unsigned misses = 0; misses < bits.max_hint();) {
      const auto result = bits.find_any_unset_near(hint, trial % 4);
      hint = result.second;
      if (result.first)
        ASSERT_TRUE(free.erase(hint) == 1 && bits.set(hint));
      else
        ++misses;
    }
    EXPECT_TRUE(free.empty());
  }
}

}  // namespace
}  // namespace heddle::test::bitset_test
