#include <heddle/interop/arrays/ownership.hpp>

#include <cstdint>
#include <map>
#include <mutex>
#include <utility>

#include <heddle/machine/forking.hpp>

namespace heddle::detail::arrays {
namespace {

/// By the address of the bytes, and then by the loan's own.
using LoanKey = std::pair<std::uintptr_t, std::uintptr_t>;

// Never destroyed: a loan may end while static objects are destroyed.
std::map<LoanKey, const ArrayLoan*>& loans() {
  static auto* const only = new std::map<LoanKey, const ArrayLoan*>;
  return *only;
}

std::uintptr_t address_of(const void* data) { return reinterpret_cast<std::uintptr_t>(data); }

/// A resource that allocates no elements, only a copy of the ArrayOwner on the heap. The owner is moved from the
/// parameter that a device's resource uses for its queue.
constexpr MemoryResource adopting(bool on_device) {
  return {.name = "another library",
          .try_allocate = [](Label, std::size_t, std::size_t, const void* owner) -> Memory {
            return {new ArrayOwner(std::move(*static_cast<ArrayOwner*>(const_cast<void*>(owner)))), false};
          },
          .free = [](void* box) { delete static_cast<ArrayOwner*>(box); },
          .on_device = on_device,
          .foreign = true};
}

const MemoryResource& adopting_resource(bool on_device) {
  static constexpr MemoryResource host = adopting(false), device = adopting(true);
  return on_device ? device : host;
}

}  // namespace

Allocation adopt(ArrayOwner owner, const void* data, std::size_t bytes, bool on_device) {
  {
    const std::scoped_lock lock(tables_mutex);
    if (auto next = loans().upper_bound({address_of(data), UINTPTR_MAX}); next != loans().begin()) {
      // Only the loans that start nearest below or at `data` are searched. That finds any array that comes back whole.
      for (const void* const start = std::prev(next)->second->data_; next != loans().begin();) {
        const ArrayLoan& loan = *(--next)->second;
        if (loan.data_ != start) break;
        if (bytes > 0 && address_of(data) + bytes <= address_of(start) + loan.bytes_) return loan.allocation_;
      }
    }
  }
  if (bytes == 0) owner.reset();  // There is nothing to keep.
  Memory box{};
  // gdb's printers know this label.
  Allocation allocation(adopting_resource(on_device), "(imported)", 0, 1, box, &owner);
  allocation.allow_after_finalize();
  return allocation;
}

bool is_owner(const Allocation& allocation) {
  // Only an owner is emptied by a move. A handle that borrows still reports the count of the real owners.
  Allocation copy = allocation;
  const Allocation moved = std::move(copy);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  return moved.use_count() > 0 && copy.use_count() == 0;
}

ArrayLoan::ArrayLoan(const Allocation& allocation, const void* data, std::size_t bytes)
    : allocation_(allocation), data_(data), bytes_(bytes) {
  if (!is_owner(allocation_)) return;
  const std::scoped_lock lock(tables_mutex);
  loans().emplace(LoanKey(address_of(data_), address_of(this)), this);
}

ArrayLoan::~ArrayLoan() {
  const std::scoped_lock lock(tables_mutex);
  loans().erase({address_of(data_), address_of(this)});
}

void await_device(bool on_device) noexcept { adopting_resource(on_device).await_users(); }

}  // namespace heddle::detail::arrays
