// Reference-counted, labelled allocations.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/memory/reach.hpp>
#include <heddle/memory/resource.hpp>

namespace heddle::detail {

/// A shared pointer to an allocation's record. A copy that a launch makes of its functor "borrows": it counts no
/// reference, and neither do copies of it, since the user's functor keeps the data alive. Every copy that is made on
/// a device borrows.
class Allocation {
 public:
  using Destroy = void (*)(Label label, void* data, std::size_t count);

  constexpr Allocation() = default;

  /// Allocates, and says in `memory` where. `queue` is as for MemoryResource::try_allocate.
  Allocation(const MemoryResource& resource, Label label, std::size_t bytes, std::size_t alignment, Memory& memory,
             const void* queue = nullptr);

  // This is inlined into every copy of a View, so it has only one branch, which in a kernel is not taken. Where a
  // launch copies its functor, the compiler sees that the copy borrows and removes even that branch.
  HEDDLE_FORCEINLINE_FUNCTION Allocation(const Allocation& other) noexcept : bits_(other.bits_) {
    HEDDLE_IF_ON_DEVICE((bits_ |= borrowed;))
    [[maybe_unused]] const bool borrows = borrowing();  // __builtin_constant_p is false for a call.
    HEDDLE_IF_ON_HOST(
        (if (__builtin_constant_p(borrows) && borrows) bits_ |= borrowed; else if (owns()) bits_ = share(bits_);))
  }
  /// A move hands the reference over. The View that is left keeps its pointer and extents, as in Kokkos.
  HEDDLE_FORCEINLINE_FUNCTION Allocation(Allocation&& other) noexcept : bits_(other.bits_) {
    HEDDLE_IF_ON_DEVICE((bits_ |= borrowed;))
    HEDDLE_IF_ON_HOST((if (owns()) other.bits_ = borrowed;))
  }

  HEDDLE_FORCEINLINE_FUNCTION Allocation& operator=(const Allocation& other) noexcept {
    assign(borrowing() ? other.bits_ | borrowed : other.bits_);
    return *this;
  }
  HEDDLE_FORCEINLINE_FUNCTION Allocation& operator=(Allocation&& other) noexcept {
    Allocation taken(static_cast<Allocation&&>(other));
    const std::uintptr_t bits = taken.bits_;
    if (taken.owns()) {
      taken.bits_ = bits_;
      bits_ = bits;
    } else {
      assign(bits);
    }
    return *this;
  }

  HEDDLE_FORCEINLINE_FUNCTION ~Allocation() { HEDDLE_IF_ON_HOST((if (owns()) release(bits_);)) }

  /// A handle that knows the label but counts no reference.
  HEDDLE_FORCEINLINE_FUNCTION Allocation borrow() const {
    Allocation loan;
    loan.bits_ = bits_ | borrowed;
    return loan;
  }

  /// Has the last owner call destroy(label, data, count) before the memory is freed.
  void destroy_with(Destroy destroy, std::size_t count) const;

  /// Lets the last owner go after `finalize`, when a device's memory can no longer be given back.
  void allow_after_finalize() const;

  /// Notes that no constructor was run on the elements.
  void mark_unconstructed() const;
  /// With no record, it looks `data` up among the blocks that were so marked.
  bool is_unconstructed(const void* data) const;

  /// A GPU cannot read the record, which is on the host.
  HEDDLE_FORCEINLINE_FUNCTION Label label() const {
    Label text = "(unknown on the device)";
    HEDDLE_DETAIL_ON_HOST_PASS((text = label_of(bits_);))
    return text;
  }
  HEDDLE_FORCEINLINE_FUNCTION int use_count() const {
    int count = 0;
    HEDDLE_IF_ON_HOST((count = use_count_of(bits_);))
    return count;
  }

 private:
  friend struct RecordAccess;

  // These take the bits by value: an address would force the whole View out of registers.
  static std::uintptr_t share(std::uintptr_t bits) noexcept;
  static void retain(std::uintptr_t bits) noexcept;
  static void release(std::uintptr_t bits) noexcept;
  [[gnu::pure]] static Label label_of(std::uintptr_t bits);
  static int use_count_of(std::uintptr_t bits);

  HEDDLE_FORCEINLINE_FUNCTION bool owns() const { return (bits_ & borrowed) == 0; }

  HEDDLE_FORCEINLINE_FUNCTION static bool borrowing() {
    bool borrows = true;
    HEDDLE_IF_ON_HOST((borrows = running_worker().borrows;))
    return borrows;
  }

  HEDDLE_FORCEINLINE_FUNCTION void assign(std::uintptr_t bits) {
    // Assigning an owner a borrowed handle to its own allocation must not release it.
    if (owns() && (bits & ~borrowed) == bits_) return;
    HEDDLE_IF_ON_DEVICE((bits_ = bits | borrowed;))
    HEDDLE_IF_ON_HOST((replace(bits);))
  }

  HEDDLE_DETAIL_INLINE void replace(std::uintptr_t bits) {
    if ((bits & borrowed) == 0) retain(bits);
    const std::uintptr_t old = bits_;
    bits_ = bits;
    if ((old & borrowed) == 0) release(old);
  }

  static constexpr std::uintptr_t borrowed = 1;
  std::uintptr_t bits_ = borrowed;  ///< The record's address, and the flag. With no record, the flag alone.
};

/// Where a memory space's bytes come from. compat/ specialises this for a program's own space, whose `object` may be
/// the one that view_alloc was given.
template <class Space>
struct Allocator {
  static const MemoryResource& resource() { return Space::resource(); }
  template <class Instance>
  static Allocation allocate(Label label, std::size_t bytes, std::size_t alignment, Memory& memory,
                             const Instance& instance, const void* /*object*/) {
    return {Space::resource(), label, bytes, alignment, memory, detail::queue_of(instance)};
  }
};

}  // namespace heddle::detail
