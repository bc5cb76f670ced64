#include "machine/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <ios>
#include <iterator>

#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

constexpr Word allocation_alignment = 256;
/// The rest of a larger allocation stays untouched, and so takes no memory until it is used.
constexpr Word most_garbage_bytes = 16 << 20;

std::vector<Word>& segment_sizes() {
  static auto* const sizes = new std::vector<Word>(1 + (dynamic_shared_address >> segment_shift));
  return *sizes;
}

}  // namespace

Word GlobalMemory::allocate(MemoryKind kind, Word bytes, int device) {
  if (bytes > free_bytes(device)) return 0;
  auto* const data = static_cast<std::byte*>(
      std::aligned_alloc(allocation_alignment, round_up(std::max<Word>(bytes, 1), allocation_alignment)));
  if (data == nullptr) return 0;
  std::fill_n(data, std::min(bytes, most_garbage_bytes), garbage);
  used_[device] += bytes;
  const Word start =
      address_in(kind == MemoryKind::device ? Window::device : Window::host, reinterpret_cast<Word>(data));
  enter({start, bytes, kind, device});
  return start;
}

void GlobalMemory::enter(const Allocation& allocation) {
  std::vector<Allocation*>& spare = spare_records_[allocation.owner()];
  if (spare.empty()) spare.push_back(&records_.emplace_back());
  *spare.back() = allocation;
  live_[allocation.start] = spare.back();
  spare.pop_back();
}

void GlobalMemory::release(Word start) {
  Allocation* const record = live_.extract(start).mapped();
  if (record->kind != MemoryKind::registered) {
    std::free(bytes_at(start));
    used_[record->device] -= record->bytes;
  }
  spare_records_[record->owner()].push_back(record);
  *record = {};
}

const Allocation* GlobalMemory::nearest_below(Word address) const {
  const auto above = live_.upper_bound(address);
  return above == live_.begin() ? nullptr : std::prev(above)->second;
}

const Allocation* GlobalMemory::find(Word address) const {
  const Allocation* const nearest = nearest_below(address);
  return nearest != nullptr && (nearest->start == address || nearest->holds(address, 1)) ? nearest : nullptr;
}

const Allocation& GlobalMemory::require(Word address, Word bytes, int device) const {
  const Allocation* const nearest = nearest_below(address);
  if (nearest != nullptr && nearest->holds(address, bytes)) {
    if (can_touch(device, *nearest)) return *nearest;
    fail(cudaErrorIllegalAddress, "an access from device ", device, " to memory of device ", nearest->device,
         ", with no peer access");
  }
  if (nearest != nullptr && address - nearest->start < nearest->bytes + allocation_alignment) {
    fail(cudaErrorIllegalAddress, "an access to ", bytes, " bytes at offset ", address - nearest->start,
         " of an allocation of ", nearest->bytes);
  }
  fail(cudaErrorIllegalAddress, "an access to the address 0x", std::hex, address,
       window_of(address) == Window::host ? ", which is not the device's to touch" : ", which is not allocated");
}

bool GlobalMemory::can_touch(int device, const Allocation& allocation) const {
  return !allocation.needs_peer_access(device) || peers.contains({device, allocation.device});
}

// Never destroyed: a program's static objects may free memory.
GlobalMemory& global_memory() {
  static auto* const only = new GlobalMemory;
  return *only;
}

Word declare_shared_variable(Word bytes) {
  const Word segment = segment_sizes().size();
  if (segment >> (32 - segment_shift) != 0)
    fail(cudaErrorNotSupported, "the program's kernels have more than ", segment - 2, " __shared__ variables");
  segment_sizes().push_back(bytes);
  return segment << segment_shift;
}

Word shared_variable_bytes(Word segment) { return segment < segment_sizes().size() ? segment_sizes()[segment] : 0; }

}  // namespace heddle::interpreter
