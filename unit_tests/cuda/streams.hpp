// A program's own streams and graphs, for tests.
#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <heddle/core.hpp>

#define EXPECT_CUDA(call) EXPECT_EQ(call, cudaSuccess)

namespace heddle::test {

inline Cuda on_own_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, flags));
  return Cuda(stream, true);
}

/// What `queue` puts in a stream, ready to replay.
class Replay {
 public:
  template <class Queue>
  Replay(cudaStream_t stream, const Queue& queue) : stream_(stream) {
    cudaGraph_t graph = nullptr;
    EXPECT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue();
    EXPECT_CUDA(cudaStreamEndCapture(stream, &graph));
    EXPECT_CUDA(cudaGraphInstantiate(&executable_, graph, 0));
    EXPECT_CUDA(cudaGraphDestroy(graph));
  }
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay() { EXPECT_CUDA(cudaGraphExecDestroy(executable_)); }

  void operator()() const { EXPECT_CUDA(cudaGraphLaunch(executable_, stream_)); }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace heddle::test
