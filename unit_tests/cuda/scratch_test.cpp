// Scratch of level 1: how many teams run at once when each has much, and how it is read.
#include <gtest/gtest.h>

#include <cuda_runtime_api.h>

#include <cstddef>

#include <heddle/core.hpp>

#include "gpu/device.hpp"

#ifdef HEDDLE_CUDA_INTERPRETER
#include "cuda/interpreter/machine/counts.hpp"
#endif

namespace heddle::test::scratch_test {
namespace {

constexpr std::size_t team_bytes = 64 << 20;
constexpr int teams = 8;

/// Gives the blocks of the grid, or 0 if a team did not keep what it wrote to the end of its scratch.
struct CountBlocks {
  HEDDLE_FUNCTION void operator()(const TeamPolicy<>::member_type& team, unsigned& blocks) const {
    volatile char& last = static_cast<char*>(team.team_scratch(1).get_shmem(+team_bytes))[team_bytes - 1];
    if (team.team_rank() == 0) last = static_cast<char>(team.league_rank());
    team.team_barrier();
    const unsigned own = last == team.league_rank() ? detail::simt::blocks() : 0;
    blocks = heddle::min(blocks, own);
  }
};

unsigned blocks_launched() {
  unsigned blocks = 0;
  parallel_reduce(TeamPolicy<>(teams, 32).set_scratch_size(1, PerTeam(team_bytes)), CountBlocks(),
                  Min<unsigned>(blocks));
  return blocks;
}

HEDDLE_DEVICE_SUITE(CudaScratch);

HEDDLE_TEST(CudaScratch, FewerTeamsRunAtOnceOnlyIfMemoryIsShort) {
  std::size_t left = 0, total = 0;
  ASSERT_EQ(cudaMemGetInfo(&left, &total), cudaSuccess);
  if (left < 64 * team_bytes) GTEST_SKIP() << "this needs 4 GiB of the device";
  {
    // An allocation that fails empties the pool.
    EXPECT_ANY_THROW(View<char*>(view_alloc(WithoutInitializing, "all"), total));
    ASSERT_EQ(cudaMemGetInfo(&left, &total), cudaSuccess);
    const View<char*> most(view_alloc(WithoutInitializing, "most"), left - 3 * team_bytes);
    EXPECT_EQ(blocks_launched(), 2U);
  }
  EXPECT_EQ(blocks_launched(), unsigned{teams});
}

#ifdef HEDDLE_CUDA_INTERPRETER
/// Nothing here writes the memory, so only the View's space can keep the compiler from a read-only load.
struct ReadScratch {
  using Memory = Cuda::scratch_memory_space;
  HEDDLE_FUNCTION void operator()(const TeamPolicy<>::member_type& team) const {
    const auto* const cells = static_cast<const int*>(team.team_scratch(1).get_shmem(32 * sizeof(int)));
    out(team.team_rank()) = View<const int*, Memory, MemoryTraits<RandomAccess>>(cells, 32)(team.team_rank());
  }
  View<int*> out;
};

HEDDLE_TEST(CudaScratch, AViewOfItNeverUsesTheReadOnlyCache) {
  const ReadScratch functor{View<int*>("out", 32)};
  fence();
  interpreter::start_counting();
  parallel_for(TeamPolicy<>(1, 32).set_scratch_size(1, PerTeam(32 * sizeof(int))), functor);
  fence();
  const interpreter::Counts counts = interpreter::stop_counting();
  EXPECT_GE(counts.loads, 32U);
  EXPECT_EQ(counts.read_only_loads, 0U);
}
#endif

}  // namespace
}  // namespace heddle::test::scratch_test
