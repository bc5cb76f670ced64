// Defines the calls that -fsanitize=thread and -femulated-tls insert, and those that the linker's --wrap diverts.
// Inside a fork they go through the simulator. Outside one there is a single thread, so they just do the operation.
#include <cxxabi.h>
#include <linux/membarrier.h>
#include <malloc.h>
#include <sys/syscall.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "races.hpp"
#include "simulator.hpp"

namespace models {
namespace {

/// Stops watching while a hook runs, so that the checker's own accesses are not checked.
struct Pause {
  const bool watched = std::exchange(watching, false);
  ~Pause() { watching = watched; }
};

void touch(const void* address, std::size_t bytes, bool writes, Site site) {
  // The simulator gives each thread its own contents of the C++ runtime's record, though at one address.
  if (const Pause pause; pause.watched && address != abi::__cxa_get_globals())
    note_access(address, bytes, {writes, false, site});
}

int order_at(Site site, int order) {
  if (order != __ATOMIC_RELAXED) ordered_sites.insert(site);
  return weakened_sites.count(site) != 0 ? __ATOMIC_RELAXED : order;
}

template <class Word>
Operation begin(Word* address, int order, Site site) {
  schedule();
  return {address, sizeof(Word), order_at(site, order), site};
}

template <class Word>
Word on_load(Word* address, int order, Site site) {
  const Pause pause;
  return pause.watched ? static_cast<Word>(load(begin(address, order, site))) : *address;
}

template <class Word>
void on_store(Word* address, Word value, int order, Site site) {
  if (const Pause pause; pause.watched)
    store(begin(address, order, site), value);
  else
    *address = value;
}

template <class Word, class Change>
Word on_update(Word* address, int order, Site site, const Change& change) {
  const Pause pause;
  if (!pause.watched) return std::exchange(*address, static_cast<Word>(change(*address)));
  const Operation operation = begin(address, order, site);
  const Word before = *address;
  update(operation, static_cast<Word>(change(before)));
  return before;
}

template <class Word>
Word on_compare_exchange(Word* address, Word expected, Word desired, int order, int failure_order, Site site) {
  const Pause pause;
  if (!pause.watched) return *address == expected ? std::exchange(*address, desired) : *address;
  Operation operation = begin(address, order, site);
  const Word before = *address;
  if (before == expected) return update(operation, desired), before;
  operation.order = order_at(site, failure_order);
  fail_update(operation);
  return before;
}

/// What the compiler makes for each thread_local.
struct EmulatedVariable {
  std::size_t bytes, alignment;
  void** copies;
  const void* initial;
};

}  // namespace
}  // namespace models

// The call itself, and not the instruction after it, which may be of another line.
#define CALLER (reinterpret_cast<models::Site>(__builtin_return_address(0)) - 1)

#define PLAIN_HOOKS(n)                                                             \
  void __tsan_read##n(void* at) { models::touch(at, n, false, CALLER); }           \
  void __tsan_write##n(void* at) { models::touch(at, n, true, CALLER); }           \
  void __tsan_unaligned_read##n(void* at) { models::touch(at, n, false, CALLER); } \
  void __tsan_unaligned_write##n(void* at) { models::touch(at, n, true, CALLER); }

#define UPDATE_HOOK(bits, name, result)                                                                         \
  std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* at, std::uint##bits##_t x, int order) { \
    return models::on_update(at, order, CALLER, [x]([[maybe_unused]] auto old) { return result; });             \
  }

#define ATOMIC_HOOKS(bits, Word)                                                                                \
  Word __tsan_atomic##bits##_load(Word* at, int order) { return models::on_load(at, order, CALLER); }           \
  void __tsan_atomic##bits##_store(Word* at, Word x, int order) { models::on_store(at, x, order, CALLER); }     \
  Word __tsan_atomic##bits##_compare_exchange_val(Word* at, Word expected, Word x, int order, int on_failure) { \
    return models::on_compare_exchange(at, expected, x, order, on_failure, CALLER);                             \
  }                                                                                                             \
  UPDATE_HOOK(bits, exchange, x)                                                                                \
  UPDATE_HOOK(bits, fetch_add, old + x)                                                                         \
  UPDATE_HOOK(bits, fetch_sub, old - x)                                                                         \
  UPDATE_HOOK(bits, fetch_and, (old & x))                                                                       \
  UPDATE_HOOK(bits, fetch_or, old | x)

