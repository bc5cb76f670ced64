#include <heddle/memory/allocation.hpp>

#include <atomic>
#include <bit>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>

#include <heddle/base/error.hpp>
#include <heddle/memory/record.hpp>
#include <heddle/memory/spare_references.hpp>
#include <heddle/memory/unconstructed.hpp>
#include <heddle/space/all_spaces.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail {
namespace {

/// The label's characters follow it in memory. gdb's printers know its layout.
struct Record {
  std::atomic<int> owners;
  const MemoryResource* resource;
  void* data;
  Allocation::Destroy destroy;
  std::size_t count;
  std::size_t label_size;
  std::size_t bytes;
  bool may_outlive = false;
  bool unconstructed = false;

  char* label_data() { return reinterpret_cast<char*>(this + 1); }
  Label label() { return std::string_view(label_data(), label_size); }
};

Record* record_of(std::uintptr_t bits) {
  return reinterpret_cast<Record*>(bits & ~std::uintptr_t{1});  // NOLINT(performance-no-int-to-ptr)
}

std::uintptr_t bits_of(const void* record) { return reinterpret_cast<std::uintptr_t>(record); }

void free_record(Record* record) noexcept {
  if (record->unconstructed) forget_unconstructed(record->data);
  if (is_finalized()) {
    if (!record->may_outlive)
      fail_fatally({"View ", record->label(), " is freed after finalize; let it go out of scope before that call"});
    if (!record->resource->on_device) record->resource->free(record->data);
    return ::operator delete(record);
  }
  record->resource->await_users();
  if (record->destroy != nullptr) record->destroy(record->label(), record->data, record->count);
  if (tools::listening() && !record->resource->foreign)
    tools::report_free(record->resource->name, record->label(), record->data, record->bytes);
  record->resource->free(record->data);
  if (device_hooks.retire != nullptr) return device_hooks.retire(record, record->data);
  ::operator delete(record);
}

/// Gives up `count` references. If they were the last, it frees the allocation and says so.
bool drop(std::uintptr_t bits, int count) noexcept {
  const bool last = record_of(bits)->owners.fetch_sub(count, std::memory_order_acq_rel) == count;
  if (last) free_record(record_of(bits));
  return last;
}

constinit thread_local SpareReferences* spares = nullptr;

}  // namespace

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
  if (tools::listening() && !resource.foreign) tools::report_allocation(resource.name, label, record->data, bytes);
}

void Allocation::destroy_with(Destroy destroy, std::size_t count) const {
  record_of(bits_)->destroy = destroy;
  record_of(bits_)->count = count;
}

void Allocation::allow_after_finalize() const { record_of(bits_)->may_outlive = true; }

std::uintptr_t Allocation::share(std::uintptr_t bits) noexcept {
  if (this_worker.borrows) return bits | borrowed;
  retain(bits);
  return bits;
}

void Allocation::retain(std::uintptr_t bits) noexcept {
  if (spares != nullptr && spares->take(bits)) return;
  record_of(bits)->owners.fetch_add(1, std::memory_order_relaxed);
}

void Allocation::release(std::uintptr_t bits) noexcept {
  if (spares != nullptr) return spares->put(bits);
  drop(bits, 1);
}

void Allocation::mark_unconstructed() const {
  note_unconstructed(record_of(bits_)->data, record_of(bits_)->bytes);
  record_of(bits_)->unconstructed = true;
}

bool Allocation::is_unconstructed(const void* data) const {
  return record_of(bits_) != nullptr ? record_of(bits_)->unconstructed : lies_in_unconstructed(data);
}

Label Allocation::label_of(std::uintptr_t bits) {
  return record_of(bits) != nullptr ? record_of(bits)->label() : Label();
}

int Allocation::use_count_of(std::uintptr_t bits) {
  if (record_of(bits) == nullptr) return 0;
  return record_of(bits)->owners.load(std::memory_order_relaxed) -
         (spares != nullptr ? spares->held(bits & ~borrowed) : 0);
}

void* RecordAccess::address(const Allocation& allocation) { return record_of(allocation.bits_); }
void* RecordAccess::data(const void* record) { return static_cast<const Record*>(record)->data; }
std::size_t RecordAccess::bytes(const void* record) { return static_cast<const Record*>(record)->bytes; }
Label RecordAccess::label(const void* record) { return Allocation::label_of(bits_of(record)); }
int RecordAccess::use_count(const void* record) { return Allocation::use_count_of(bits_of(record)); }
void RecordAccess::retain(void* record) { record_of(bits_of(record))->owners.fetch_add(1, std::memory_order_relaxed); }
bool RecordAccess::release(void* record) { return drop(bits_of(record), 1); }

SpareReferences::SpareReferences() noexcept : outer_(spares) { spares = this; }

SpareReferences::~SpareReferences() {
  spares = outer_;  // First, since freeing an allocation can release the Views in it.
  for (; in_use_ != 0; in_use_ &= in_use_ - 1) {
    const Spare& spare = spares_[std::countr_zero(in_use_)];
    if (spare.count != 0) drop(spare.bits, spare.count);
  }
}

int SpareReferences::slot_of(std::uintptr_t bits) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  return static_cast<int>((bits * golden_ratio) >> (64 - slot_bits));
}

int SpareReferences::held(std::uintptr_t bits) const {
  const int slot = slot_of(bits);
  return ((in_use_ >> slot) & 1) != 0 && spares_[slot].bits == bits ? spares_[slot].count : 0;
}

bool SpareReferences::take(std::uintptr_t bits) {
  if (held(bits) == 0) return false;
  --spares_[slot_of(bits)].count;
  return true;
}

void SpareReferences::put(std::uintptr_t bits) {
  const int slot = slot_of(bits);
  Spare& spare = spares_[slot];
  if (((in_use_ >> slot) & 1) == 0) spare = {bits, 0};
  in_use_ |= std::uint64_t{1} << slot;

  // The table is updated before each drop, because freeing an allocation may call this function again.
  const int count = held(bits) + 1;
  if (record_of(bits)->owners.load(std::memory_order_relaxed) == count) {
    if (spare.bits == bits) spare.count = 0;
    drop(bits, count);
    return;
  }
  const Spare evicted = spare;
  spare = {bits, count};
  if (evicted.bits != bits && evicted.count != 0) drop(evicted.bits, evicted.count);
}

}  // namespace heddle::detail
