// What the core may know of the Cuda back end before its definition.
#pragma once

#define HEDDLE_DETAIL_HAS_DEVICE

namespace heddle {

class Cuda;
class CudaSpace;
class CudaUVMSpace;
class CudaHostPinnedSpace;
using SharedSpace = CudaUVMSpace;
using SharedHostPinnedSpace = CudaHostPinnedSpace;

namespace detail {
using DeviceMemory = CudaSpace;
struct Lifecycle;
const Lifecycle& lifecycle_of(const Cuda*);
}  // namespace detail

}  // namespace heddle
