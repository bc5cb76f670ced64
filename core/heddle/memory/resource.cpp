#include <heddle/memory/resource.hpp>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include <heddle/base/error.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/memory/bad_alloc.hpp>
#include <heddle/memory/pages.hpp>
#include <heddle/memory/unconstructed.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/events.hpp>

heddle::Experimental::BadAlloc::BadAlloc(const std::string& memory_space, std::size_t bytes, const std::string& name)
    : runtime_error("heddle: cannot allocate " + std::to_string(bytes) + " bytes (" + std::to_string(bytes >> 20) +
                    " MiB) for \"" + name + "\" in the " + memory_space + " memory space"),
      space_(memory_space),
      label_(name),
      bytes_(bytes) {}

namespace heddle::detail {
namespace {

struct RawAllocations {
  struct Entry {
    const MemoryResource* resource;
    std::size_t bytes;
    std::string label;
  };
  std::unordered_map<const void*, Entry> entries;

  auto find(const void* data) {
    const auto found = entries.find(data);
    if (found == entries.end())
      fail({"the pointer to free or reallocate was not allocated this way, or is freed already"});
    return found;
  }
};

// Never destroyed: a static object may free its memory.
RawAllocations& raw() {
  static auto* const only = new RawAllocations;
  return *only;
}

}  // namespace

void Memory::will_fill(std::size_t bytes) const {
  if (untouched) prefer_huge_pages(static_cast<char*>(data), bytes);
}

void MemoryResource::refuse(Label label, std::size_t bytes) const {
  const auto error = [&] { return Experimental::BadAlloc(name, bytes, std::string(label.data(), label.size())); };
  if (this_worker.in_kernel) fail({error().what() + std::string_view("heddle: ").size()});
  throw error();
}

Memory MemoryResource::allocate(Label label, std::size_t bytes, std::size_t alignment, const void* queue) const {
  const Memory memory = try_allocate(label, bytes, std::max(alignment, memory_alignment), queue);
  if (memory.data == nullptr) refuse(label, bytes);
  return memory;
}

void* MemoryResource::allocate_reported(Label label, std::size_t bytes, const void* queue) const {
  if (bytes == 0) return nullptr;
  void* const data = allocate(label, bytes, memory_alignment, queue).data;
  note_unconstructed(data, bytes);
  if (tools::listening() && !foreign) tools::report_allocation(name, label, data, bytes);
  return data;
}

void MemoryResource::await_users() const noexcept {
  if (const auto wait = on_device ? device_hooks.wait_for_all : device_hooks.wait) wait();
}

void MemoryResource::free_reported(Label label, void* data, std::size_t bytes) const {
  await_users();
  if (data == nullptr) return;
  forget_unconstructed(data);
  if (tools::listening() && !foreign) tools::report_free(name, label, data, bytes);
  free(data);
}

void MemoryResource::require_room(Label label, std::size_t bytes, std::size_t freed) const {
  // A program's own space may count its calls, or never reuse what is freed.
  if (bytes <= freed || foreign) return;
  void* const trial = try_allocate(label, bytes - freed, memory_alignment, nullptr).data;
  if (trial == nullptr) refuse(label, bytes);
  free(trial);
}

void* allocate_raw(const MemoryResource& resource, Label label, std::size_t bytes) {
  require_initialized("allocating", label);
  void* const data = resource.allocate_reported(label, bytes);
  if (data == nullptr) return nullptr;
  const std::scoped_lock lock(tables_mutex);
  raw().entries[data] = {&resource, bytes, std::string(label.data(), label.size())};
  return data;
}

RawBlock find_raw(const void* data) {
  const std::scoped_lock lock(tables_mutex);
  const RawAllocations::Entry& entry = raw().find(data)->second;
  return {entry.label, entry.bytes};
}

void free_raw(void* data) {
  if (data == nullptr) return;
  std::unique_lock lock(tables_mutex);
  const auto node = raw().entries.extract(raw().find(data));
  lock.unlock();  // A tool's callback may allocate.
  node.mapped().resource->free_reported(node.mapped().label, data, node.mapped().bytes);
}

}  // namespace heddle::detail
