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
  queue(blocking, 1), link(blocking, apart), queue(blocking, 2), queue(apart, 3), link(apart, blocking);
  queue(blocking, 4);
  unsigned long long first = 0, second = 1;
  cudaStreamCaptureStatus status = {};
  cudaStreamGetCaptureInfo(blocking, &status, &first), cudaStreamGetCaptureInfo(apart, &status, &second);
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
  during(apart, global, [&] {
    cudaMallocAsync(&own, sizeof(int), apart), cudaMemcpyAsync(own, &pageable, sizeof(int), cudaMemcpyDefault, apart);
    cudaMemcpyAsync(digits, own, sizeof(int), cudaMemcpyDefault, apart);
    return cudaFreeAsync(own, apart);
  });
  cudaGraphExec_t executable = instantiate(graph);
  for (pageable = 2; pageable < 4; ++pageable) EXPECT_EQ(launch(executable), pageable);
}

TEST_F(InterpretedCapture, WaitingForWhatIsCapturedFailsInEveryMode) {
  EXPECT_EQ(during(apart, relaxed, [&] { return cudaStreamSynchronize(apart); }), unsupported);
  EXPECT_EQ(during(apart, relaxed, [&] { return cudaStreamQuery(apart); }), unsupported);
  EXPECT_EQ(during(apart, relaxed, cudaDeviceSynchronize), unsupported);
  EXPECT_EQ(during(apart, relaxed, [&] { return cudaEventRecord(event, apart), cudaEventQuery(event); }),
            cudaErrorCapturedEvent);
  EXPECT_EQ(during(apart, relaxed, [] { return cudaSetDevice(1), cudaDeviceSynchronize(); }), cudaSuccess);
}

TEST_F(InterpretedCapture, OnlyABlockingStreamShutsOutTheDefaultOne) {
  const auto fill = [&] { return cudaMemsetAsync(digits, 0, sizeof(int)); };
  EXPECT_EQ(during(blocking, relaxed, fill), cudaErrorStreamCaptureImplicit);
  EXPECT_EQ(during(apart, relaxed, fill), cudaSuccess);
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
      EXPECT_EQ(during(apart, of_capture, allocate),
                of_capture == relaxed || of_thread == relaxed ? cudaSuccess : unsupported);
      EXPECT_EQ(during(apart, of_capture, [&] { return std::thread(allocate).join(), error; }),
                of_capture == global && of_thread == global ? unsupported : cudaSuccess);
    }
  }
  const DeviceArray<int> memory(1);
  EXPECT_EQ(during(apart, global, [&] { return cudaFree(memory.data()); }), unsupported);
}

TEST_F(InterpretedCapture, NoEdgeLeavesACapture) {
  cudaEventRecord(event, blocking);
  EXPECT_EQ(during(apart, global, [&] { return cudaStreamWaitEvent(apart, event); }), cudaErrorStreamCaptureIsolation);
  during(blocking, global, [&] {
    cudaEventRecord(event, blocking);
    EXPECT_EQ(during(apart, global, [&] { return cudaStreamWaitEvent(apart, event); }), cudaErrorStreamCaptureMerge);
    queue(blocking, 1);
    EXPECT_EQ(cudaPeekAtLastError(), cudaErrorStreamCaptureInvalidated);
    return cudaGetLastError();
  });
}

TEST_F(InterpretedCapture, ItEndsJoinedWhereItBegan) {
  EXPECT_EQ(cudaStreamEndCapture(apart, &graph), cudaErrorIllegalState);
  cudaStreamBeginCapture(apart, global), link(apart, blocking), queue(blocking, 1);
  EXPECT_EQ(cudaStreamBeginCapture(blocking, global), cudaErrorIllegalState);
  EXPECT_EQ(cudaStreamEndCapture(apart, &graph), cudaErrorStreamCaptureUnjoined);
  EXPECT_EQ(during(apart, global, [&] { return link(apart, blocking), cudaStreamEndCapture(blocking, &graph); }),
            cudaErrorStreamCaptureUnmatched);
  cudaError_t error = cudaSuccess;
  const auto end = [&] { error = cudaStreamEndCapture(apart, &graph); };
  EXPECT_EQ(during(apart, local, [&] { return std::thread(end).join(), error; }), cudaErrorStreamCaptureWrongThread);
}

}  // namespace heddle::test::capture_test
