// The interpreter faults where a GPU does, says where, and refuses what it does not know.
#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>

#include "interpreter/device_array.hpp"

namespace heddle::test::faults_test {

/// A fault is permanent, so each launch has a process of its own.
template <class Launch>
void expect_fault(const Launch& launch, cudaError_t code, const char* message) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    const DeviceArray<int> memory(10);
    launch(memory.data());
    const bool is_late = cudaGetLastError() == cudaSuccess;
    void* more = nullptr;
    std::_Exit(is_late && cudaDeviceSynchronize() == code && cudaMalloc(&more, 1) == code && cudaGetLastError() == code
                   ? 0
                   : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), message);
}

__global__ void write(int* data) { data[threadIdx.x] = 1; }

TEST(InterpretedFaultsDeathTest, AnOverrunNamesTheInstructionTheThreadAndTheKernel) {
  expect_fault(
      [](int* data) { write<<<1, 11>>>(data); }, cudaErrorIllegalAddress,
      "4 bytes at offset 40 of an allocation of 40\n.*st.global.*\n.*thread \\(10, 0, 0\\) of block .*::write\\(int");
}

TEST(InterpretedFaultsDeathTest, HostFreedAndMisalignedAddresses) {
  static int on_host = 0;
  expect_fault([](int*) { write<<<1, 1>>>(&on_host); }, cudaErrorIllegalAddress, "not the device's to touch");
  expect_fault([](int* data) { write<<<1, 1>>>(data), cudaFree(data), write<<<1, 1>>>(data); }, cudaErrorIllegalAddress,
               "an access to");
  expect_fault([](int* data) { write<<<1, 1>>>(reinterpret_cast<int*>(reinterpret_cast<char*>(data) + 2)); },
               cudaErrorMisalignedAddress, "misaligned");
}

TEST(InterpretedFaultsDeathTest, AnotherDevicesMemoryNeedsPeerAccessAtTheTimeOfTheLaunch) {
  constexpr const char* message = "from device 1 to memory of device 0";
  const auto write_from_1 = [](int* data) { cudaSetDevice(1), write<<<1, 1>>>(data); };
  expect_fault(write_from_1, cudaErrorIllegalAddress, message);
  expect_fault([&](int* data) { cudaDeviceEnablePeerAccess(1, 0), write_from_1(data); }, cudaErrorIllegalAddress,
               message);
  expect_fault(
      [&](int* data) {
        cudaSetDevice(1), cudaDeviceEnablePeerAccess(0, 0), write_from_1(data);
        cudaDeviceDisablePeerAccess(0), write_from_1(data);
      },
      cudaErrorIllegalAddress, message);
}

TEST(InterpretedFaultsDeathTest, TheHostCannotTouchDeviceMemory) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(*static_cast<volatile int*>(DeviceArray<int>(1).data()) = 1, testing::KilledBySignal(SIGSEGV), "");
}

__global__ void copy_through_shared(int* data) {
  extern __shared__ volatile int sized[];
  sized[threadIdx.x] = *data;
}
__device__ __noinline__ void add_one(int* place) { atomicAdd(place, 1); }
__global__ void atomic_on_own(int* data) {
  int own = 0;
  add_one(*data == 0 ? &own : data);
  *data = own;
}
__global__ void change_parameter(const __grid_constant__ int2 given, int* data) {
  *static_cast<volatile int*>(*data == 0 ? const_cast<int*>(&given.x) : data) = 1;
}
__device__ __noinline__ int descend(const volatile int* data) {
  return *data == 0 ? descend(data) + descend(data + *data) : 0;
}
__global__ void recurse(int* data) { *data = descend(data); }

TEST(InterpretedFaultsDeathTest, SharedMemoryTheStackAndParameters) {
  expect_fault([](int* data) { copy_through_shared<<<1, 9, 32>>>(data); }, cudaErrorIllegalAddress,
               "offset 32 of 32 bytes of shared");
  expect_fault([](int* data) { atomic_on_own<<<1, 1>>>(data); }, cudaErrorInvalidAddressSpace,
               "an atomic on a thread's own");
  expect_fault([](int* data) { change_parameter<<<1, 1>>>({}, data); }, cudaErrorIllegalAddress,
               "a write to a kernel's parameter");
  expect_fault([](int* data) { recurse<<<1, 1>>>(data); }, cudaErrorLaunchFailure, "the stack is larger");
}

__global__ void wait_apart() {
  if (threadIdx.x == 0) __syncwarp();
  __syncthreads();
}
__global__ void shuffle_outside(int* data) { *data = __shfl_sync(1, *data, 0); }

TEST(InterpretedFaultsDeathTest, MisusedCollectives) {
  expect_fault([](int*) { wait_apart<<<1, 32>>>(); }, cudaErrorLaunchTimeout, "a deadlock");
  expect_fault([](int* data) { shuffle_outside<<<1, 2>>>(data); }, cudaErrorIllegalInstruction, "not in the mask");
}

__global__ void use_unknown(int* data, int which) {
  if (which == 1) asm volatile("dp4a.s32.s32 %0, %0, %0, %0;" : "+r"(*data));
  if (which == 2) asm volatile("add.sat.s32 %0, %0, %0;" : "+r"(*data));
  if (which == 3) asm volatile("mov.u32 %0, %%smid;" : "=r"(*data));
}

TEST(InterpretedFaultsDeathTest, WhatIsUnknownIsRefusedByNameWhenItIsReached) {
  expect_fault([](int* data) { use_unknown<<<1, 1>>>(data, 0); }, cudaSuccess, "");
  expect_fault([](int* data) { use_unknown<<<1, 1>>>(data, 1); }, cudaErrorNotSupported,
               "the instruction dp4a.s32.s32 is unknown");
  expect_fault([](int* data) { use_unknown<<<1, 1>>>(data, 2); }, cudaErrorNotSupported,
               "the instruction add.sat.s32 is unknown");
  expect_fault([](int* data) { use_unknown<<<1, 1>>>(data, 3); }, cudaErrorNotSupported,
               "the operand %smid is unknown");
}

__global__ __launch_bounds__(64) void bounded() {}

TEST(InterpretedFaults, ALaunchThatCannotRunIsRefusedAtOnceAndDoesNoHarm) {
  bounded<<<0, 1>>>();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidConfiguration);
  bounded<<<1, 65>>>();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  bounded<<<1, 1, 50000>>>();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000), cudaSuccess);
  bounded<<<1, 64, 50000>>>();
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

}  // namespace heddle::test::faults_test
