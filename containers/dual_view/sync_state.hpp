// Which side of a DualView is ahead, meaning that it has changes which the other lacks, and in which elements.
#pragma once

#include <cstddef>

#include <heddle/base/function_ref.hpp>
#include <heddle/base/label.hpp>
#include <heddle/layout/layout.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/space/copy_plan.hpp>

namespace heddle::detail {

enum class Side { host, device };

constexpr Side opposite(Side side) { return side == Side::host ? Side::device : Side::host; }

/// Copies `count` elements between `packed`, where they follow each other on the host, and their offsets from `device`.
using CopyListed = void (*)(Side to, void* device, const std::size_t* offsets, void* packed, std::size_t count);

class Marks;

/// Shared by a DualView, its copies and its subviews. gdb's printers know its layout.
class SyncState {
 public:
  /// Elements on one side, as an array of rank 8.
  struct Region {
    void* data = nullptr;
    LayoutStride layout;
  };
  static Region region_of(const StridedArray& array);

  /// A new one, which lasts as long as `owner` and its copies.
  static SyncState* make(Allocation& owner);
  SyncState(const SyncState&) = delete;
  SyncState& operator=(const SyncState&) = delete;

  bool is_ahead(Side side) const { return flag(side) != 0 && flag(side) >= flag(opposite(side)); }
  void mark(Side side);
  /// Marks only the elements of a subview, whose sides these are.
  void mark_part(Side side, const StridedArray& host, const StridedArray& device);
  /// Whether only subviews have been marked. A program that sets the flags itself marks everything.
  bool is_partly_marked() const {
    return flags[0] == flags_of_parts_[0] && flags[1] == flags_of_parts_[1] && (flags[0] | flags[1]) != 0;
  }
  void clear(Side side);
  /// Marks the device, as Kokkos does in a resize. Both sides hold the same values, so a mark on the host may follow.
  void presume_device();
  bool is_presumed() const { return presumed_; }

  /// Remembers the DualView that subviews are cut from, since they must be able to copy beyond themselves.
  void set_whole(const StridedArray& host, const StridedArray& device, CopyListed copy_listed);
  /// Brings what was marked to one side, mostly by calls of copy(host, device). The arrays are the caller's own sides.
  void copy_marked(Side to, const StridedArray& host, const StridedArray& device, bool is_part,
                   FunctionRef<const Region&, const Region&> copy);

  /// The host's and the device's. A side is ahead if its number is neither 0 nor the smaller.
  unsigned flags[2] = {};
  bool copy_in_flight = false;  ///< An instance was given a copy, and may not have made it yet.
  bool host_owns = false;       ///< The elements are objects that were made with SequentialHostInit.

 private:
  SyncState() = default;
  ~SyncState();

  unsigned flag(Side side) const { return flags[static_cast<int>(side)]; }
  void raise(Side side);
  void forget_parts();

  unsigned flags_of_parts_[2] = {};  ///< As the last mark of a subview left them.
  bool presumed_ = false;
  Marks* marks_ = nullptr;  ///< Owned; null until a subview is made.
};

[[noreturn, gnu::cold]] void refuse_both_sides_modified(Label label, Side second);
/// Fails unless the extents agree and, with `one_allocation`, the elements are the same.
void check_dual_sides(const StridedArray& host, const StridedArray& device, bool one_allocation);

}  // namespace heddle::detail
