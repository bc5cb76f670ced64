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

namespace {

using namespace heddle;
using namespace heddle::test;

constexpr std::size_t mib = std::size_t{1} << 20;
using Bytes = View<char*, HostSpace>;

Bytes untouched(std::size_t bytes) { return Bytes(view_alloc("block", WithoutInitializing), bytes); }

template <class V>
std::size_t count_of(const V& view, char value) {
  const auto host = on_host(view);
  return std::count(host.data(), host.data() + host.size(), value);
}

HEDDLE_SPACE_SUITE(RecycledMemory);

TYPED_TEST(RecycledMemory, IsZeroedAgain) {
  for (const std::size_t bytes : Sizes{1, 4097, 100'003, 3 * mib + 5}) {
    for (int round = 0; round < 3; ++round) {
      const View<char*, TypeParam> view("v", bytes);
      EXPECT_EQ(count_of(view, 0), bytes);
      deep_copy(view, 1);
    }
  }
}

template <class Space>
void start_writing(const Space& instance, const View<char*, Space>& view) {
  parallel_for(
      RangePolicy(instance, 0, view.size()), HEDDLE_LAMBDA(int i) { view(i) = 1; });
}

TYPED_TEST(RecycledMemory, IsNotWrittenByAKernelOfAnotherInstance) {
  const auto instances = Experimental::partition_space(TypeParam(), 1, 1);
  start_writing(instances[0], View<char*, TypeParam>("a", 3 * mib));
  const View<char*, TypeParam> b(view_alloc(instances[1], "b"), 3 * mib);
  EXPECT_EQ(count_of(b, 0), 3 * mib);
}

TEST(HostMemory, BlocksAliveTogetherShareNoByte) {
  Dice dice(2);
  std::vector<Bytes> slots(6);
  for (int round = 0; round < 60; ++round) {
    const auto slot = static_cast<char>(dice(0, 5));
    ASSERT_EQ(count_of(slots[slot], slot), slots[slot].size());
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
