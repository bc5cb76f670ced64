// The C library is not instrumented, so the linker sends a program's calls of these functions here (--wrap).
#ifdef HEDDLE_CHECK_INSTRUMENT

#include <cstddef>

#include <heddle/backends/check/watch/hooks.hpp>

namespace heddle::detail::check {
namespace {

void on_copy(void* to, const void* from, std::size_t bytes, std::uintptr_t code) {
  on_access(from, bytes, Use::read, code);
  on_access(to, bytes, Use::write, code);
}

void* on_allocation(void* data, std::size_t bytes) {
  if (!is_kernels_code()) return data;
  const Unwatched unwatched;
  detector->note_device_heap({address_of(data), bytes});
  return data;
}

void* on_free(void* data) {
  if (!is_kernels_code()) return data;
  const Unwatched unwatched;
  detector->forget_device_heap(address_of(data));
  return data;
}

}  // namespace

// NOLINTBEGIN
#define HEDDLE_WRAP(Result, name, parameters) \
  Result __real_##name parameters;            \
  Result __wrap_##name parameters
#define HEDDLE_WRAP_COPY(name)                                                \
  HEDDLE_WRAP(void*, name, (void* to, const void* from, std::size_t bytes)) { \
    on_copy(to, from, bytes, HEDDLE_DETAIL_CALLER);                           \
    return __real_##name(to, from, bytes);                                    \
  }
#define HEDDLE_WRAP_NEW(name) \
  HEDDLE_WRAP(void*, name, (std::size_t bytes)) { return on_allocation(__real_##name(bytes), bytes); }
#define HEDDLE_WRAP_DELETE(name) \
  HEDDLE_WRAP(void, name, (void* data)) { __real_##name(on_free(data)); }

extern "C" {

HEDDLE_WRAP_COPY(memcpy)
HEDDLE_WRAP_COPY(memmove)
HEDDLE_WRAP(void*, memset, (void* to, int byte, std::size_t bytes)) {
  on_access(to, bytes, Use::write, HEDDLE_DETAIL_CALLER);
  return __real_memset(to, byte, bytes);
}

// The mangled names are operator new and delete, and their array forms.
HEDDLE_WRAP_NEW(malloc)
HEDDLE_WRAP_NEW(_Znwm)
HEDDLE_WRAP_NEW(_Znam)
HEDDLE_WRAP_DELETE(free)
HEDDLE_WRAP_DELETE(_ZdlPv)
HEDDLE_WRAP_DELETE(_ZdaPv)
HEDDLE_WRAP(void, _ZdlPvm, (void* data, std::size_t bytes)) { __real__ZdlPvm(on_free(data), bytes); }

// Clang calls these instead from version 16.
void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) __attribute__((alias("__wrap_memcpy")));
void* __tsan_memmove(void* to, const void* from, std::size_t bytes) __attribute__((alias("__wrap_memmove")));
void* __tsan_memset(void* to, int byte, std::size_t bytes) __attribute__((alias("__wrap_memset")));

}  // extern "C"
// NOLINTEND

}  // namespace heddle::detail::check

#endif
