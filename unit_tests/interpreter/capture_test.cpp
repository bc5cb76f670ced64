// Captured work becomes a graph, and a call that CUDA forbids during a capture invalidates it.
#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <thread>

#include "interpreter/device_array.hpp"
#include "interpreter/digits.hpp"

namespace heddle::test::capture_test {

constexpr cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal, local = cudaStreamCaptureModeThreadLocal,
                                relaxed = cudaStreamCaptureModeRelaxed;
constexpr cudaError_t unsupported = cudaErrorStreamCaptureUnsupported;

class InterpretedCapture : public Digits {
 protected:
  InterpretedCapture() { cudaEventCreate(&event); }

  void link(cudaStream_t first, cudaStream_t then) const {
    EXPECT_EQ(cudaEventRecord(event, first), cudaSuccess);
    EXPECT_EQ(cudaStreamWaitEvent(then, event), cudaSuccess);
  }
  /// What a call gives during a capture, which must survive just if the call succeeds.
  cudaError_t during(cudaStream_t stream, cudaStreamCaptureMode mode, const std::function<cudaError_t()>& call) {
    EXPECT_EQ(cudaStreamBeginCapture(stream, mode), cudaSuccess);
    const cudaError_t error = call();
    const bool survives = error == cudaSuccess;
    cudaStreamCaptureStatus status = {};
    cudaStreamIsCapturing(stream, &status);
    EXPECT_EQ(status, survives ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusInvalidated);
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph), survives ? cudaSuccess : cudaErrorStreamCaptureInvalidated);
    EXPECT_EQ(graph != nullptr, survives);
    return error;
  }

  cudaEvent_t event = nullptr;
  cudaGraph_t graph = nullptr;
};

TEST_F(InterpretedCapture, EventsForkAndJoinAndNothingRunsUntilALaunch) {
  ASSERT_EQ(cudaStreamBeginCapture(blocking, global), cudaSuccess);
  queue(blocking, 1), link(blocking, non_blocking), queue(blocking, 2), queue(non_blocking, 3),
      link(non_blocking, blocking);
  queue(blocking, 4);
  unsigned long long first = 0, second = 1;
  cudaStreamCaptureStatus status = {};
  cudaStreamGetCaptureInfo(blocking, &status, &first), cudaStreamGetCaptureInfo(non_blocking, &status, &second);
  EXPECT_EQ(first, second);
  ASSERT_EQ(cudaStreamEndCapture(blocking, &graph), cudaSuccess);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(*digits, 0);
  cudaGraphExec_t executable = instantiate(graph);
  std::set<int> orders;
  for (int k = 0; k < 40; ++k) orders.insert(launch(executable));
  EXPECT_EQ(orders, (std::set{1234, 1324}));
}

TEST_F(InterpretedCapture, ACopyReadsItsSourceAtEachLaunch) {
  int pageable = 1, *own = nullptr;
  during(non_blocking, global, [&] {
    cudaMallocAsync(&own, sizeof(int), non_blocking),
        cudaMemcpyAsync(own, &pageable, sizeof(int), cudaMemcpyDefault, non_blocking);
    cudaMemcpyAsync(digits, own, sizeof(int), cudaMemcpyDefault, non_blocking);
    return cudaFreeAsync(own, non_blocking);
  });
  cudaGraphExec_t executable = instantiate(graph);
  for (pageable = 2; pageable < 4; ++pageable) EXPECT_EQ(launch(executable), pageable);
}

TEST_F(InterpretedCapture, WaitingForWhatIsCapturedFailsInEveryMode) {
  EXPECT_EQ(during(non_blocking, relaxed, [&] { return cudaStreamSynchronize(non_blocking); }), unsupported);
  EXPECT_EQ(during(non_blocking, relaxed, [&] { return cudaStreamQuery(non_blocking); }), unsupported);
  EXPECT_EQ(during(non_blocking, relaxed, cudaDeviceSynchronize), unsupported);
  EXPECT_EQ(during(non_blocking, relaxed, [&] { return cudaEventRecord(event, non_blocking), cudaEventQuery(event); }),
            cudaErrorCapturedEvent);
  EXPECT_EQ(during(non_blocking, relaxed, [] { return cudaSetDevice(1), cudaDeviceSynchronize(); }), cudaSuccess);
}

