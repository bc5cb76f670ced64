// Function qualifiers, abort and atomics for a file that is compiled as CUDA. A file that a host compiler builds may
// use all of the library except kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include <heddle/backends/cuda/locks.hpp>
#include <heddle/backends/host/primitives.hpp>

#define HEDDLE_DETAIL_SIMT_HEADER <heddle/backends/cuda/simt.hpp>

#ifdef __CUDACC__
#define HEDDLE_FUNCTION __host__ __device__
#define HEDDLE_DETAIL_ATOMICS cuda_atomics
#ifdef __CUDACC_EXTENDED_LAMBDA__
#define HEDDLE_DETAIL_IS_DEVICE_LAMBDA __nv_is_extended_device_lambda_closure_type
#endif

#ifdef __CUDA_ARCH__
#define HEDDLE_IF_ON_HOST(code) \
  {}
#define HEDDLE_IF_ON_DEVICE(code) \
  { HEDDLE_DETAIL_UNWRAP code }
#define HEDDLE_DETAIL_DEVICE_PASS
#define HEDDLE_DETAIL_PRINTF ::printf
#else
#define HEDDLE_IF_ON_HOST(code) \
  { HEDDLE_DETAIL_UNWRAP code }
#define HEDDLE_IF_ON_DEVICE(code) \
  {}
#endif

// clang declares these for the device, and leaves them undefined.
#if defined(__clang__) && defined(__CUDA__) && __clang_major__ <= 23
static inline __device__ double nan(const char* /*payload*/) { return __builtin_nan(""); }
static inline __device__ float nanf(const char* /*payload*/) { return __builtin_nanf(""); }
#endif

namespace heddle::detail::cuda {

/// Whether a thread has failed, and its message.
static __device__ unsigned failing;
static __device__ char failure[512];

}  // namespace heddle::detail::cuda
#endif

