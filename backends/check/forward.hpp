// What the core may know of the Check back end before its definition.
#pragma once

#include <heddle/generated/config.hpp>

#define HEDDLE_DETAIL_HAS_DEVICE

namespace heddle {

#ifdef HEDDLE_CHECK_AS_CUDA
class Cuda;
class CudaSpace;
class CudaUVMSpace;
class CudaHostPinnedSpace;
/// With `Heddle_CHECK_AS_CUDA`, Check and its memory spaces are other names for Cuda's.
using Check = Cuda;
using CheckSpace = CudaSpace;
using CheckSharedSpace = CudaUVMSpace;
using CheckHostPinnedSpace = CudaHostPinnedSpace;
#else
class Check;
class CheckSpace;
class CheckSharedSpace;
class CheckHostPinnedSpace;
#endif
/// Memory that both the host and the device may touch.
using SharedSpace = CheckSharedSpace;
/// Host memory that the device may touch too.
using SharedHostPinnedSpace = CheckHostPinnedSpace;

namespace detail {
using DeviceMemory = CheckSpace;
struct Lifecycle;
const Lifecycle& lifecycle_of(const Check*);
}  // namespace detail

}  // namespace heddle
