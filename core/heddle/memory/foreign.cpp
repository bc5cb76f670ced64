#include <heddle/memory/foreign.hpp>

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include <heddle/base/error.hpp>
#include <heddle/machine/forking.hpp>

namespace heddle::detail {
namespace {

struct ForeignBlock {
  std::unique_ptr<ForeignAllocator> allocator;
  std::string label;
  std::size_t bytes;
};

// Never destroyed: a static object may free its memory. An address appears twice
// if one of the program's memory spaces allocates from another.
std::unordered_map<const void*, std::vector<ForeignBlock>>& foreign_blocks() {
  static auto* const only = new std::unordered_map<const void*, std::vector<ForeignBlock>>;
  return *only;
}

}  // namespace

Memory adopt_foreign(ForeignAllocator* allocator, const char* space, const char* label, void* data, std::size_t bytes,
                     std::size_t alignment) {
  std::unique_ptr<ForeignAllocator> owner(allocator);
  if (data == nullptr) return {};
  if (reinterpret_cast<std::uintptr_t>(data) % alignment != 0) {
    owner->deallocate(label, data, bytes);
    fail({"the memory space ", space, " gave ", Label(label), " an address that is not aligned to ", alignment,
          " bytes, as its elements need"});
  }
  const std::scoped_lock lock(tables_mutex);
  foreign_blocks()[data].push_back({std::move(owner), label, bytes});
  return {data, false};
}

void free_foreign(void* data) {
  std::unique_lock lock(tables_mutex);
  const auto found = foreign_blocks().find(data);
  const ForeignBlock block = std::move(found->second.back());
  found->second.pop_back();
  if (found->second.empty()) foreign_blocks().erase(found);
  lock.unlock();  // The allocator may free memory of ours.
  block.allocator->deallocate(block.label.c_str(), data, block.bytes);
}

}  // namespace heddle::detail
