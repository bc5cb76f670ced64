#include <heddle/containers/scatter_view/guests.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/memory/pages.hpp>

namespace heddle::detail {
namespace {

/// A thread's identity as a guest. When the thread ends, a later one reuses its Seat, and so its copies.
struct Seat {
  std::atomic<bool> taken;
  Seat* next;
};
constinit std::atomic<Seat*> seats{nullptr};
constinit thread_local Seat* own_seat = nullptr;

[[gnu::noinline]] Seat* take_seat() {
  struct Leaver {
    ~Leaver() { std::exchange(own_seat, nullptr)->taken.store(false); }
  };
  [[maybe_unused]] thread_local const Leaver leaver;
  Seat* seat = seats.load();
  while (seat != nullptr && (seat->taken.load() || seat->taken.exchange(true))) seat = seat->next;
  if (seat == nullptr) {
    seat = new Seat{true, seats.load()};
    while (!seats.compare_exchange_weak(seat->next, seat)) {
    }
  }
  return own_seat = seat;
}

}  // namespace

struct ScatterGuests::Guest {
  const Seat* seat;
  char* copy;
  bool is_spare;
  Guest* next;
};

std::size_t ScatterGuests::allocation_bytes(std::size_t element_bytes, std::size_t elements) {
  return round_up(elements * element_bytes, alignof(ScatterGuests)) + sizeof(ScatterGuests);
}

ScatterGuests* ScatterGuests::make(void* data, const ScatterElements& elements, int copies,
                                   std::size_t stride) noexcept {
  char* const end = static_cast<char*>(data) + allocation_bytes(elements.bytes, copies * stride);
  return new (end - sizeof(ScatterGuests)) ScatterGuests(data, elements, copies, stride);
}

void ScatterGuests::destroy(void* data, std::size_t bytes) noexcept {
  ScatterGuests& guests = *reinterpret_cast<ScatterGuests*>(static_cast<char*>(data) + bytes - sizeof(ScatterGuests));
  guests.for_each_spare([&](void* spare) {
    guests.elements_.destroy(spare, guests.stride_);
    unmap_pages(static_cast<char*>(spare), guests.spare_bytes());
  });
  for (Guest* guest : guests.chains_) {
    while (guest != nullptr) delete std::exchange(guest, guest->next);
  }
  guests.elements_.destroy(data, guests.copies_ * guests.stride_);
}

std::size_t ScatterGuests::spare_bytes() const {
  return round_up(std::max<std::size_t>(stride_ * elements_.bytes, 1), page_bytes());
}

void* ScatterGuests::own_copy(ScatterGuests* guests) noexcept {
  if (guests == nullptr) return nullptr;
  const Seat* const seat = own_seat != nullptr ? own_seat : take_seat();
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  Guest*& chain = guests->chains_[reinterpret_cast<std::uintptr_t>(seat) * golden_ratio >> (64 - chain_bits)];
  const Guest* guest = std::atomic_ref(chain).load(std::memory_order_acquire);
  while (guest != nullptr && guest->seat != seat) guest = guest->next;
  return guest != nullptr ? guest->copy : guests->admit(chain);
}

[[gnu::noinline]] void* ScatterGuests::admit(Guest*& chain) {
  const int number = std::atomic_ref(admitted_).fetch_add(1, std::memory_order_relaxed);
  const bool is_spare = number >= copies_;
  char* const copy = is_spare ? map_sparse_pages(spare_bytes()) : data_ + number * stride_ * elements_.bytes;
  if (copy == nullptr) fail_fatally({"cannot allocate ", spare_bytes(), " bytes for a thread's copy of a ScatterView"});
  if (is_spare && !elements_.starts_as_zeros) elements_.start(copy, stride_);

  const std::atomic_ref head(chain);
  auto* const guest = new Guest{own_seat, copy, is_spare, head.load(std::memory_order_relaxed)};
  while (!head.compare_exchange_weak(guest->next, guest, std::memory_order_release, std::memory_order_relaxed)) {
  }
  return copy;
}

void ScatterGuests::for_each_spare(FunctionRef<void*> visit) const {
  if (admitted_ <= copies_) return;
  for (const Guest* guest : chains_) {
    for (; guest != nullptr; guest = guest->next) {
      if (guest->is_spare) visit(guest->copy);
    }
  }
}

void ClearWrittenPages::operator()(std::size_t index) const noexcept {
  char* const start = static_cast<char*>(data) + index * page;
  if (start[0] != 0 || std::memcmp(start, start + 1, page - 1) != 0) std::memset(start, 0, page);
}

}  // namespace heddle::detail