#ifdef __CUDA_ARCH__
namespace heddle::detail {
namespace device {

/// Ends the kernel, and every later CUDA call of the program. A failed assertion prints reliably, unlike printf.
[[noreturn]] __device__ __noinline__ inline void abort(const char* message) {
  __assert_fail(message, "a kernel", 0, "abort");
  __trap();
}

/// Aborts with the message that write(put) makes, one character at a time. Only the first thread to fail reports; the
/// others wait until the kernel ends.
template <class Write>
[[noreturn]] __device__ void abort_with(const Write& write) {
  while (atomicExch(&cuda::failing, 1) != 0) __nanosleep(1000000);
  std::size_t size = 0;
  write([&](char c) {
    if (size + 1 < sizeof(cuda::failure)) cuda::failure[size++] = c;
  });
  __threadfence_system();
  abort(cuda::failure);
}

}  // namespace device

/// As host_atomics, for the threads of one GPU.
namespace cuda_atomics {

template <class Word>
using Wide = std::conditional_t<sizeof(Word) == 8, unsigned long long, unsigned>;

template <class Word>
__device__ __forceinline__ Word load(const void* address) {
  return *static_cast<const volatile Word*>(address);
}

/// Orders later accesses after this one alone, where a fence would also wait for all earlier ones.
template <class Word>
__device__ __forceinline__ Word load_acquire(const Word* address) {
  Wide<Word> word;
  if constexpr (sizeof(Word) == 8)
    asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  else
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
  return static_cast<Word>(word);
}

template <class Word>
__device__ __forceinline__ void store(void* address, Word word) {
  *static_cast<volatile Word*>(address) = word;
}

template <class Word>
__device__ __forceinline__ bool compare_exchange(void* address, Word& expected, Word desired) {
  const Word wanted = expected;
  if constexpr (sizeof(Word) >= 4) {
    expected = atomicCAS(static_cast<Wide<Word>*>(address), Wide<Word>{wanted}, Wide<Word>{desired});
  } else {
    // A small word is changed within the 4 bytes that hold it, retrying if the other bytes change.
    const unsigned offset = reinterpret_cast<std::uintptr_t>(address) % 4, shift = 8 * offset;
    auto* const whole = reinterpret_cast<unsigned*>(static_cast<char*>(address) - offset);
    const unsigned change = static_cast<unsigned>(wanted ^ desired) << shift;
    for (unsigned seen = load<unsigned>(whole); (expected = static_cast<Word>(seen >> shift)) == wanted;) {
      const unsigned before = atomicCAS(whole, seen, seen ^ change);
      if (before == seen) break;
      seen = before;
    }
  }
  return expected == wanted;
}

template <class Word>
__device__ __forceinline__ Word exchange(void* address, Word word) {
  if constexpr (sizeof(Word) >= 4) {
    return atomicExch(static_cast<Wide<Word>*>(address), Wide<Word>{word});
  } else {
    Word seen = load<Word>(address);
    while (!compare_exchange(address, seen, word)) {
    }
    return seen;
  }
}

template <AtomicOp op, class T>
inline constexpr bool native = ((std::is_same_v<T, float> || std::is_same_v<T, double>)&&(op == AtomicOp::add ||
                                                                                          op == AtomicOp::sub)) ||
                               (std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
                                (host_atomics::native<op, T> || op == AtomicOp::min || op == AtomicOp::max));

template <AtomicOp op, class T>
__device__ __forceinline__ T fetch(T* address, T operand) {
  if constexpr (std::is_floating_point_v<T>) {
    return atomicAdd(address, op == AtomicOp::add ? operand : -operand);
  } else {
    constexpr bool compares_signs = std::is_signed_v<T> && (op == AtomicOp::min || op == AtomicOp::max);
    using Word = std::conditional_t<compares_signs, std::make_signed_t<Wide<T>>, Wide<T>>;
    Word* const word = reinterpret_cast<Word*>(address);
    const auto value = static_cast<Word>(operand);
    if constexpr (op == AtomicOp::add)
      return static_cast<T>(atomicAdd(word, value));
    else if constexpr (op == AtomicOp::sub)
      return static_cast<T>(atomicAdd(word, 0 - value));
    else if constexpr (op == AtomicOp::min)
      return static_cast<T>(atomicMin(word, value));
    else if constexpr (op == AtomicOp::max)
      return static_cast<T>(atomicMax(word, value));
    else if constexpr (op == AtomicOp::bit_and)
      return static_cast<T>(atomicAnd(word, value));
    else if constexpr (op == AtomicOp::bit_or)
      return static_cast<T>(atomicOr(word, value));
    else
      return static_cast<T>(atomicXor(word, value));
  }
}

/// Lighter than __threadfence, which is sequentially consistent, where acquire or release will do.
template <int order>
__device__ __forceinline__ void fence() {
  if constexpr (order == __ATOMIC_SEQ_CST)
    __threadfence();
  else
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

/// The action runs inside the loop, which the lanes of a warp leave together. So the holder of the lock makes progress
/// even if they run in lock step.
template <class Action>
__device__ void under_lock(const void* address, const Action& action) {
  const std::uint64_t hash = reinterpret_cast<std::uintptr_t>(address) * std::uint64_t{0x9E3779B97F4A7C15};
  unsigned* const table = cuda::program_locks;
  unsigned* const lock = table != nullptr ? table + (hash >> (64 - cuda::lock_bits))
                                          : cuda::file_locks<cuda::VoidFor<Action>>.words + (hash >> 56);
  const unsigned lanes = __activemask();
  for (bool done = false;; __nanosleep(32)) {
    if (!done && atomicCAS(lock, 0, 1) == 0) {
      fence<__ATOMIC_ACQUIRE>();
      action();
      fence<__ATOMIC_RELEASE>();
      atomicExch(lock, 0);
      done = true;
    }
    if (__all_sync(lanes, done)) return;
  }
}

template <class Action>
__device__ auto exclusively(const void* address, Action action) {
  using Result = decltype(action());
  if constexpr (std::is_void_v<Result>) {
    cuda_atomics::under_lock(address, action);
  } else {
    union Room {  // Result may have no default constructor.
      __device__ Room() {}
      __device__ ~Room() { value.~Result(); }
      Result value;
    } room;
    cuda_atomics::under_lock(address, [&] { ::new (&room.value) Result(action()); });
    return room.value;
  }
}

}  // namespace cuda_atomics
}  // namespace heddle::detail
#elif defined(__CUDACC__)
namespace heddle::detail::cuda_atomics {

using namespace host_atomics;

/// Both passes must instantiate the same device variables.
template <class Action>
inline auto exclusively(const void* address, Action action) {
  static_assert(sizeof(cuda::file_locks<cuda::VoidFor<Action>>) != 0);
  return host_atomics::exclusively(address, action);
}

}  // namespace heddle::detail::cuda_atomics
#endif
