// The host allocator and its cache of freed blocks.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <vector>

#include <heddle/core.hpp>
#include <heddle/space/block_cache.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

extern "C" __attribute__((weak)) std::size_t __sanitizer_get_allocated_size(const volatile void*);

namespace host_allocator_test {
namespace {

using namespace heddle;
using namespace heddle::test;

constexpr std::size_t mib = std::size_t{1} << 20;
using Bytes = View<char*, HostSpace>;

Bytes untouched(std::size_t bytes) { return Bytes(view_alloc("block", WithoutInitializing), bytes); }

TEST(HostMemory, BlocksAliveTogetherShareNoByte) {
  Dice dice(2);
  std::vector<Bytes> slots(6);
  for (int round = 0; round < 60; ++round) {
    const auto slot = static_cast<char>(dice(0, 5));
    ASSERT_EQ(std::count(slots[slot].data(), slots[slot].data() + slots[slot].size(), slot), slots[slot].extent_int(0));
    slots[slot] = untouched(dice(0, 1) == 0 ? dice(0, 5000) : 2 * mib - 100'000 + dice(0, 200'000));
    std::memset(slots[slot].data(), slot, slots[slot].size());
  }
}

TEST(HostMemory, MayBeTakenFromTheSpaceItself) {
  void* const data = HostSpace().allocate("raw", 100);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(data) % 64, 0U);
  HostSpace().deallocate("raw", data, 100);
  EXPECT_TRUE(fails_with([] { HostSpace().allocate("raw", ~std::size_t{0}); }, {"\"raw\"", "18446744073709551615"}));
}

class BlockCache : public testing::Test {
 protected:
  void SetUp() override {
    if (&__sanitizer_get_allocated_size != nullptr) GTEST_SKIP() << "sanitizers get plain heap blocks";
    detail::limit_block_cache(0);
    untouched(512 * mib);  // The cache never lifts the total above its peak, so raise that.
    detail::limit_block_cache(64 * mib);
  }
  void TearDown() override { detail::limit_block_cache(limit_); }

 private:
  std::size_t limit_ = detail::block_cache_limit();
};

TEST_F(BlockCache, ServesTheNextRequestOfTheSameSize) {
  untouched(8 * mib);
  EXPECT_GE(detail::block_cache_bytes(), 8 * mib);
  const Bytes again = untouched(8 * mib);
  EXPECT_EQ(detail::block_cache_bytes(), 0U);
}

TEST_F(BlockCache, DoesNotSpendALargeBlockOnASmallRequest) {
  untouched(32 * mib);
  const Bytes small = untouched(8 * mib);
  EXPECT_GE(detail::block_cache_bytes(), 32 * mib);
}

TEST_F(BlockCache, NeverHoldsMoreThanItsLimit) {
  Dice dice(3);
  std::vector<Bytes> slots(40);
  std::size_t most = 0;
  for (int round = 0; round < 400; ++round) {
    slots[dice(0, 39)] = untouched(dice(2 * mib, round % 50 == 0 ? 90 * mib : 6 * mib));
    most = std::max(most, detail::block_cache_bytes());
  }
  slots.clear();
  EXPECT_GT(most, 32 * mib);
  EXPECT_LE(std::max(most, detail::block_cache_bytes()), 64 * mib);
}

TEST_F(BlockCache, IsDroppedBeforeMemoryReachesANewPeak) {
  static std::size_t peak = 1024 * mib;
  untouched(8 * mib);
  const Bytes largest = untouched(peak += 64 * mib);
  EXPECT_EQ(detail::block_cache_bytes(), 0U);
}

TEST_F(BlockCache, IsGivenBackBeforeAnAllocationFails) {
  untouched(60 * mib);
  std::size_t pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) GTEST_SKIP() << "the size of the address space is unknown";
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &before), 0);
  const rlimit tight{pages * sysconf(_SC_PAGESIZE) + 16 * mib, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
  EXPECT_NO_THROW(untouched(40 * mib));
  setrlimit(RLIMIT_AS, &before);
  EXPECT_LT(detail::block_cache_bytes(), 60 * mib);
}

}  // namespace
}  // namespace host_allocator_test
