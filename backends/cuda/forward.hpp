// What the core may know of the Cuda back end before its definition.
#pragma once

#define HEDDLE_DETAIL_HAS_DEVICE

namespace heddle {

class Cuda;
class CudaSpace;
class CudaUVMSpace;
class CudaHostPinnedSpace;
/// Memory that the host and kernels can both access, and that migrates between them.
using SharedSpace = CudaUVMSpace;
/// Host memory that kernels can access too.
using SharedHostPinnedSpace = CudaHostPinnedSpace;

namespace detail {
using DeviceMemory = CudaSpace;
struct Lifecycle;
const Lifecycle& lifecycle_of(const Cuda*);
}  // namespace detail

}  // namespace heddle
