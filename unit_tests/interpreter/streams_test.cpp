// Work runs as late as CUDA allows, and no later.
#include <gtest/gtest.h>

#include <string>
#include <thread>

#include "interpreter/device_array.hpp"
#include "interpreter/digits.hpp"

namespace heddle::test::streams_test {

using InterpretedStreams = Digits;

TEST_F(InterpretedStreams, AWaitRunsOnlyItsOwnStream) {
  queue(non_blocking, 1), queue(blocking, 2), queue(blocking, 3);
  EXPECT_EQ(*digits, 0);
  cudaStreamSynchronize(blocking);
  EXPECT_EQ(*digits, 23);
  cudaDeviceSynchronize();
  EXPECT_EQ(*digits, 231);
}

TEST_F(InterpretedStreams, TheDefaultStreamAndBlockingOnesWaitForEachOther) {
  queue(non_blocking, 9), queue(blocking, 1), queue(nullptr, 2), queue(blocking, 3);
  cudaStreamSynchronize(blocking);
  EXPECT_EQ(*digits, 123);
  queue(blocking, 4);
  cudaStreamSynchronize(nullptr);
  EXPECT_EQ(*digits, 1234);
}

TEST_F(InterpretedStreams, AnEventStandsForTheWorkBeforeIt) {
  cudaEvent_t event = nullptr;
  ASSERT_EQ(cudaEventCreate(&event), cudaSuccess);
  queue(non_blocking, 1), cudaEventRecord(event, non_blocking), queue(non_blocking, 3);
  cudaStreamWaitEvent(blocking, event), queue(blocking, 2);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  cudaStreamSynchronize(blocking);
  EXPECT_EQ(*digits, 12);
  EXPECT_EQ(cudaEventQuery(event), cudaSuccess);
  EXPECT_EQ(cudaEventDestroy(event), cudaSuccess);
}

TEST_F(InterpretedStreams, PollingComesToAnEnd) {
  queue(non_blocking, 1), queue(non_blocking, 2);
  int polls = 0;
  while (cudaStreamQuery(non_blocking) == cudaErrorNotReady && polls < 1000) ++polls;
  EXPECT_GT(polls, 0);
  EXPECT_EQ(*digits, 12);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(InterpretedStreams, ACopyReadsPageableMemoryAtOnceAndPinnedMemoryLate) {
  const DeviceArray<int> copies(2);
  int pageable = 1;
  *digits = 1;
  cudaMemcpyAsync(copies.data(), &pageable, sizeof(int), cudaMemcpyDefault, blocking);
  cudaMemcpyAsync(copies.data() + 1, digits, sizeof(int), cudaMemcpyDefault, blocking);
  pageable = *digits = 2;
  EXPECT_EQ(copies.read(), (std::vector{1, 2}));
}

TEST_F(InterpretedStreams, AFreeInAStreamFollowsItsWork) {
  int* own = nullptr;
  ASSERT_EQ(cudaMallocAsync(&own, sizeof(int), non_blocking), cudaSuccess);
  cudaMemsetAsync(own, 0, sizeof(int), non_blocking);
  append<<<1, 1, 0, non_blocking>>>(own, 4);
  cudaMemcpyAsync(digits, own, sizeof(int), cudaMemcpyDefault, non_blocking);
  EXPECT_EQ(cudaFreeAsync(own, non_blocking), cudaSuccess);
  EXPECT_EQ(cudaStreamSynchronize(non_blocking), cudaSuccess);
  EXPECT_EQ(*digits, 4);
  EXPECT_EQ(cudaFree(own), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

TEST_F(InterpretedStreams, ACopyPastAnAllocationIsRefused) {
  const DeviceArray<int> one(1);
  int two[2] = {};
  EXPECT_EQ(cudaMemcpy(one.data(), two, sizeof(two), cudaMemcpyDefault), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

TEST_F(InterpretedStreams, ACopyOrFillOfRowsLeavesTheGaps) {
  const DeviceArray<char> rows(std::vector<char>(8, '.'));
  char letters[] = "abcdef";
  ASSERT_EQ(cudaMemcpy2DAsync(rows.data(), 4, letters, 3, 2, 2, cudaMemcpyDefault, blocking), cudaSuccess);
  letters[0] = 'X';
  ASSERT_EQ(cudaMemset2D(rows.data() + 3, 4, '|', 1, 2), cudaSuccess);
  EXPECT_EQ(std::string(rows.read().data(), 8), "ab.|de.|");
  ASSERT_EQ(cudaMemcpy2D(letters, 2, rows.data() + 1, 4, 2, 2, cudaMemcpyDefault), cudaSuccess);
  EXPECT_STREQ(letters, "b.e.ef");
  EXPECT_EQ(cudaMemcpy2D(letters, 1, rows.data(), 4, 2, 2, cudaMemcpyDefault), cudaErrorInvalidPitchValue);
  EXPECT_EQ(cudaMemset2D(rows.data(), 4, 0, 1, 3), cudaErrorInvalidValue);
}

TEST_F(InterpretedStreams, AHostFunctionRunsInOrderOnAnotherThreadAndMayNotCallCuda) {
  struct Seen {
    const int* digits;
    int then = 0;
    std::thread::id thread = {};
    cudaError_t error = cudaSuccess;
  } seen{digits};
  const auto look = [](void* data) {
    Seen& own = *static_cast<Seen*>(data);
    own = {nullptr, *own.digits, std::this_thread::get_id(), cudaDeviceSynchronize()};
  };
  queue(non_blocking, 1), cudaLaunchHostFunc(non_blocking, look, &seen), queue(non_blocking, 2);
  ASSERT_EQ(cudaStreamSynchronize(non_blocking), cudaSuccess);
  EXPECT_EQ(seen.then, 1);
  EXPECT_NE(seen.thread, std::this_thread::get_id());
  EXPECT_EQ(seen.error, cudaErrorNotPermitted);
}

}  // namespace heddle::test::streams_test
