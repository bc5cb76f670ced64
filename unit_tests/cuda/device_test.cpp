// What only CUDA can show.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstdint>

#include <heddle/core.hpp>

#include "gpu/device.hpp"
#include "support/views.hpp"

namespace heddle::test::device_test {
namespace {

HEDDLE_DEVICE_SUITE(CudaDevice);

HEDDLE_TEST(CudaDevice, KernelsKeepTheOrderOfAUsersStream) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  const Cuda space(stream, true);
  const View<int*> view("view", 1 << 22);
  ASSERT_EQ(cudaMemsetAsync(view.data(), 1, view.size() * sizeof(int), stream), cudaSuccess);
  int ones = 0;
  parallel_reduce(
      RangePolicy(space, 0, view.size()), HEDDLE_LAMBDA(int i, int& count) { count += view(i) == 0x01010101; }, ones);
  EXPECT_EQ(ones, 1 << 22);
}

HEDDLE_TEST(CudaDevice, ABoxAndAScanPassTwoToThe32) {
  if (is_interpreted<TypeParam>) GTEST_SKIP() << "this would take the interpreter hours";
  std::int64_t points = 0, total = 0;
  parallel_reduce(
      MDRangePolicy<Rank<2>>({0, 0}, {70000, 70001}), HEDDLE_LAMBDA(int i, int j, std::int64_t& sum) { sum += j - i; },
      points);
  EXPECT_EQ(points, std::int64_t{70000} * 70001 / 2);

  constexpr std::int64_t n = (std::int64_t{1} << 32) + 5;
  const View<int> wrong("wrong");
  parallel_scan(
      RangePolicy<std::int64_t>(0, n),
      HEDDLE_LAMBDA(std::int64_t i, std::int64_t & count, bool final) {
        if (final && count != i) wrong() = 1;
        ++count;
      },
      total);
  EXPECT_EQ(total, n);
  EXPECT_EQ(on_host(wrong)(), 0);
}

HEDDLE_TEST(CudaDevice, ATeamMayHaveMoreThan48KiBOfScratch) {
  const int count = static_cast<int>((Cuda().cuda_device_prop().sharedMemPerBlockOptin - 2048) / sizeof(int));
  int sum = 0;
  parallel_reduce(
      TeamPolicy<>(3, 64).set_scratch_size(0, PerTeam(count * sizeof(int))),
      HEDDLE_LAMBDA(const TeamPolicy<>::member_type& team, int& own) {
        int* const shared = static_cast<int*>(team.team_shmem().get_shmem(count * sizeof(int)));
        parallel_for(TeamThreadRange(team, count), [&](int i) { shared[count - 1 - i] = 1; });
        team.team_barrier();
        parallel_for(TeamThreadRange(team, count), [&](int i) { own += shared[i]; });
      },
      sum);
  EXPECT_EQ(sum, 3 * count);
}

}  // namespace
}  // namespace heddle::test::device_test
