// The types and constants of CUDA's runtime that Check offers, with CUDA's values.
#pragma once

#include <cstddef>

// NOLINTBEGIN: the names are CUDA's.

#define CUDA_VERSION 12080
#define CUDART_VERSION 12080

#define __host__
#define __device__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#define __shared__ _Pragma("GCC error \"heddle: Check has no __shared__ variables; use team scratch\"")
#define __global__ _Pragma("GCC error \"heddle: Check cannot launch a __global__ function; use parallel_for\"")

#define HEDDLE_DETAIL_CUDA_VECTORS(name, T)                             \
  struct name##1 {                                                      \
    T x;                                                                \
  };                                                                    \
  struct alignas(2 * sizeof(T)) name##2 {                               \
    T x, y;                                                             \
  };                                                                    \
  struct name##3 {                                                      \
    T x, y, z;                                                          \
  };                                                                    \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {          \
    T x, y, z, w;                                                       \
  };                                                                    \
  constexpr name##1 make_##name##1(T x) { return {x}; }                 \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
HEDDLE_DETAIL_CUDA_VECTORS(char, signed char)
HEDDLE_DETAIL_CUDA_VECTORS(uchar, unsigned char)
HEDDLE_DETAIL_CUDA_VECTORS(short, short)
HEDDLE_DETAIL_CUDA_VECTORS(ushort, unsigned short)
HEDDLE_DETAIL_CUDA_VECTORS(int, int)
HEDDLE_DETAIL_CUDA_VECTORS(uint, unsigned)
HEDDLE_DETAIL_CUDA_VECTORS(long, long)
HEDDLE_DETAIL_CUDA_VECTORS(ulong, unsigned long)
HEDDLE_DETAIL_CUDA_VECTORS(longlong, long long)
HEDDLE_DETAIL_CUDA_VECTORS(ulonglong, unsigned long long)
HEDDLE_DETAIL_CUDA_VECTORS(float, float)
HEDDLE_DETAIL_CUDA_VECTORS(double, double)
#undef HEDDLE_DETAIL_CUDA_VECTORS

/// The size of a block or a grid. A dimension that is not given is 1.
struct dim3 {
  constexpr dim3(unsigned first = 1, unsigned second = 1, unsigned third = 1) : x(first), y(second), z(third) {}
  constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
  constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};

/// Check returns only those listed up to `cudaErrorNotReady`. The rest exist because programs name them.
enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidPitchValue = 12,
  cudaErrorInvalidDevice = 101,
  cudaErrorPeerAccessUnsupported = 217,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorNotReady = 600,
  cudaErrorInitializationError = 3,
  cudaErrorCudartUnloading = 4,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInsufficientDriver = 35,
  cudaErrorNoDevice = 100,
  cudaErrorIllegalAddress = 700,
  cudaErrorPeerAccessAlreadyEnabled = 704,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorUnknown = 999,
};
using cudaError_t = cudaError;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
#define cudaStreamLegacy (reinterpret_cast<cudaStream_t>(1))
#define cudaStreamPerThread (reinterpret_cast<cudaStream_t>(2))
#define cudaStreamDefault 0x00  // Programs also pass it as the null stream.

inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2;
inline constexpr unsigned cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2,
                          cudaHostAllocWriteCombined = 4;
inline constexpr unsigned cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1;
inline constexpr unsigned cudaMemAttachGlobal = 1, cudaMemAttachHost = 2;
inline constexpr int cudaCpuDeviceId = -1, cudaInvalidDeviceId = -2;

/// The direction of a copy. `cudaMemcpyDefault` infers it from the pointers.
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };

/// What `cudaPointerGetAttributes` says of an address.
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};

/// Hints for managed memory, which Check accepts and ignores.
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy,
};

/// The limits that `cudaDeviceSetLimit` accepts.
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual,
};

/// The attributes that `cudaDeviceGetAttribute` knows.
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxGridDimX = 5,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrMaxRegistersPerBlock = 12,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrL2CacheSize = 38,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39,
  cudaDevAttrUnifiedAddressing = 41,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor = 76,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
  cudaDevAttrManagedMemory = 83,
  cudaDevAttrPageableMemoryAccess = 88,
  cudaDevAttrConcurrentManagedAccess = 89,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
};

/// Describes a device. Where Check has no such hardware, as for clocks and caches, the figures are a small GPU's.
struct cudaDeviceProp {
  char name[256];
  std::size_t totalGlobalMem, totalConstMem;
  std::size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int major, minor;
  int warpSize, multiProcessorCount;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int regsPerBlock, regsPerMultiprocessor, l2CacheSize;
  int clockRate, memoryClockRate, memoryBusWidth;
  int pciDomainID, pciBusID, pciDeviceID;
  int unifiedAddressing, managedMemory, concurrentManagedAccess, pageableMemoryAccess, canMapHostMemory;
  int concurrentKernels, asyncEngineCount, integrated, ECCEnabled, computeMode;
};

// NOLINTEND
