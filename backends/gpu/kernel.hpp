// A compiled kernel, and what it is launched with.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::detail::gpu {

/// For a type that is copied between the host and the device: what it takes to check that both give it the same size.
struct SizeCheck {
  std::size_t host_bytes = 0;
  /// A kernel that stores the type's size on the device. Null if the driver can be asked for that.
  const void* measure = nullptr;
};

struct GpuKernel {
  const void* function;
  const void* module;                 ///< Stands for the source file that holds it.
  unsigned bound;                     ///< The most threads in a block that its LaunchBounds allow; 0 if unset.
  SizeCheck body = {}, functor = {};  ///< Its parameters.
  SizeCheck value = {};               ///< What it reduces, or the elements that it makes, if that is a class.
};

struct GpuTeamShape {
  std::size_t scratch_bytes[2];
  char* level1;  ///< A part for each block.
  bool reused;   ///< Whether a block runs several teams in turn.
};

struct Grid {
  unsigned blocks = 1, threads = 1, lanes = 1;
  std::size_t shared_bytes = 0;
  unsigned layers = 1;  ///< Of `blocks` each. There are more only where one cannot cover a parallel_for.

  // What it is for, which only a device that checks its kernels needs.
  std::uint64_t iterations = 0;
  bool has_teams = false;
  GpuTeamShape shape = {};
  std::size_t scratch_asked[2] = {};  ///< Without the room for alignment.
};

struct Bytes {
  const void* data;
  std::size_t size;
};

/// A kernel's two parameters, which are copied as bytes.
struct KernelArguments {
  Bytes body, functor;
};

}  // namespace heddle::detail::gpu
