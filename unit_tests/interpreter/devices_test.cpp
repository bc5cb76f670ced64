// Each device has its own memory, variables, streams and events.
#include <gtest/gtest.h>

#include <cstdlib>
#include <thread>

#include "interpreter/device_array.hpp"
#include "interpreter/digits.hpp"

namespace heddle::test::devices_test {

using InterpretedDevices = Digits;

TEST_F(InterpretedDevices, EachThreadHasItsOwnCurrentDevice) {
  int count = 0, here = -1, there = -1;
  ASSERT_EQ(cudaGetDeviceCount(&count), cudaSuccess);
  EXPECT_EQ(cudaSetDevice(count), cudaErrorInvalidDevice);
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  std::thread([&] { cudaGetDevice(&there); }).join();
  cudaGetDevice(&here);
  EXPECT_EQ((std::vector{count, here, there}), (std::vector{2, 1, 0}));
}

TEST(InterpretedDevicesDeathTest, TheirNumberIsASetting) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto count_with = [](const char* setting, cudaError_t expected) {
    setenv("HEDDLE_INTERPRETER_DEVICES", setting, 1);
    int count = 99;
    const bool as_expected = cudaGetDeviceCount(&count) == expected;
    std::_Exit(as_expected ? count : 99);
  };
  EXPECT_EXIT(count_with("5", cudaSuccess), testing::ExitedWithCode(5), "");
  EXPECT_EXIT(count_with("0", cudaErrorNoDevice), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(count_with("17", cudaErrorInitializationError), testing::ExitedWithCode(0), "from 0 to 16");
}

TEST_F(InterpretedDevices, ADeviceAndItsDefaultStreamWaitOnlyForItsOwnWork) {
  queue(blocking, 1);
  cudaSetDevice(1), queue(nullptr, 2), cudaDeviceSynchronize();
  EXPECT_EQ(*digits, 2);
  cudaSetDevice(0), cudaDeviceSynchronize();
  EXPECT_EQ(*digits, 21);
}

TEST_F(InterpretedDevices, AStreamTakesOnlyItsOwnKernelsAndEventsButWaitsForAny) {
  cudaEvent_t event = nullptr;
  cudaSetDevice(1), cudaEventCreate(&event);
  testing::internal::CaptureStderr();
  queue(non_blocking, 9);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("on device 1 in a stream of device 0"), std::string::npos);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventRecord(event, non_blocking), cudaErrorInvalidResourceHandle);
#if CUDART_VERSION >= 12080
  int of_stream = -1, of_default = -1;
  cudaStreamGetDevice(non_blocking, &of_stream), cudaStreamGetDevice(nullptr, &of_default);
  EXPECT_EQ((std::vector{of_stream, of_default}), (std::vector{0, 1}));
#endif
  queue(nullptr, 1), cudaEventRecord(event);
  cudaSetDevice(0), cudaStreamWaitEvent(non_blocking, event), queue(non_blocking, 2),
      cudaStreamSynchronize(non_blocking);
  EXPECT_EQ(*digits, 12);
}

__device__ int launches = 3;
__global__ void count_launch() { ++launches; }

TEST_F(InterpretedDevices, EachHasItsOwnVariablesAndKernelAttributes) {
  int first = 0, second = 0;
  cudaFuncSetAttribute(count_launch, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
  count_launch<<<1, 1, 50000>>>(), count_launch<<<1, 1>>>(), cudaMemcpyFromSymbol(&first, launches, sizeof(int));
  cudaSetDevice(1);
  count_launch<<<1, 1, 50000>>>(), count_launch<<<1, 1>>>(), cudaMemcpyFromSymbol(&second, launches, sizeof(int));
  EXPECT_EQ((std::vector{first, second}), (std::vector{5, 4}));
}

TEST_F(InterpretedDevices, CopiesCrossAlwaysAndKernelsWithPeerAccess) {
  const DeviceArray<int> first(1);
  append<<<1, 1>>>(first.data(), 1);
  cudaSetDevice(1);
  const DeviceArray<int> second(1);
  EXPECT_EQ(cudaMemcpyPeer(second.data(), 0, first.data(), 0, sizeof(int)), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyPeer(second.data(), 1, first.data(), 0, sizeof(int)), cudaSuccess);
  EXPECT_EQ(second.read()[0], 1);

  cudaPointerAttributes attributes = {};
  cudaPointerGetAttributes(&attributes, second.data());
  EXPECT_EQ(attributes.device, 1);
  cudaPointerGetAttributes(&attributes, first.data());
  EXPECT_EQ(attributes.device, 0);
  EXPECT_EQ(attributes.devicePointer, nullptr);
  EXPECT_EQ(cudaMemset(first.data(), 0, sizeof(int)), cudaErrorInvalidValue);

  EXPECT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaErrorInvalidDevice);
  ASSERT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaSuccess);
  EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
  append<<<1, 1>>>(first.data(), 2);
  EXPECT_EQ(first.read()[0], 12);
  EXPECT_EQ(cudaDeviceDisablePeerAccess(0), cudaSuccess);
  EXPECT_EQ(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
}

}  // namespace heddle::test::devices_test
