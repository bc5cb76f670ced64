// What Kokkos' headers give a program that calls CUDA itself.
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "gpu/device.hpp"
#include "support/errors.hpp"

namespace heddle::test::kokkos_macros_test {
namespace {

static_assert(CUDA_VERSION / 1000 == CUDART_VERSION / 1000);

HEDDLE_DEVICE_SUITE(KokkosCudaMacros);

HEDDLE_TEST(KokkosCudaMacros, ACheckedCallRunsOnceAndAFailureNamesIt) {
  int calls = 0, device = -1;
  KOKKOS_IMPL_CUDA_SAFE_CALL((++calls, cudaGetDevice(&device)));
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(device, Cuda().cuda_device());
  EXPECT_TRUE(fails_with([] { KOKKOS_IMPL_CUDA_SAFE_CALL(cudaSetDevice(-5)); },
                         {"kokkos_macros_test.cpp", "cudaSetDevice(-5)", "cudaErrorInvalidDevice"}));
}

}  // namespace
}  // namespace heddle::test::kokkos_macros_test
