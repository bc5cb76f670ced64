// The SIMT interface on fibers. gpu/simt.hpp describes it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/check/entry.hpp>
#include <heddle/backends/check/warp.hpp>
#include <heddle/backends/gpu/kernel.hpp>
#include <heddle/base/macros.hpp>

#define HEDDLE_DETAIL_UNROLL(count)

#ifdef __cpp_exceptions
#define HEDDLE_DETAIL_ITERATION(k, call)                \
  ::heddle::detail::check::enter(k);                    \
  try {                                                 \
    call;                                               \
  } catch (const ::heddle::detail::check::Abandoned&) { \
  }                                                     \
  ::heddle::detail::check::leave()
#else
#define HEDDLE_DETAIL_ITERATION(k, call) ::heddle::detail::check::enter(k), call, ::heddle::detail::check::leave()
#endif

namespace heddle::detail {
namespace check {

/// A place or a size in a block or a grid, as CUDA gives it.
struct Triple {
  template <class Other>
  requires requires(Other other) { other.z; }
  operator Other() const { return {x, y, z}; }

  unsigned x, y, z;
};

/// The device's thread that is running. Only one is at any time.
struct Place {
  Triple thread, threads, block, blocks;  ///< In a block, x counts a thread's vector lanes, and y counts threads.
  char* shared;
  std::uint64_t entered;  ///< The iteration that `next_thread` has already entered, or `no_iteration`.
};
extern constinit Place here;

/// Reads a member of `here`. A compiler does not instrument assembly, which saves a third of a small kernel's time.
template <class Word>
[[gnu::always_inline]] inline Word peek(const Word& word) {
#if defined(HEDDLE_CHECK_INSTRUMENT) && defined(__x86_64__)
  Word value;
  asm("mov {%1, %0|%0, %1}" : "=r"(value) : "m"(word));
  return value;
#else
  return word;
#endif
}

/// Ends the running thread, and makes the next of its block the running one, if any has yet to begin.
bool next_thread();

void enter_iteration(std::uint64_t iteration);
void leave_iteration();
[[gnu::always_inline]] inline void enter(std::uint64_t iteration) {
  if (peek(here.entered) != iteration) enter_iteration(iteration);
}
[[gnu::always_inline]] inline void leave() {
  if (peek(here.entered) == no_iteration) leave_iteration();
}

/// Ends an iteration after an error, if the program is to keep going.
struct Abandoned {};

/// Every kernel writes this. If no hook sees the write, the kernel was compiled without the instrumentation.
extern constinit int canary;

/// A local copy of a small kernel parameter. The compiler does not instrument reads of it, and can hoist them out of
/// the loop over threads. A large parameter is read in place.
template <class T, bool IsSmall = sizeof(T) <= 1024>
struct Parameter {
  [[gnu::always_inline]] explicit Parameter(const void* given) { __builtin_memcpy(bytes, given, sizeof(T)); }
  [[gnu::always_inline]] const T& get() const { return *reinterpret_cast<const T*>(bytes); }
  [[gnu::always_inline]] bool differs_from(const void* given) const {
    return __builtin_memcmp(bytes, given, sizeof(T)) != 0;
  }
  alignas(T) unsigned char bytes[sizeof(T)];
};
template <class T>
struct Parameter<T, false> {
  const T& get() const { return *static_cast<const T*>(given); }
  bool differs_from(const void* /*given*/) const { return false; }
  const void* given;
};

template <class Body, class Functor>
bool run_threads(const void* body, const void* functor) {
  if (!on_device()) __builtin_unreachable();
  canary = 1;
  Parameter<Body> own_body{body};
  Parameter<Functor> own_functor{functor};
  do own_body.get()(own_functor.get());
  while (next_thread());
  return own_functor.differs_from(functor);
}

template <class Body>
int point_of([[maybe_unused]] const void* body, [[maybe_unused]] std::uint64_t k, [[maybe_unused]] long long* point) {
  if constexpr (requires(const Body& own) { own.walker.point_of(k, point); })
    return static_cast<const Body*>(body)->walker.point_of(k, point);
  else
    return 1;
}

template <class Bounds, class Body, class Functor>
inline constinit KernelEntry entry_of = {run_threads<Body, Functor>, point_of<Body>};

}  // namespace check

namespace simt {

using check::Mask;
/// Written as a shift, so that the compiler turns a division by it into a shift too.
HEDDLE_FORCEINLINE_FUNCTION unsigned warp_size() { return 1U << __builtin_ctz(check::peek(check::warp_width)); }

HEDDLE_FORCEINLINE_FUNCTION unsigned lane() { return check::peek(check::here.thread.x); }
HEDDLE_FORCEINLINE_FUNCTION unsigned lanes() { return check::peek(check::here.threads.x); }
HEDDLE_FORCEINLINE_FUNCTION unsigned thread() { return check::peek(check::here.thread.y); }
HEDDLE_FORCEINLINE_FUNCTION unsigned threads() { return check::peek(check::here.threads.y); }
HEDDLE_FORCEINLINE_FUNCTION unsigned block() { return check::peek(check::here.block.x); }
HEDDLE_FORCEINLINE_FUNCTION unsigned blocks() { return check::peek(check::here.blocks.x); }
/// The layers of a grid are laid end to end when it is launched.
HEDDLE_FORCEINLINE_FUNCTION unsigned layer() { return 0; }
HEDDLE_FORCEINLINE_FUNCTION char* shared() { return check::peek(check::here.shared); }

void barrier(int site = -__builtin_LINE());
void pause();
HEDDLE_FORCEINLINE_FUNCTION void sync_warp(Mask mask) { check::meet(mask, nullptr, nullptr, 0, 0); }

HEDDLE_FORCEINLINE_FUNCTION std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T shuffle(Mask mask, const T& value, unsigned source) {
  T result = value;
  check::meet(mask, &value, &result, sizeof(T), source);
  return result;
}

template <class Bounds, class Body, class Functor>
gpu::GpuKernel kernel_of() {
  return {&check::entry_of<Bounds, Body, Functor>, nullptr, Bounds::maxTperB};
}

/// Host and device code come from one compiler pass, so no type's layout can differ between them.
template <class T>
gpu::SizeCheck measured() {
  return {};
}

}  // namespace simt
}  // namespace heddle::detail
