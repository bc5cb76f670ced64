#include <heddle/space/allocation.hpp>

#include <atomic>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>

#include <heddle/base/error.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/device.hpp>
#include <heddle/space/runtime.hpp>
#include <heddle/space/tools/events.hpp>

namespace heddle::detail {
namespace {

/// The label's characters follow it in memory.
struct Record {
  std::atomic<int> owners;
  const MemoryResource* resource;
  void* data;
  Allocation::Destroy destroy;
  std::size_t count;
  std::size_t label_size;
  std::size_t bytes;

  char* label_data() { return reinterpret_cast<char*>(this + 1); }
  Label label() { return std::string_view(label_data(), label_size); }
};

Record* record_of(std::uintptr_t bits) {
  return reinterpret_cast<Record*>(bits & ~std::uintptr_t{1});  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

constinit DeviceHooks device_hooks = {};

Allocation::Allocation(const MemoryResource& resource, Label label, std::size_t bytes, std::size_t alignment,
                       Memory& memory, const void* queue) {
  require_initialized("View", label);
  memory = resource.allocate(label, bytes, alignment, queue);
  std::unique_ptr<void, void (*)(void*)> data(memory.data, resource.free);
  const std::size_t label_size = label.size();
  void* const place = ::operator new(sizeof(Record) + label_size);
  auto* const record = new (place) Record{{1}, &resource, data.release(), nullptr, 0, label_size, bytes};
  std::memcpy(record->label_data(), label.data(), label_size);
  bits_ = reinterpret_cast<std::uintptr_t>(record);

  // If a functor's copy constructor is what allocates, the original does not keep this alive.
  this_worker.borrows = false;
  if (tools::listening()) tools::report_allocation(resource.name, label, record->data, bytes);
}

void Allocation::destroy_with(Destroy destroy, std::size_t count) const {
  record_of(bits_)->destroy = destroy;
  record_of(bits_)->count = count;
}

void Allocation::retain(std::uintptr_t bits) noexcept {
  record_of(bits)->owners.fetch_add(1, std::memory_order_relaxed);
}

void Allocation::release(std::uintptr_t bits) noexcept {
  Record* const record = record_of(bits);
  if (record->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (is_finalized()) {
    fail_fatally({"View ", record->label(), " is freed after finalize; let it go out of scope before that call"});
  }
  if (device_hooks.wait != nullptr && (record->destroy != nullptr || !record->resource->frees_in_order))
    device_hooks.wait();
  if (record->destroy != nullptr) record->destroy(record->label(), record->data, record->count);
  if (tools::listening()) tools::report_free(record->resource->name, record->label(), record->data, record->bytes);
  record->resource->free(record->data);
  if (device_hooks.retire != nullptr) return device_hooks.retire(record, record->data);
  ::operator delete(record);
}

Label Allocation::label_of(std::uintptr_t bits) {
  return record_of(bits) != nullptr ? record_of(bits)->label() : Label();
}

int Allocation::use_count_of(std::uintptr_t bits) {
  return record_of(bits) != nullptr ? record_of(bits)->owners.load(std::memory_order_relaxed) : 0;
}

}  // namespace heddle::detail
