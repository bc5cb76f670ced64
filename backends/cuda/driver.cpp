// The engine's driver interface, on the CUDA runtime.
#include <heddle/backends/gpu/driver.hpp>

#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include <heddle/backends/cuda/backend.hpp>
#include <heddle/backends/cuda/errors.hpp>
#include <heddle/backends/cuda/lock_users.hpp>
#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/memory/pages.hpp>
#include <heddle/runtime/device_choice.hpp>
#include <heddle/space/device_hooks.hpp>

#define HEDDLE_CUDA(call, function, ...) cuda::check(call, #function, function(__VA_ARGS__))

namespace heddle {
namespace detail {
namespace {

constinit int chosen = -1;
constinit cudaDeviceProp device_properties = {};
constinit void* locks = nullptr;
constinit void* measured = nullptr;  ///< Room for a size, in the same allocation.

/// The current device belongs to the host thread, and the program may change it.
void select(const Call& call) { HEDDLE_CUDA(call, cudaSetDevice, chosen); }

cudaStream_t typed(gpu::driver::Stream stream) { return static_cast<cudaStream_t>(stream); }

/// For calls that give something back. A fault of the device is reported by the next call that needs it.
void forget(cudaError_t error) {
  if (error != cudaSuccess) static_cast<void>(cudaGetLastError());
}

bool is_done(const Call& call, const char* function, cudaError_t state) {
  if (state == cudaErrorNotReady) return false;
  cuda::check(call, function, state);
  return true;
}

void push_range(Label label) {
  std::array<char, 256> text;
  *std::copy_n(label.data(), std::min(label.size(), text.size() - 1), text.begin()) = 0;
  nvtxRangePushA(text.data());
}

/// Names what is queued in its scope, for a profiler.
struct ProfilerRange {
  explicit ProfilerRange(const Call& call) { push_range(call.label.size() != 0 ? call.label : call.name); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange() { nvtxRangePop(); }
};

/// Points a source file's kernels at the locks behind atomics on large types. The engine calls it under a mutex.
void share_locks(const Call& call, const void* symbol) {
  static auto* const done = new std::unordered_set<const void*>;
  if (done->contains(symbol)) return;
  HEDDLE_CUDA(call, cudaMemcpyToSymbol, symbol, &locks, sizeof(locks));
  HEDDLE_CUDA(call, cudaStreamSynchronize, cudaStreamLegacy);
  done->insert(symbol);
}

std::size_t measure(const Call& call, const gpu::Crossing& type) {
  std::size_t bytes = type.host_bytes;
  void* argument = &measured;
  HEDDLE_CUDA(call, cudaLaunchKernel, type.measure, dim3(), dim3(), &argument, 0, cudaStreamLegacy);
  HEDDLE_CUDA(call, cudaMemcpy, &bytes, measured, sizeof(bytes), cudaMemcpyDeviceToHost);
  return bytes;
}

/// A kernel would read a type that differs between nvcc's passes from the wrong places.
void require_one_layout(const Call& call, const gpu::GpuKernel& kernel) {
  static constexpr const char* causes =
      "Look for a member or a capture that only one of them compiles, as under __CUDA_ARCH__, and for an empty "
      "[[no_unique_address]] member, which nvcc gives room on the device";
  const auto require = [&](const char* what, const gpu::Crossing& type, [[maybe_unused]] std::size_t parameter) {
    std::size_t bytes = type.host_bytes;
    if (type.measure != nullptr) bytes = measure(call, type);
#if CUDART_VERSION >= 12040
    if (std::size_t offset = 0; type.measure == nullptr && type.host_bytes != 0)
      HEDDLE_CUDA(call, cudaFuncGetParamInfo, kernel.function, parameter, &offset, &bytes);
#endif
    if (bytes != type.host_bytes) {
      fail({call.name, " ", call.label, ": ", what, " has ", type.host_bytes, " bytes on the host but ", bytes,
            " on the device. ", causes});
    }
  };
  require("the functor", kernel.functor, 1);
  require("the reducer, with the launch's own data,", kernel.body, 0);
  require("the value type", kernel.value, 0);
}

}  // namespace

const Lifecycle& lifecycle_of(const Cuda* /*tag*/) { return gpu::lifecycle(); }

namespace gpu::driver {

Properties open(const InitializationSettings& settings) {
  Properties found;
  cudaError_t error = cudaGetDeviceCount(&found.devices);
  if (error == cudaSuccess && found.devices == 0) error = cudaErrorNoDevice;
  if (error != cudaSuccess) {
    forget(error);
    found.devices = 0;
    found.unavailable = "Cuda cannot be used: " + cuda::explain(error);
    found.description = found.unavailable;
    return found;
  }

  const Call call{"initialize", "Cuda"};
  chosen = choose_device(settings, found.devices, [](int device, char* text, int room) {
    HEDDLE_CUDA((Call{"initialize", "Cuda"}), cudaDeviceGetPCIBusId, text, room, device);
  });
  select(call);
  HEDDLE_CUDA(call, cudaGetDeviceProperties, &device_properties, chosen);
  const cudaDeviceProp& gpu = device_properties;
  cuda::note_architecture(gpu.major, gpu.minor);

  constexpr std::size_t lock_bytes = sizeof(unsigned) << cuda::lock_bits;
  HEDDLE_CUDA(call, cudaMalloc, &locks, lock_bytes + sizeof(std::size_t));
  measured = static_cast<char*>(locks) + lock_bytes;
  HEDDLE_CUDA(call, cudaMemset, locks, 0, lock_bytes);
  wait_for_device(call);
  device_hooks.push_region = push_range;
  device_hooks.pop_region = [] { nvtxRangePop(); };

  found.device = chosen;
  found.survives_fork = false;
  found.multiprocessors = static_cast<unsigned>(gpu.multiProcessorCount);
  found.threads_per_multiprocessor = static_cast<unsigned>(gpu.maxThreadsPerMultiProcessor);
  found.block_threads = static_cast<unsigned>(gpu.maxThreadsPerBlock);
  found.grid_blocks = static_cast<unsigned>(gpu.maxGridSize[0]);
  found.shared_bytes = gpu.sharedMemPerBlockOptin;
  found.memory_bytes = gpu.totalGlobalMem;
  found.description = "Cuda: device " + std::to_string(chosen) + " of " + std::to_string(found.devices) + ", " +
                      gpu.name + ", sm_" + std::to_string(10 * gpu.major + gpu.minor) + ", " +
                      std::to_string(gpu.totalGlobalMem >> 20) + " MiB; built for " HEDDLE_DETAIL_CUDA_ARCHITECTURES;
  return found;
}

void close() { free(MemoryKind::device, locks); }

void* allocate(const Call& call, MemoryKind kind, std::size_t bytes) {
  select(call);
  // Managed memory is not refused when there is too little, but fails when it is touched.
  if (kind == MemoryKind::shared && bytes > device_properties.totalGlobalMem + physical_memory_bytes()) return nullptr;
  void* data = nullptr;
  const cudaError_t error = kind == MemoryKind::device   ? cudaMalloc(&data, bytes)
                            : kind == MemoryKind::shared ? cudaMallocManaged(&data, bytes, cudaMemAttachGlobal)
                                                         : cudaHostAlloc(&data, bytes, cudaHostAllocMapped);
  if (error == cudaErrorMemoryAllocation) {
    forget(error);
    return nullptr;
  }
  cuda::check(call, "an allocation", error);
  return data;
}

void note_use(Label /*label*/, void* /*data*/, std::size_t /*bytes*/, bool /*by_engine*/) {}

void free(MemoryKind kind, void* data) noexcept {
  forget(cudaSetDevice(chosen));
  forget(kind == MemoryKind::pinned ? cudaFreeHost(data) : cudaFree(data));
}

// An ordinary stream, which a program's own kernels in the default stream wait for, and the other way round.
Stream create_stream(const Call& call) {
  select(call);
  cudaStream_t stream = nullptr;
  HEDDLE_CUDA(call, cudaStreamCreate, &stream);
  return stream;
}

void check_stream([[maybe_unused]] const Call& call, [[maybe_unused]] Stream stream) {
#if CUDART_VERSION >= 12080
  select(call);
  int device = 0;
  HEDDLE_CUDA(call, cudaStreamGetDevice, typed(stream), &device);
  if (device != chosen)
    fail({call.name, " ", call.label, ": the stream is of device ", device, ", but this process uses device ", chosen});
#endif
}

void destroy_stream(Stream stream) noexcept { forget(cudaStreamDestroy(typed(stream))); }

void wait_for_stream(const Call& call, Stream stream) {
  select(call);
  HEDDLE_CUDA(call, cudaStreamSynchronize, typed(stream));
}

void wait_for_device(const Call& call) {
  select(call);
  cuda::check(call, "cudaDeviceSynchronize", cudaDeviceSynchronize());
}

Event record(const Call& call, Stream stream) {
  select(call);
  if (is_done(call, "cudaStreamQuery", cudaStreamQuery(typed(stream)))) return nullptr;
  cudaEvent_t event = nullptr;
  HEDDLE_CUDA(call, cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
  HEDDLE_CUDA(call, cudaEventRecord, event, typed(stream));
  return event;
}

bool is_complete(const Call& call, Event event) {
  return is_done(call, "cudaEventQuery", cudaEventQuery(static_cast<cudaEvent_t>(event)));
}

void wait_for_event(const Call& call, Event event) {
  HEDDLE_CUDA(call, cudaEventSynchronize, static_cast<cudaEvent_t>(event));
}

void release(Event event) noexcept { forget(cudaEventDestroy(static_cast<cudaEvent_t>(event))); }

void copy(const Call& call, Stream stream, void* to, const void* from, std::size_t bytes) {
  select(call);
  const ProfilerRange range(call);
  HEDDLE_CUDA(call, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, typed(stream));
}

void zero(const Call& call, Stream stream, void* data, std::size_t bytes) {
  select(call);
  const ProfilerRange range(call);
  HEDDLE_CUDA(call, cudaMemsetAsync, data, 0, bytes, typed(stream));
}

KernelLimits load(const Call& call, const GpuKernel& kernel) {
  select(call);
  cudaFuncAttributes attributes = {};
  HEDDLE_CUDA(call, cudaFuncGetAttributes, &attributes, kernel.function);
  require_one_layout(call, kernel);
  // Above 48 KiB a kernel must ask. That sets only a limit: occupancy follows what each launch uses.
  const std::size_t shared_bytes = device_properties.sharedMemPerBlockOptin - attributes.sharedSizeBytes;
  HEDDLE_CUDA(call, cudaFuncSetAttribute, kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
              static_cast<int>(shared_bytes));
  share_locks(call, kernel.module);
  for (const void* symbol : cuda::lock_users()) share_locks(call, symbol);
  return {static_cast<unsigned>(attributes.maxThreadsPerBlock), shared_bytes};
}

unsigned resident_blocks(const Call& call, const GpuKernel& kernel, unsigned threads, std::size_t shared_bytes) {
  select(call);
  int blocks = 0;
  HEDDLE_CUDA(call, cudaOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel.function, static_cast<int>(threads),
              shared_bytes);
  return static_cast<unsigned>(blocks);
}

void launch(const Call& call, Stream stream, const GpuKernel& kernel, const Grid& grid,
            const KernelArguments& arguments) {
  select(call);
  const ProfilerRange range(call);
  cuda::note_launch(call);
  std::array parameters = {const_cast<void*>(arguments.body.data), const_cast<void*>(arguments.functor.data)};
  HEDDLE_CUDA(call, cudaLaunchKernel, kernel.function, dim3(grid.blocks), dim3(grid.lanes, grid.threads),
              parameters.data(), grid.shared_bytes, typed(stream));
}

}  // namespace gpu::driver
}  // namespace detail

int Cuda::cuda_device() { return detail::gpu::require_device({"asking for", "the device"}).device; }

const cudaDeviceProp& Cuda::cuda_device_prop() {
  detail::gpu::require_device({"asking for", "the device's properties"});
  return detail::device_properties;
}

}  // namespace heddle
