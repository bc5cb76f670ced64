#include <heddle/containers/memory_pool.hpp>

#include <map>
#include <random>
#include <sstream>
#include <vector>

#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::memory_pool_test {
namespace {

HEDDLE_SPACE_SUITE(PoolOfBlocks);

using HostPool = MemoryPool<HostSpace>;

template <class Space>
auto usage_of(const MemoryPool<Space>& pool) {
  typename MemoryPool<Space>::usage_statistics usage;
  pool.get_usage_statistics(usage);
  return usage;
}

HEDDLE_TEST(PoolOfBlocks, FillsToTheLastBlockWithOneSizeAfterAnother) {
  const MemoryPool<TypeParam> pool({}, 8192, 16, 2048, 2048);
  for (const int bytes : {16, 2048, 64, 512}) {
    const int fitting = 8192 / bytes, last = bytes / 4 - 1;
    const RangePolicy<TypeParam> tries(0, fitting + 40);
    const View<std::uintptr_t*, TypeParam> blocks("blocks", fitting + 40);
    parallel_for(
        tries, HEDDLE_LAMBDA(int i) {
          int* const block = static_cast<int*>(pool.allocate(bytes - 3));
          if (block != nullptr) block[0] = block[last] = i;
          blocks(i) = reinterpret_cast<std::uintptr_t>(block);
        });
    EXPECT_EQ(usage_of(pool).consumed_bytes, 8192U);
    int intact = 0;
    parallel_reduce(
        tries,
        HEDDLE_LAMBDA(int i, int& sum) {
          int* const block = reinterpret_cast<int*>(blocks(i));
          sum += block != nullptr && block[0] == i && block[last] == i && blocks(i) % (bytes < 64 ? bytes : 64) == 0;
          pool.deallocate(block, bytes - 3);
        },
        intact);
    EXPECT_EQ(intact, fitting);
    EXPECT_EQ(usage_of(pool).consumed_superblocks, 0U);
  }
}

// Check and ThreadSanitizer see whether a block's owners are ordered.
HEDDLE_TEST(PoolOfBlocks, PassesBlocksFromThreadToThreadInOneKernel) {
  const MemoryPool<TypeParam> pool({}, 4096, 8, 256, 256);
  int spoiled = 0, served = 0;
  parallel_reduce(
      RangePolicy<TypeParam>(0, 1500),
      HEDDLE_LAMBDA(int i, int& bad, int& good) {
        const int count = 2 << i * 7 % 6;
        int* const block = static_cast<int*>(pool.allocate(4 * count));
        if (block == nullptr) return;
        for (int k = 0; k < count; ++k) block[k] = i;
        pool.deallocate(pool.allocate(8), 8);
        for (int k = 0; k < count; ++k) bad += block[k] != i;
        pool.deallocate(block, 4 * count);
        ++good;
      },
      spoiled, served);
  EXPECT_EQ(spoiled, 0);
  EXPECT_GE(served, 8);
  EXPECT_EQ(usage_of(pool).consumed_blocks, 0U);
}

HEDDLE_TEST(PoolOfBlocks, AThreadThatGivesABlockBackToAFullPoolGetsOne) {
  const MemoryPool<TypeParam> pool({}, 256 * 64, 64, 64, 2048);
  int misses = 0;
  parallel_reduce(
      RangePolicy<TypeParam>(0, 256),
      HEDDLE_LAMBDA(int /*i*/, int& sum) {
        void* block = pool.allocate(64);
        for (int round = 0; round < 8; ++round) {
          pool.deallocate(block, 64);
          block = pool.allocate(64);
          sum += block == nullptr;
        }
      },
      misses);
  EXPECT_EQ(misses, 0);
  int size = 0, blocks = 0, used = 0;
  pool.superblock_state(7, size, blocks, used);
  EXPECT_EQ(std::vector({size, blocks, used}), std::vector({64, 32, 32}));
}

// With one block in each superblock, a thread's release and its next reservation often change different words. A search
// that saw them out of order would find the pool full.
HEDDLE_TEST(PoolOfBlocks, NeverLooksFullWhileBlocksMoveBetweenSuperblocks) {
  constexpr int threads = 48, rounds = is_real_gpu<TypeParam> ? 500 : 8;
  const MemoryPool<TypeParam> pool({}, threads * 64, 64, 64, 64);
  int misses = 0;
  parallel_reduce(
      RangePolicy<TypeParam>(0, threads),
      HEDDLE_LAMBDA(int /*i*/, int& sum) {
        void* block = nullptr;
        for (int round = 0; round < rounds; ++round) {
          pool.deallocate(block, 64);
          block = pool.allocate(64);
          sum += block == nullptr;
        }
      },
      misses);
  EXPECT_EQ(misses, 0);
}

TEST(PoolOfBlocksOnHost, RefusesOnlyWhenNoSuperblockCouldServe) {
  std::mt19937 random(2);
  const HostPool pool({}, 4096, 4, 1024, 1024);
  std::map<char*, std::size_t> held;
  int refusals = 0;
  for (int step = 0; step < 4000; ++step) {
    if (!held.empty() && random() % 5 < (step % 1000 < 500 ? 1U : 4U)) {
      const auto chosen = std::next(held.begin(), static_cast<int>(random() % held.size()));
      pool.deallocate(chosen->first, chosen->second);
      held.erase(chosen);
      continue;
    }
    const std::size_t bytes = 1 + random() % (4U << random() % 9);
    bool could_serve = false;
    for (int k = 0, size = 0, blocks = 0, used = 0; k < pool.number_of_superblocks(); ++k) {
      pool.superblock_state(k, size, blocks, used);
      could_serve = could_serve || used == 0 || (used < blocks && static_cast<std::size_t>(size) >= bytes);
    }
    char* const block = static_cast<char*>(pool.allocate(bytes));
    ASSERT_EQ(block != nullptr, could_serve);
    refusals += block == nullptr ? 1 : 0;
    if (block == nullptr) continue;
    const auto after = held.lower_bound(block);
    ASSERT_TRUE(after == held.end() || block + bytes <= after->first);
    ASSERT_TRUE(after == held.begin() || std::prev(after)->first + std::prev(after)->second <= block);
    held[block] = bytes;
    ASSERT_EQ(usage_of(pool).consumed_blocks, held.size());
  }
  EXPECT_GT(refusals, 0);
}

TEST(PoolOfBlocksOnHost, RoundsItsSizesUpAndChoosesTheRest) {
  const auto sizes = [](const HostPool& pool) {
    return std::vector(
        {pool.capacity(), pool.min_block_size(), pool.max_block_size(), usage_of(pool).superblock_bytes});
  };
  using Sizes = std::vector<std::size_t>;
  EXPECT_EQ(sizes({{}, 32000, 50, 1000, 4000}), (Sizes{32768, 64, 1024, 4096}));
  EXPECT_EQ(sizes({{}, 10000}), (Sizes{16384, 64, 4096, 4096}));
  EXPECT_EQ(sizes({{}, 10000, 32}), (Sizes{16384, 32, 16384, 16384}));
  EXPECT_EQ(sizes({{}, 3 << 20}), (Sizes{3 << 20, 64, 4096, 1 << 16}));
  EXPECT_EQ(sizes({{}, 20}), (Sizes{32, 32, 32, 32}));
  const HostPool pool({}, 10000);
  EXPECT_EQ(std::vector({pool.allocate_block_size(0), pool.allocate_block_size(65), pool.allocate_block_size(4097)}),
            std::vector({64U, 128U, 0U}));
  EXPECT_EQ(pool.allocate(0), nullptr);
  EXPECT_EQ(HostPool().allocate(8), nullptr);
  EXPECT_EQ(usage_of(HostPool({}, 0)).capacity_bytes, 0U);
}

TEST(PoolOfBlocksOnHost, ReportsWhatIsInUse) {
  const HostPool pool({}, 4096, 64, 512, 1024);
  ASSERT_NE(pool.allocate(100), nullptr);
  const auto usage = usage_of(pool);
  EXPECT_EQ(std::vector({usage.consumed_bytes, usage.reserved_blocks, usage.reserved_bytes}),
            (std::vector<std::size_t>{128, 7, 896}));
  std::ostringstream text;
  pool.print_state(text);
  EXPECT_NE(text.str().find("1 of 8 blocks of 128 bytes"), std::string::npos);
}

TEST(PoolOfBlocksOnHost, RefusesBadSizesAndPointers) {
  EXPECT_TRUE(fails_with([] { HostPool({}, -1); }, {"the capacity", "-1"}));
  EXPECT_TRUE(fails_with([] { HostPool({}, 1000, 64, 4096); }, {"greatest block (4096", "capacity (1000"}));
  EXPECT_TRUE(fails_with([] { HostPool({}, 1000, 64, 32); }, {"least block (64", "greatest block (32"}));
  const HostPool pool({}, 4096, 64, 512, 1024);
  EXPECT_TRUE(fails_with([&] { pool.allocate(513); }, {"513", "512"}));
  char* const kept = static_cast<char*>(pool.allocate(64));
  char* const freed = static_cast<char*>(pool.allocate(64));
  pool.deallocate(freed, 64);
  char outside = 0;
  for (char* const wrong : {freed, kept + 1, kept + 2048, &outside})
    EXPECT_TRUE(fails_with([&] { pool.deallocate(wrong, 64); }, {"not a block of this pool"}));
  EXPECT_EQ(usage_of(pool).consumed_blocks, 1U);
}

}  // namespace
}  // namespace heddle::test::memory_pool_test
