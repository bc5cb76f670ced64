// Opening and closing GPUs.
#include <heddle/backends/cuda/devices.hpp>

#include <nvtx3/nvToolsExt.h>

#include <string>
#include <vector>

#include <heddle/backends/cuda/backend.hpp>
#include <heddle/backends/cuda/lock_users.hpp>
#include <heddle/backends/cuda/scopes.hpp>
#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/runtime/device_choice.hpp>
#include <heddle/space/device_hooks.hpp>

namespace heddle {
namespace detail {
namespace cuda {
namespace {

// Never destroyed: a static object may free its memory.
std::vector<OpenDevice>& all_devices() {
  static auto* const all = new std::vector<OpenDevice>;
  return *all;
}

}  // namespace

OpenDevice& opened(int device) { return all_devices()[static_cast<std::size_t>(device)]; }

}  // namespace cuda

const Lifecycle& lifecycle_of(const Cuda* /*tag*/) { return gpu::lifecycle(); }

namespace gpu::driver {

Properties open(const InitializationSettings& settings) {
  Properties found;
  cudaError_t error = cudaGetDeviceCount(&found.devices);
  if (error == cudaSuccess && found.devices == 0) error = cudaErrorNoDevice;
  if (error != cudaSuccess) {
    cuda::forget(error);
    found.devices = 0;
    found.unavailable = "Cuda cannot be used: " + cuda::explain(error);
    found.description = found.unavailable;
    return found;
  }

  const Call call{"initialize", "Cuda"};
  cuda::default_device = choose_device(settings, found.devices, [](int device, char* text, int room) {
    HEDDLE_CUDA((Call{"initialize", "Cuda"}), cudaDeviceGetPCIBusId, text, room, device);
  });
  HEDDLE_CUDA(call, cudaSetDevice, cuda::default_device);
  cuda::all_devices().resize(static_cast<std::size_t>(found.devices));
  found = open_device(call, cuda::default_device);
  const cudaDeviceProp& gpu = cuda::opened(cuda::default_device).properties;
  cuda::note_architecture(gpu.major, gpu.minor);
  device_hooks.push_region = cuda::push_range;
  device_hooks.pop_region = [] { nvtxRangePop(); };
  return found;
}

Properties open_device(const Call& call, int device) {
  const cuda::BesideCaptures beside;  // First, since choosing this device makes its context.
  const cuda::CurrentDevice current(call, device);
  cuda::OpenDevice& own = cuda::opened(device);
  HEDDLE_CUDA(call, cudaGetDeviceProperties, &own.properties, device);
  HEDDLE_CUDA(call, cudaStreamCreateWithFlags, &own.stream, cudaStreamNonBlocking);

  constexpr std::size_t lock_bytes = sizeof(unsigned) << cuda::lock_bits;
  HEDDLE_CUDA(call, cudaMalloc, &own.locks, lock_bytes + sizeof(std::size_t));
  own.measured = static_cast<char*>(own.locks) + lock_bytes;
  write_now(call, device, own.locks, nullptr, lock_bytes);
  cuda::share_locks_with_new_users(call, own);

  const cudaDeviceProp& gpu = own.properties;
  Properties found;
  found.devices = static_cast<int>(cuda::all_devices().size());
  found.device = device;
  found.survives_fork = false;
  found.multiprocessors = static_cast<unsigned>(gpu.multiProcessorCount);
  found.threads_per_multiprocessor = static_cast<unsigned>(gpu.maxThreadsPerMultiProcessor);
  found.block_threads = static_cast<unsigned>(gpu.maxThreadsPerBlock);
  found.grid_blocks = static_cast<unsigned>(gpu.maxGridSize[0]);
  found.grid_layers = static_cast<unsigned>(gpu.maxGridSize[1]);
  found.shared_bytes = gpu.sharedMemPerBlockOptin;
  found.memory_bytes = gpu.totalGlobalMem;
  found.team_scratch_bytes = gpu.totalGlobalMem / 4;
  found.description = "Cuda: device " + std::to_string(device) + " of " + std::to_string(found.devices) + ", " +
                      gpu.name + ", sm_" + std::to_string(10 * gpu.major + gpu.minor) + ", " +
                      std::to_string(gpu.totalGlobalMem >> 20) + " MiB; built for " HEDDLE_DETAIL_CUDA_ARCHITECTURES;
  return found;
}

void close() {
  for (int device = 0; device < std::ssize(cuda::all_devices()); ++device) {
    const cuda::OpenDevice& own = cuda::opened(device);
    if (own.locks != nullptr) free(device, MemoryKind::device, own.locks);
    if (own.stream != nullptr) destroy_stream({own.stream, device});
  }
}

}  // namespace gpu::driver
}  // namespace detail

const cudaDeviceProp& Cuda::cuda_device_prop() const { return detail::cuda::opened(device_number()).properties; }

}  // namespace heddle
