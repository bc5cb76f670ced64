// The SIMT interface on fibers. gpu/simt.hpp describes it.
#pragma once

#include <cstddef>

#include <heddle/backends/gpu/kernel.hpp>

#define HEDDLE_DETAIL_UNROLL(count)

namespace heddle::detail {
namespace check {

/// The device's thread that is running. Only one is at any time.
struct Place {
  unsigned lane, lanes, thread, threads, block, blocks;
  char* shared;
};
extern constinit Place here;

/// Waits for the threads of the warp in `mask`, and then copies the `from` of thread `source` to `to`.
void meet(unsigned mask, const void* from, void* to, std::size_t bytes, unsigned source);

/// What a Kernel's `function` points at. Unlike functions with the same code, variables are never merged.
struct Entry {
  void (*run)(const void* body, const void* functor);
};

template <class Bounds, class Body, class Functor>
inline constinit Entry entry_of = {[](const void* body, const void* functor) {
  (*static_cast<const Body*>(body))(*static_cast<const Functor*>(functor));
}};

}  // namespace check

namespace simt {

inline unsigned lane() { return check::here.lane; }
inline unsigned lanes() { return check::here.lanes; }
inline unsigned thread() { return check::here.thread; }
inline unsigned threads() { return check::here.threads; }
inline unsigned block() { return check::here.block; }
inline unsigned blocks() { return check::here.blocks; }
inline char* shared() { return check::here.shared; }

void barrier();
void pause();
inline void sync_warp(unsigned mask) { check::meet(mask, nullptr, nullptr, 0, 0); }

template <class T>
T shuffle(unsigned mask, const T& value, unsigned source) {
  T result = value;
  check::meet(mask, &value, &result, sizeof(T), source);
  return result;
}

template <class Bounds, class Body, class Functor>
gpu::Kernel kernel_of() {
  return {&check::entry_of<Bounds, Body, Functor>, nullptr, Bounds::maxTperB};
}

}  // namespace simt
}  // namespace heddle::detail
