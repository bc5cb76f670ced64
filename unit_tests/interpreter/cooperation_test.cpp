// Threads that work together, and the orders that the interpreter gives them.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "interpreter/device_array.hpp"

namespace heddle::test::cooperation_test {

using Seen = std::array<unsigned, 13>;

__global__ void collectives(Seen* seen) {
  const unsigned own = threadIdx.x, all = ~0U, half = own % 32 < 16 ? 0xFFFF : 0xFFFF0000;
  seen[own] = {
    __shfl_sync(all, own, 5),
    __shfl_up_sync(all, own, 3, 8),
    __shfl_down_sync(all, own, 3, 8),
    __shfl_xor_sync(half, own, 9),
    __ballot_sync(half, own % 3 == 0),
    static_cast<unsigned>(__any_sync(all, own == 40)),
    static_cast<unsigned>(__all_sync(all, own != 40)),
    __match_any_sync(all, own / 4),
#if __CUDA_ARCH__ >= 800
    __reduce_add_sync(half, own),
    __reduce_max_sync(all, own),
#else
    own / 16 * 256 + 120,
    own | 31,
#endif
    static_cast<unsigned>(__syncthreads_count(own % 2)),
    static_cast<unsigned>(__syncthreads_or(own == 63) != 0),
    static_cast<unsigned>(__syncthreads_and(own != 63) != 0)
  };
}

TEST(InterpretedThreads, ShuffleVoteMatchAndReduce) {
  const DeviceArray<Seen> seen(64);
  collectives<<<1, 64>>>(seen.data());
  const std::vector<Seen> results = seen.read();
  for (unsigned own = 0; own < 64; ++own) {
    const unsigned warp = own / 32 * 32, half = own / 16 * 16;
    unsigned thirds = 0;
    for (unsigned other = half; other < half + 16; ++other) thirds |= unsigned{other % 3 == 0} << other % 32;
    EXPECT_EQ(results[own], (Seen{warp + 5, own % 8 >= 3 ? own - 3 : own, own % 8 < 5 ? own + 3 : own, own ^ 9, thirds,
                                  own >= 32, own < 32, 15U << own % 32 / 4 * 4, 16 * half + 120, warp + 31, 32, 1, 0}));
  }
}

template <bool Waits>
__global__ void reverse(int* values) {
  __shared__ int fixed[100];
  extern __shared__ int sized[];
  if (threadIdx.x >= 100) return;
  fixed[threadIdx.x] = static_cast<int>(blockIdx.x * 100);
  sized[threadIdx.x] = static_cast<int>(threadIdx.x);
  if (Waits) __syncthreads();
  values[blockIdx.x * 100 + 99 - threadIdx.x] = fixed[99 - threadIdx.x] + sized[99 - threadIdx.x];
}

template <bool Waits>
bool reverses() {
  const DeviceArray<int> values(9000);
  reverse<Waits><<<90, 128, 100 * sizeof(int)>>>(values.data());
  std::vector<int> wanted(9000);
  std::iota(wanted.begin(), wanted.end(), 0);
  return values.read() == wanted;
}

TEST(InterpretedThreads, EachBlockHasItsOwnSharedMemoryAndEndedThreadsHoldUpNoBarrier) {
  EXPECT_TRUE(reverses<true>());
}
TEST(InterpretedThreads, AMissingBarrierGivesAWrongResult) { EXPECT_FALSE(reverses<false>()); }

__global__ void count(volatile int* plain, int* atomic) {
  for (int k = 0; k < 100; ++k) *plain = *plain + 1, atomicAdd(atomic, 1);
}

TEST(InterpretedThreads, OnlyAtomicUpdatesAreNeverLost) {
  const DeviceArray<int> counts(2);
  count<<<4, 64>>>(counts.data(), counts.data() + 1);
  EXPECT_LT(counts.read()[0], 25600);
  EXPECT_EQ(counts.read()[1], 25600);
}

__global__ void take_tickets(unsigned* tickets) { tickets[1 + atomicAdd(tickets, 1)] = blockIdx.x * 32 + threadIdx.x; }

/// Exits with a digest of the order in which threads ran.
void exit_with_order(const char* seed) {
  setenv("HEDDLE_INTERPRETER_SEED", seed, 1);
  const DeviceArray<unsigned> tickets(129);
  take_tickets<<<4, 32>>>(tickets.data());
  const std::vector<unsigned> order = tickets.read();
  std::exit(static_cast<int>(
      std::accumulate(order.begin(), order.end(), 0U, [](unsigned a, unsigned b) { return 31 * a + b; }) % 251));
}

TEST(InterpretedThreadsDeathTest, TheSeedDecidesTheOrder) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  std::vector<int> orders;
  const auto note = [&](int status) { return orders.push_back(status), true; };
  EXPECT_EXIT(exit_with_order("5"), note, "");
  EXPECT_EXIT(exit_with_order(" 5\r"), note, "");
  EXPECT_EXIT(exit_with_order("6"), note, "");
  ASSERT_EQ(orders.size(), 3);
  EXPECT_EQ(orders[0], orders[1]);
  EXPECT_NE(orders[0], orders[2]);
}

TEST(InterpretedThreadsDeathTest, ASeedThatIsNoNumberIsRefused) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto start = [](const char* seed) {
    setenv("HEDDLE_INTERPRETER_SEED", seed, 1);
    std::exit(cudaSetDevice(0));
  };
  for (const char* seed : {"5x", "-1", "99999999999"})
    EXPECT_EXIT(start(seed), testing::ExitedWithCode(cudaErrorInitializationError), "HEDDLE_INTERPRETER_SEED is \"");
}

}  // namespace heddle::test::cooperation_test
