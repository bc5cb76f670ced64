#include <heddle/memory/unconstructed.hpp>

#include <cstdint>
#include <iterator>
#include <map>
#include <mutex>

#include <heddle/machine/forking.hpp>

namespace heddle::detail {
namespace {

/// From the start of each block to its size. Never destroyed: a static object may free its memory.
std::map<std::uintptr_t, std::size_t>& unconstructed_blocks() {
  static auto* const only = new std::map<std::uintptr_t, std::size_t>;
  return *only;
}

}  // namespace

void note_unconstructed(const void* data, std::size_t bytes) {
  const std::scoped_lock lock(tables_mutex);
  unconstructed_blocks()[reinterpret_cast<std::uintptr_t>(data)] = bytes;
}

void forget_unconstructed(const void* data) {
  const std::scoped_lock lock(tables_mutex);
  unconstructed_blocks().erase(reinterpret_cast<std::uintptr_t>(data));
}

bool lies_in_unconstructed(const void* address) {
  const auto at = reinterpret_cast<std::uintptr_t>(address);
  const std::scoped_lock lock(tables_mutex);
  const auto after = unconstructed_blocks().upper_bound(at);
  return after != unconstructed_blocks().begin() && at - std::prev(after)->first < std::prev(after)->second;
}

}  // namespace heddle::detail
