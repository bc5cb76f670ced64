// What the interpreter counts.
#include <gtest/gtest.h>

#include "cuda/interpreter/machine/counts.hpp"

namespace heddle::test::counts_test {
namespace {

/// Each round has two instructions that load three values, one that stores, a fence, and three for the loop.
__global__ void rounds(int* words, int count) {
  asm volatile(
      "{ .reg .pred more; .reg .b32 a, b, left; mov.b32 left, %1;\n"
      "again: ld.global.v2.u32 {a, b}, [%0]; ld.global.nc.u32 a, [%0+8]; st.global.u32 [%0+12], a; fence.acq_rel.gpu;\n"
      "sub.s32 left, left, 1; setp.ne.s32 more, left, 0; @more bra again; }" ::"l"(__cvta_generic_to_global(words)),
      "r"(count));
}

interpreter::Counts counts_of(int* words, int count) {
  interpreter::start_counting();
  rounds<<<3, 2>>>(words, count);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  return interpreter::stop_counting();
}

TEST(Counts, SumWhatAllThreadsExecute) {
  int* words = nullptr;
  ASSERT_EQ(cudaMalloc(&words, 16), cudaSuccess);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  const interpreter::Counts once = counts_of(words, 1), often = counts_of(words, 1001);
  EXPECT_EQ(often.instructions - once.instructions, 6 * 1000 * 7U);
  EXPECT_EQ(once.fences, 6U);
  EXPECT_EQ(once.loads, 6 * 3U);
  EXPECT_EQ(once.read_only_loads, 6U);
  EXPECT_EQ(once.bytes, 6 * 16U);
  EXPECT_EQ(cudaFree(words), cudaSuccess);
}

}  // namespace
}  // namespace heddle::test::counts_test