extern "C" {

PLAIN_HOOKS(1)
PLAIN_HOOKS(2)
PLAIN_HOOKS(4)
PLAIN_HOOKS(8)
PLAIN_HOOKS(16)
ATOMIC_HOOKS(8, std::uint8_t)
ATOMIC_HOOKS(32, std::uint32_t)
ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_init() {}
void __tsan_vptr_read(void** at) { models::touch(at, sizeof *at, false, CALLER); }
void __tsan_vptr_update(void** at, void* /*table*/) { models::touch(at, sizeof *at, true, CALLER); }
/// A signal fence constrains only the compiler, so there is nothing to do at run time.
void __tsan_atomic_signal_fence(int /*order*/) {}
void __tsan_atomic_thread_fence(int order) {
  if (const models::Pause pause; pause.watched) models::fence(models::order_at(CALLER, order));
}

void* __real_memmove(void* to, const void* from, std::size_t bytes);
void* __real_memset(void* to, int value, std::size_t bytes);
int __real_memcmp(const void* a, const void* b, std::size_t bytes);
void __real_free(void* block);
long __real_syscall(long number, long a, long b, long c, long d, long e, long f);

void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  models::touch(from, bytes, false, CALLER);
  models::touch(to, bytes, true, CALLER);
  return __real_memmove(to, from, bytes);
}
void* __wrap_memset(void* to, int value, std::size_t bytes) {
  models::touch(to, bytes, true, CALLER);
  return __real_memset(to, value, bytes);
}
int __wrap_memcmp(const void* a, const void* b, std::size_t bytes) {
  models::touch(a, bytes, false, CALLER);
  models::touch(b, bytes, false, CALLER);
  return __real_memcmp(a, b, bytes);
}
[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void*, const void*, std::size_t);
[[gnu::alias("__wrap_memcmp")]] int __wrap_bcmp(const void*, const void*, std::size_t);
// Later versions of clang call these.
[[gnu::alias("__wrap_memmove")]] void* __tsan_memcpy(void*, const void*, std::size_t);
[[gnu::alias("__wrap_memmove")]] void* __tsan_memmove(void*, const void*, std::size_t);
[[gnu::alias("__wrap_memset")]] void* __tsan_memset(void*, int, std::size_t);

void __wrap_free(void* block) {
  if (const models::Pause pause; pause.watched) models::note_free(block, malloc_usable_size(block), CALLER);
  __real_free(block);
}

long __wrap_syscall(long number, long a, long b, long c, long d, long e, long f) {
  const models::Pause pause;
  if (!pause.watched || number != SYS_membarrier || static_cast<int>(a) != MEMBARRIER_CMD_PRIVATE_EXPEDITED)
    return __real_syscall(number, a, b, c, d, e, f);
  models::schedule();
  if (models::order_at(CALLER, __ATOMIC_SEQ_CST) != __ATOMIC_RELAXED) models::fence_every_thread();
  return 0;
}

void* __emutls_get_address(models::EmulatedVariable* variable) {
  const models::Pause pause;
  if (variable->copies == nullptr) variable->copies = new void* [models::most_threads] {};
  void*& copy = variable->copies[models::running_thread()];
  if (copy != nullptr) return copy;
  copy = memalign(variable->alignment, variable->bytes);
  return variable->initial != nullptr ? std::memcpy(copy, variable->initial, variable->bytes)
                                      : std::memset(copy, 0, variable->bytes);
}

}  // extern "C"

// The C++ runtime's own would call a free that is not diverted.
void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { __wrap_free(block); }
