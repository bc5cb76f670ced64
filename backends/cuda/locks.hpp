// The locks behind atomics on large types. Each device has one table, and each source file a pointer to it.
#pragma once

#include <cstddef>
#include <type_traits>

namespace heddle::detail::cuda {

inline constexpr int lock_bits = 16;

/// Lists one file's pointer while it lives.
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

template <auto>
struct Mention {};

namespace {
/// For kernels that run before that. These are templates so that only a file that takes a lock is listed, since setting
/// its pointer makes CUDA load it. nvcc hides the body of a `__global__` function from the host compiler, but not the
/// types of the variables that it uses, so it is the type that lists the file.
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
