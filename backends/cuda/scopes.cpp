#include <heddle/backends/cuda/scopes.hpp>

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <array>
#include <utility>

namespace heddle::detail::cuda {

constinit int default_device = -1;

void forget(cudaError_t error) {
  if (error != cudaSuccess) static_cast<void>(cudaGetLastError());
}

CurrentDevice::CurrentDevice(const Call& call, int device) {
  static constinit thread_local bool is_new_thread = true;
  HEDDLE_CUDA(call, cudaGetDevice, &previous_);
  if (previous_ != device) HEDDLE_CUDA(call, cudaSetDevice, device);
  const bool has_not_chosen = std::exchange(is_new_thread, false) && previous_ == 0 && device == default_device;
  restores_ = previous_ != device && !has_not_chosen;
}

CurrentDevice::~CurrentDevice() {
  if (restores_) forget(cudaSetDevice(previous_));
}

void push_range(Label label) {
  std::array<char, 256> text;
  *std::copy_n(label.data(), std::min(label.size(), text.size() - 1), text.begin()) = 0;
  nvtxRangePushA(text.data());
}

ProfilerRange::~ProfilerRange() { nvtxRangePop(); }

}  // namespace heddle::detail::cuda
