// Work runs as late as CUDA allows, and no later.
#include <gtest/gtest.h>

#include "interpreter/device_array.hpp"

namespace heddle::test::streams_test {

__global__ void append(int* digits, int digit) { *digits = 10 * *digits + digit; }

class InterpretedStreams : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(cudaMallocHost(&digits, sizeof(int)), cudaSuccess);
    *digits = 0;
    ASSERT_EQ(cudaStreamCreate(&blocking), cudaSuccess);
    ASSERT_EQ(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking), cudaSuccess);
  }
  void TearDown() override {
    EXPECT_EQ(cudaStreamDestroy(blocking), cudaSuccess);
    EXPECT_EQ(cudaStreamDestroy(apart), cudaSuccess);
    EXPECT_EQ(cudaFreeHost(digits), cudaSuccess);
  }
  void queue(cudaStream_t stream, int digit) const { append<<<1, 1, 0, stream>>>(digits, digit); }

  int* digits = nullptr;
  cudaStream_t blocking = nullptr, apart = nullptr;
};

TEST_F(InterpretedStreams, AWaitRunsOnlyItsOwnStream) {
  queue(apart, 1), queue(blocking, 2), queue(blocking, 3);
  EXPECT_EQ(*digits, 0);
  cudaStreamSynchronize(blocking);
  EXPECT_EQ(*digits, 23);
  cudaDeviceSynchronize();
  EXPECT_EQ(*digits, 231);
}

TEST_F(InterpretedStreams, TheDefaultStreamAndBlockingOnesWaitForEachOther) {
  queue(apart, 9), queue(blocking, 1), queue(nullptr, 2), queue(blocking, 3);
  cudaStreamSynchronize(blocking);
  EXPECT_EQ(*digits, 123);
  queue(blocking, 4);
  cudaStreamSynchronize(nullptr);
  EXPECT_EQ(*digits, 1234);
}

TEST_F(InterpretedStreams, AnEventStandsForTheWorkBeforeIt) {
  cudaEvent_t event = nullptr;
  ASSERT_EQ(cudaEventCreate(&event), cudaSuccess);
  queue(apart, 1), cudaEventRecord(event, apart), queue(apart, 3);
  cudaStreamWaitEvent(blocking, event), queue(blocking, 2);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  cudaStreamSynchronize(blocking);
  EXPECT_EQ(*digits, 12);
  EXPECT_EQ(cudaEventQuery(event), cudaSuccess);
  EXPECT_EQ(cudaEventDestroy(event), cudaSuccess);
}

TEST_F(InterpretedStreams, PollingComesToAnEnd) {
  queue(apart, 1), queue(apart, 2);
  int polls = 0;
  while (cudaStreamQuery(apart) == cudaErrorNotReady && polls < 1000) ++polls;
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
  ASSERT_EQ(cudaMallocAsync(&own, sizeof(int), apart), cudaSuccess);
  cudaMemsetAsync(own, 0, sizeof(int), apart);
  append<<<1, 1, 0, apart>>>(own, 4);
  cudaMemcpyAsync(digits, own, sizeof(int), cudaMemcpyDefault, apart);
  EXPECT_EQ(cudaFreeAsync(own, apart), cudaSuccess);
  EXPECT_EQ(cudaStreamSynchronize(apart), cudaSuccess);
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

}  // namespace heddle::test::streams_test
