// A fixture whose kernels each append a digit to one number, so the number shows what ran and in which order.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <utility>

namespace heddle::test {

static __global__ void append(int* digits, int digit) { *digits = 10 * *digits + digit; }

class Digits : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(cudaMallocHost(&digits, sizeof(int)), cudaSuccess);
    *digits = 0;
    ASSERT_EQ(cudaStreamCreate(&blocking), cudaSuccess);
    ASSERT_EQ(cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking), cudaSuccess);
  }
  void TearDown() override {
    EXPECT_EQ(cudaSetDevice(0), cudaSuccess);
    EXPECT_EQ(cudaStreamDestroy(blocking), cudaSuccess);
    EXPECT_EQ(cudaStreamDestroy(non_blocking), cudaSuccess);
    EXPECT_EQ(cudaFreeHost(digits), cudaSuccess);
    cudaGetLastError();
  }
  void queue(cudaStream_t stream, int digit) const { append<<<1, 1, 0, stream>>>(digits, digit); }

  /// What one launch appends.
  int launch(cudaGraphExec_t executable) const {
    EXPECT_EQ(cudaGraphLaunch(executable, non_blocking), cudaSuccess);
    EXPECT_EQ(cudaStreamSynchronize(non_blocking), cudaSuccess);
    return std::exchange(*digits, 0);
  }
  static cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t executable = nullptr;
    EXPECT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
    return executable;
  }

  int* digits = nullptr;
  cudaStream_t blocking = nullptr, non_blocking = nullptr;
};

}  // namespace heddle::test
