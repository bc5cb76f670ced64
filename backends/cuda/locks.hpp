// The locks behind atomics on large types. Each device has one table, and each source file a pointer to it.
#pragma once

#include <cstddef>
#include <type_traits>

namespace heddle::detail::cuda {

inline constexpr int lock_bits = 16;

/// Registers one source file's `program_locks` for as long as it lives, so that each device sets that pointer.
class LockUser {
 public:
  explicit LockUser(const void* symbol);
  LockUser(const LockUser&) = delete;
  LockUser& operator=(const LockUser&) = delete;
  ~LockUser();

 private:
  std::size_t number_;
};

#ifdef __CUDACC__
/// The driver points it at the table of each device that it opens.
static __device__ unsigned* program_locks;

/// Naming a static member as its argument makes the compiler instantiate that member.
template <auto>
struct Mention {};

namespace {
/// The file's own locks, for kernels that run before `program_locks` is set. These are templates so that only a file
/// that takes a lock is registered, since setting its pointer makes CUDA load it. nvcc hides the body of a `__global__`
/// function from the host compiler, but not the types of the variables that it uses, so it is the type that registers
/// the file.
template <class>
struct FileLocks {
  static inline const LockUser user{&program_locks};
  using Listed = Mention<&user>;

  unsigned words[256];
};
}  // namespace

template <class T>
static __device__ FileLocks<T> file_locks;

/// Is always `void`, but is not known to be until it is instantiated.
template <class T>
using VoidFor = std::enable_if_t<sizeof(T) != 0>;
#endif

}  // namespace heddle::detail::cuda
