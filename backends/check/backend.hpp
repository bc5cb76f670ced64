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
/// The emulated GPU's own memory. Host code reaches it only through mirrors and `deep_copy`.
class CheckSpace : public detail::gpu::MemorySpace<CheckSpace, Check, detail::gpu::MemoryKind::device> {
 public:
  static constexpr const char* name() { return "Check"; }
};

/// Memory that both the host and Check's kernels may touch, like CUDA's managed memory.
class CheckSharedSpace : public detail::gpu::MemorySpace<CheckSharedSpace, Check, detail::gpu::MemoryKind::shared> {
 public:
  static constexpr const char* name() { return "CheckShared"; }
};

/// Host memory that Check's kernels may touch too, like CUDA's pinned memory.
class CheckHostPinnedSpace
    : public detail::gpu::MemorySpace<CheckHostPinnedSpace, Check, detail::gpu::MemoryKind::pinned> {
 public:
  static constexpr const char* name() { return "CheckHostPinned"; }
};

/// An execution space that emulates a GPU on the host, and reports races, bad accesses and missing fences.
/// Work is asynchronous: it runs as late as a GPU would be allowed to run it.
class Check : public detail::gpu::ExecutionSpace<Check, CheckSpace> {
 public:
  /// The default instance.
  Check() = default;
  /// An instance with a stream of its own.
  explicit Check(NewInstance /*tag*/) : GpuExecution(detail::gpu::make_instance()) {}

  static constexpr const char* name() { return "Check"; }
  /// For tests: how many launches, blocks, atomics and fences the device has run.
  static detail::check::Counts impl_counts() { return detail::check::counts(); }
};
#endif

template <>
struct detail::Backend<Check> : detail::gpu::Backend<Check> {};

}  // namespace heddle
