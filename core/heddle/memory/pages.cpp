#include <heddle/memory/pages.hpp>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

namespace heddle::detail {
namespace {

enum class Advice { huge_pages, small_pages, guard, discard };

#if defined(__linux__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
constexpr int unreserved = MAP_NORESERVE;

bool advise(Advice advice, char* start, std::size_t bytes) {
  constexpr int install_guard = 102;  // MADV_GUARD_INSTALL, from Linux 6.13.
  constexpr int codes[] = {MADV_HUGEPAGE, MADV_NOHUGEPAGE, install_guard, MADV_DONTNEED};
  return madvise(start, bytes, codes[static_cast<int>(advice)]) == 0;
}
#else
constexpr int unreserved = 0;

bool advise(Advice /*advice*/, char* /*start*/, std::size_t /*bytes*/) { return false; }
#endif

char* map(std::size_t bytes, int flags) {
  void* const mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  return mapping == MAP_FAILED ? nullptr : static_cast<char*>(mapping);
}

/// The bytes before the first aligned unit, and those of the whole units.
std::pair<std::size_t, std::size_t> whole_units(const char* start, std::size_t bytes, std::size_t unit) {
  const std::size_t before = std::min(bytes, -reinterpret_cast<std::uintptr_t>(start) % unit);
  return {before, (bytes - before) / unit * unit};
}

}  // namespace

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t physical_memory_bytes() {
#ifdef _SC_PHYS_PAGES
  return static_cast<std::size_t>(std::max(0L, sysconf(_SC_PHYS_PAGES))) * page_bytes();
#else
  return 0;
#endif
}

std::uintptr_t heap_end() {
#if defined(__GLIBC__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
  return reinterpret_cast<std::uintptr_t>(sbrk(0));
#else
  return 0;
#endif
}

char* map_pages(std::size_t bytes) { return map(bytes, 0); }

bool has_mapping_limit() {
  const auto is_set = [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  };
  return is_set(RLIMIT_AS) || is_set(RLIMIT_DATA);
}

char* map_sparse_pages(std::size_t bytes) {
  char* const start = map(bytes, unreserved);
  if (start != nullptr) advise(Advice::small_pages, start, bytes);
  return start;
}

void unmap_pages(char* start, std::size_t bytes) { munmap(start, bytes); }

void discard_pages(char* start, std::size_t bytes) {
  const auto [before, whole] = whole_units(start, bytes, page_bytes());
  if (whole == 0 || !advise(Advice::discard, start + before, whole)) std::memset(start + before, 0, whole);
  std::memset(start, 0, before);
  std::memset(start + before + whole, 0, bytes - before - whole);
}

void release_pages(char* start, std::size_t bytes) { advise(Advice::discard, start, bytes); }

void prefer_huge_pages(char* start, std::size_t bytes) {
  const auto [before, whole] = whole_units(start, bytes, huge_page_bytes);
  advise(Advice::huge_pages, start + before, whole);
}

bool guard_pages(char* start, std::size_t bytes) { return advise(Advice::guard, start, bytes); }

bool forbid_pages(char* start, std::size_t bytes) { return mprotect(start, bytes, PROT_NONE) == 0; }

}  // namespace heddle::detail
