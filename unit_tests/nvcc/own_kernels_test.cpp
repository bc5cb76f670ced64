// A program's own kernels, which Heddle does not see, may still be using the memory that it frees.
#include <gtest/gtest.h>

#include <heddle/core.hpp>

#include "gpu/device.hpp"
#include "support/views.hpp"

namespace heddle::test::own_kernels_test {
namespace {

HEDDLE_DEVICE_SUITE(OwnKernels);

/// Long enough that a GPU is still at it when the host frees the memory.
__global__ void write_late(int* data, volatile int* done) {
  for (int k = 0; k < 50; ++k) __nanosleep(1000000);
  *data = 7;
  *done = 1;
}

/// A stream that no instance knows, and that waits for no other.
struct Writer {
  Writer() { cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); }
  Writer(const Writer&) = delete;
  ~Writer() { cudaStreamDestroy(stream); }
  void start(void* data) const { write_late<<<1, 1, 0, stream>>>(static_cast<int*>(data), done.data()); }

  cudaStream_t stream = nullptr;
  View<int, CudaHostPinnedSpace> done{"done"};
};

template <class Memory>
void expect_frees_wait() {
  const Writer of_view, of_bytes;
  {
    const View<int*, Memory> view("view", 1);
    fence();
    of_view.start(view.data());
  }
  EXPECT_EQ(of_view.done(), 1) << Memory::name();

  void* const bytes = Memory().allocate(sizeof(int));
  of_bytes.start(bytes);
  Memory().deallocate(bytes, sizeof(int));
  EXPECT_EQ(of_bytes.done(), 1) << Memory::name();
}

HEDDLE_TEST(OwnKernels, FreeingMemoryOfBothSidesWaitsForThem) {
  expect_frees_wait<CudaHostPinnedSpace>();
  expect_frees_wait<CudaUVMSpace>();
}

HEDDLE_TEST(OwnKernels, DeviceMemoryIsNotReusedUnderThem) {
  const Writer writer;
  {
    const View<int*> view("view", 54321);
    fence();
    writer.start(view.data());
  }
  const View<int*> next("next", 54321);
  fence();
  EXPECT_EQ(on_host(next)(0), 0);
}

}  // namespace
}  // namespace heddle::test::own_kernels_test
