// An emulated GPU, which runs the kernels of the Cuda back end on any machine.
#pragma once

#include <cstdint>

#include <heddle/backends/check/forward.hpp>
#include <heddle/backends/gpu/backend.hpp>
#ifdef HEDDLE_CHECK_AS_CUDA
#include <heddle/backends/gpu/cuda_spaces.hpp>
#endif

namespace heddle {

namespace detail::check {

/// What has happened on the device so far. Work counts once it has run, and `atomics` are those that may write.
struct Counts {
  std::uint64_t launches, blocks, atomics, fences;
};
Counts counts();

}  // namespace detail::check

#ifndef HEDDLE_CHECK_AS_CUDA
class CheckSpace : public detail::gpu::MemorySpace<CheckSpace, Check, detail::gpu::MemoryKind::device> {
 public:
  static constexpr const char* name() { return "Check"; }
};

class CheckSharedSpace : public detail::gpu::MemorySpace<CheckSharedSpace, Check, detail::gpu::MemoryKind::shared> {
 public:
  static constexpr const char* name() { return "CheckShared"; }
};

class CheckHostPinnedSpace
    : public detail::gpu::MemorySpace<CheckHostPinnedSpace, Check, detail::gpu::MemoryKind::pinned> {
 public:
  static constexpr const char* name() { return "CheckHostPinned"; }
};

class Check : public detail::gpu::ExecutionSpace<Check, CheckSpace> {
 public:
  Check() = default;
  /// An instance with a stream of its own.
  explicit Check(NewInstance /*tag*/) : GpuExecution(detail::gpu::make_instance()) {}

  static constexpr const char* name() { return "Check"; }
  static detail::check::Counts impl_counts() { return detail::check::counts(); }
};
#endif

template <>
struct detail::Backend<Check> : detail::gpu::Backend<Check> {};

}  // namespace heddle
