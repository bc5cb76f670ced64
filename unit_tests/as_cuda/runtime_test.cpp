// The calls of CUDA's runtime: what they do, and which work each of them puts in order.
#include <cuda_runtime.h>

#include <array>
#include <numeric>
#include <vector>

#include <Kokkos_Core.hpp>

#include "planted/planted.hpp"
#include "support/errors.hpp"

namespace heddle::test::runtime_test {
namespace {

#define CUDA KOKKOS_IMPL_CUDA_SAFE_CALL

using Shared = View<int*, CudaUVMSpace>;

Cuda on_new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  CUDA(cudaStreamCreateWithFlags(&stream, flags));
  return Cuda(stream, true);
}

void add_one(const Cuda& instance, const Shared& a) {
  parallel_for("add", RangePolicy(instance, 0, a.size()), [=](int i) { ++a(i); });
}

TEST(CudaRuntime, MemoryGoesToAKernelAndBack) {
  std::vector<int> values(50);
  std::iota(values.begin(), values.end(), 0);
  int* data = nullptr;
  CUDA(cudaMalloc(&data, 50 * sizeof(int)));
  CUDA(cudaMemcpy(data, values.data(), 50 * sizeof(int), cudaMemcpyHostToDevice));
  CUDA(cudaMemset(data + 10, 0, 2 * sizeof(int)));
  parallel_for(50, [=](int i) { data[i] = 2 * data[i] + 1; });
  CUDA(cudaMemcpy(values.data(), data, 50 * sizeof(int), cudaMemcpyDefault));
  for (int i = 0; i < 50; ++i) EXPECT_EQ(values[i], i / 2 == 5 ? 1 : 2 * i + 1);

  std::array<int, 6> corner{};
  CUDA(
      cudaMemcpy2D(corner.data(), 2 * sizeof(int), data, 20 * sizeof(int), 2 * sizeof(int), 3, cudaMemcpyDeviceToHost));
  EXPECT_THAT(corner, testing::ElementsAre(1, 3, 41, 43, 81, 83));
  CUDA(cudaFree(data));
}

TEST(CudaRuntime, APointerTellsItsKind) {
  const auto kind_of = [](const void* data) {
    cudaPointerAttributes attributes{};
    CUDA(cudaPointerGetAttributes(&attributes, data));
    return attributes.type;
  };
  EXPECT_EQ(kind_of(&View<int*, CudaSpace>("device", 9).data()[8]), cudaMemoryTypeDevice);
  EXPECT_EQ(kind_of(Shared("managed", 1).data()), cudaMemoryTypeManaged);
  EXPECT_EQ(kind_of(View<int, CudaHostPinnedSpace>("pinned").data()), cudaMemoryTypeHost);
  EXPECT_EQ(kind_of(&kind_of), cudaMemoryTypeUnregistered);
}

TEST(CudaRuntime, QueriesAgreeWithThePolicies) {
  int count = 0, width = 0;
  CUDA(cudaGetDeviceCount(&count));
  CUDA(cudaDeviceGetAttribute(&width, cudaDevAttrWarpSize, 0));
  const cudaDeviceProp& gpu = Cuda().cuda_device_prop();
  EXPECT_EQ(count, num_devices());
  EXPECT_EQ(width, TeamPolicy<>::vector_length_max());
  EXPECT_EQ(gpu.multiProcessorCount * gpu.maxThreadsPerMultiProcessor, Cuda().concurrency());
  EXPECT_STREQ(Cuda::name(), "Cuda");
}

TEST(CudaRuntime, AnErrorIsKeptUntilItIsTaken) {
  void* data = nullptr;
  EXPECT_EQ(cudaMalloc(&data, std::size_t{1} << 60), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_TRUE(
      fails_with([] { CUDA(cudaSetDevice(-5)); }, {"runtime_test.cpp", "cudaSetDevice(-5)", "cudaErrorInvalidDevice"}));
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

TEST(CudaRuntime, AnUnknownLimitIsAnError) {
  const auto unknown = static_cast<cudaLimit>(3);
  std::size_t bytes = 0;
  EXPECT_EQ(cudaDeviceSetLimit(unknown, 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaDeviceGetLimit(&bytes, unknown), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  CUDA(cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize));
  EXPECT_GT(bytes, 0U);
}

TEST(CudaRuntime, PollingEndsAndCountsAsAWait) {
  const Shared a("a", 4);
  const Cuda instance = on_new_stream();
  add_one(instance, a);
  EXPECT_EQ(cudaStreamQuery(instance.cuda_stream()), cudaErrorNotReady);
  while (cudaStreamQuery(instance.cuda_stream()) == cudaErrorNotReady) {
  }
  EXPECT_EQ(a(3), 1);
}

TEST(CudaRuntime, OnlyEventsThatWereRecordedHaveATime) {
  std::array<cudaEvent_t, 2> events{};
  float time = -1;
  for (cudaEvent_t& event : events) CUDA(cudaEventCreate(&event));
  EXPECT_EQ(cudaEventElapsedTime(&time, events[0], events[1]), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidResourceHandle);
  for (cudaEvent_t event : events) CUDA(cudaEventRecord(event));
  CUDA(cudaEventSynchronize(events[1]));
  CUDA(cudaEventElapsedTime(&time, events[0], events[1]));
  EXPECT_GE(time, 0);
  for (cudaEvent_t event : events) CUDA(cudaEventDestroy(event));
}

TEST(CudaRuntime, ACopyWithinTheHostIsNeverAsynchronous) {
  const View<int, CudaHostPinnedSpace> pinned("pinned");
  const int value = 7;
  CUDA(cudaMemcpyAsync(pinned.data(), &value, sizeof value, cudaMemcpyDefault, cudaStreamDefault));
  EXPECT_EQ(pinned(), 7);
}

PLANTED_BUG(TheOtherDeviceIsSynchronized, "missing fence before the host.*View \"a\"") {
  const Shared a("a", 4);
  add_one(Cuda(), a);
  CUDA(cudaSetDevice(fixed ? 0 : 1));
  CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(a(0), 1);
}

PLANTED_BUG(MemoryIsFreedOnAnotherStream, "missing fence between two instances|use after free") {
  const Cuda first = on_new_stream(), second = on_new_stream();
  int* data = nullptr;
  CUDA(cudaMalloc(&data, sizeof(int)));
  parallel_for(RangePolicy(first, 0, 1), [=](int) { *data = 1; });
  CUDA(cudaFreeAsync(data, (fixed ? first : second).cuda_stream()));
  first.fence();
}

PLANTED_BUG(MemoryIsUsedAfterAReset, "use after free") {
  int* data = nullptr;
  CUDA(cudaMalloc(&data, sizeof(int)));
  if (!fixed) CUDA(cudaDeviceReset());
  parallel_for(1, [=](int) { *data = 1; });
  CUDA(cudaDeviceReset());
}

PLANTED_BUG(AnEventIsUsedAfterItsEnd, "wrong call of the CUDA runtime.*its event was destroyed") {
  cudaEvent_t old = nullptr, fresh = nullptr;
  CUDA(cudaEventCreate(&old));
  CUDA(cudaEventDestroy(old));
  CUDA(cudaEventCreate(&fresh));
  cudaEventRecord(fixed ? fresh : old);
  CUDA(cudaEventDestroy(fresh));
}

PLANTED_BUG(AnEventIsRecordedTooEarly, "missing fence between two instances.*View \"a\"") {
  const Shared a("a", 4);
  const Cuda first = on_new_stream(), second = on_new_stream();
  cudaEvent_t done = nullptr;
  CUDA(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
  CUDA(cudaEventRecord(done, first.cuda_stream()));
  add_one(first, a);
  if (fixed) CUDA(cudaEventRecord(done, first.cuda_stream()));
  CUDA(cudaStreamWaitEvent(second.cuda_stream(), done));
  add_one(second, a);
  CUDA(fixed ? cudaStreamSynchronize(second.cuda_stream()) : cudaDeviceSynchronize());
  EXPECT_EQ(a(0), 2);
  CUDA(cudaEventDestroy(done));
}

PLANTED_BUG(TheNullStreamDoesNotWaitForANonBlockingOne, "missing fence between two instances.*View \"a\"") {
  const Shared a("a", 4);
  const Cuda instance = on_new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking);
  add_one(instance, a);
  CUDA(cudaMemset(a.data(), 0, sizeof(int)));
  CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(a(0) + a(1), 1);
}

PLANTED_BUG(AnAsynchronousCopyIsReadEarly, "missing fence before the host.*cudaMemcpyAsync") {
  const View<int*> a("a", 4);
  deep_copy(a, 5);
  int* pinned = nullptr;
  CUDA(cudaMallocHost(&pinned, 4 * sizeof(int)));
  CUDA(cudaMemcpyAsync(pinned, a.data(), 4 * sizeof(int), cudaMemcpyDeviceToHost, Cuda().cuda_stream()));
  if (fixed) CUDA(cudaStreamSynchronize(Cuda().cuda_stream()));
  EXPECT_EQ(pinned[3], 5);
  CUDA(cudaFreeHost(pinned));
}

PLANTED_BUG(AKernelOverrunsRawMemory, "access outside an allocation") {
  double* data = nullptr;
  CUDA(cudaMalloc(&data, 10 * (fixed ? sizeof(double) : sizeof(float))));
  parallel_for(10, [=](int i) { data[i] = i; });
  CUDA(cudaFree(data));
}

PLANTED_BUG(ACopyHasTheWrongDirection, "wrong call of the CUDA runtime, in cudaMemcpy.*destination is host memory") {
  const View<int> a("a");
  int value = 1;
  cudaMemcpy(&value, a.data(), sizeof value, fixed ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice);
  EXPECT_EQ(value, 0);
}

PLANTED_BUG(MemoryIsFreedTwice, "wrong call of the CUDA runtime, in cudaFree.*freed already") {
  void* data = nullptr;
  CUDA(cudaMallocManaged(&data, 8));
  CUDA(cudaFree(data));
  CUDA(cudaFree(fixed ? nullptr : data));
}

PLANTED_BUG(MemoryIsUsedAfterItsFreeOnTheStream, "use after free") {
  const Cuda instance = on_new_stream();
  int* data = nullptr;
  CUDA(cudaMallocAsync(&data, sizeof(int), instance.cuda_stream()));
  if (!fixed) CUDA(cudaFreeAsync(data, instance.cuda_stream()));
  parallel_for(RangePolicy(instance, 0, 1), [=](int) { *data = 1; });
  if (fixed) CUDA(cudaFreeAsync(data, instance.cuda_stream()));
}

PLANTED_BUG(AStreamIsUsedAfterItsEnd, "wrong call of the CUDA runtime.*its stream was destroyed") {
  cudaStream_t stream = nullptr;
  CUDA(cudaStreamCreate(&stream));
  CUDA(cudaStreamDestroy(stream));
  cudaStreamSynchronize(fixed ? nullptr : stream);
}

#undef CUDA

}  // namespace
}  // namespace heddle::test::runtime_test
