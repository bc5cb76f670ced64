// A stand-in for the CUDA runtime, which takes its place at link time. It runs no kernel, but records what is asked
// of it and fails on request, so that the Cuda back end's own calls are tested with no GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <map>
#include <set>
#include <string>

namespace heddle::test {

struct FakeRuntime {
  int devices = 2, current_device = 0, device_of_streams = 1;
  int threads_by_registers = 1024;
  std::size_t memory_left = std::size_t{64} << 20;
  bool events_complete = true;
  std::map<std::string, cudaError_t> errors;  ///< What a function is to return.

  std::map<std::string, int> calls;
  std::map<void*, std::size_t> allocations;
  std::set<cudaStream_t> streams;
  dim3 grid, block;  ///< Of the last launch.
  int launch_device = -1;
  std::set<int> devices_used;  ///< Those that were current when a thread's capture mode was changed.
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

FakeRuntime& fake();

}  // namespace heddle::test