TEST_F(InterpretedCapture, OnlyABlockingStreamShutsOutTheDefaultOne) {
  const auto fill = [&] { return cudaMemsetAsync(digits, 0, sizeof(int)); };
  EXPECT_EQ(during(blocking, relaxed, fill), cudaErrorStreamCaptureImplicit);
  EXPECT_EQ(during(non_blocking, relaxed, fill), cudaSuccess);
  EXPECT_EQ(cudaStreamBeginCapture(nullptr, relaxed), unsupported);
  during(blocking, global, [] {
    cudaStreamCaptureStatus status = {};
    EXPECT_EQ(cudaStreamIsCapturing(nullptr, &status), cudaErrorStreamCaptureImplicit);
    return cudaSuccess;
  });
}

TEST_F(InterpretedCapture, TheModesOfTheCaptureAndOfTheThreadDecideOnUnsafeCalls) {
  for (const cudaStreamCaptureMode of_capture : {global, local, relaxed}) {
    for (const cudaStreamCaptureMode of_thread : {global, local, relaxed}) {
      cudaError_t error = cudaSuccess;
      const auto allocate = [&] {
        cudaStreamCaptureMode mode = of_thread;
        void* data = nullptr;
        cudaThreadExchangeStreamCaptureMode(&mode);
        error = cudaMalloc(&data, 1);
        EXPECT_EQ(cudaStreamSynchronize(blocking), error);
        EXPECT_EQ(cudaFree(data), cudaSuccess);
        cudaThreadExchangeStreamCaptureMode(&mode);
        return error;
      };
      EXPECT_EQ(during(non_blocking, of_capture, allocate),
                of_capture == relaxed || of_thread == relaxed ? cudaSuccess : unsupported);
      EXPECT_EQ(during(non_blocking, of_capture, [&] { return std::thread(allocate).join(), error; }),
                of_capture == global && of_thread == global ? unsupported : cudaSuccess);
    }
  }
  const DeviceArray<int> memory(1);
  EXPECT_EQ(during(non_blocking, global, [&] { return cudaFree(memory.data()); }), unsupported);
}

TEST_F(InterpretedCapture, NoEdgeLeavesACapture) {
  cudaEventRecord(event, blocking);
  EXPECT_EQ(during(non_blocking, global, [&] { return cudaStreamWaitEvent(non_blocking, event); }),
            cudaErrorStreamCaptureIsolation);
  during(blocking, global, [&] {
    cudaEventRecord(event, blocking);
    EXPECT_EQ(during(non_blocking, global, [&] { return cudaStreamWaitEvent(non_blocking, event); }),
              cudaErrorStreamCaptureMerge);
    queue(blocking, 1);
    EXPECT_EQ(cudaPeekAtLastError(), cudaErrorStreamCaptureInvalidated);
    return cudaGetLastError();
  });
}

TEST_F(InterpretedCapture, ItEndsJoinedWhereItBegan) {
  EXPECT_EQ(cudaStreamEndCapture(non_blocking, &graph), cudaErrorIllegalState);
  cudaStreamBeginCapture(non_blocking, global), link(non_blocking, blocking), queue(blocking, 1);
  EXPECT_EQ(cudaStreamBeginCapture(blocking, global), cudaErrorIllegalState);
  EXPECT_EQ(cudaStreamEndCapture(non_blocking, &graph), cudaErrorStreamCaptureUnjoined);
  EXPECT_EQ(during(non_blocking, global,
                   [&] { return link(non_blocking, blocking), cudaStreamEndCapture(blocking, &graph); }),
            cudaErrorStreamCaptureUnmatched);
  cudaError_t error = cudaSuccess;
  const auto end = [&] { error = cudaStreamEndCapture(non_blocking, &graph); };
  EXPECT_EQ(during(non_blocking, local, [&] { return std::thread(end).join(), error; }),
            cudaErrorStreamCaptureWrongThread);
}

}  // namespace heddle::test::capture_test
