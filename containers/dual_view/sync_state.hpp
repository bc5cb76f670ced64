// Which side of a DualView is ahead of the other, and where.
#pragma once

#include <cstddef>

#include <heddle/base/label.hpp>
#include <heddle/space/copy_plan.hpp>
#include <heddle/view/layout.hpp>

namespace heddle::detail {

enum class Side { host, device };

constexpr Side opposite(Side side) { return side == Side::host ? Side::device : Side::host; }

/// Shared by a DualView, its copies and its subviews.
class SyncState {
 public:
  /// Elements on one side, as an array of rank 8.
  struct Region {
    void* data = nullptr;
    LayoutStride layout;
  };
  static Region region_of(const StridedArray& array);

  bool is_ahead(Side side) const { return flag(side) != 0 && flag(side) >= flag(opposite(side)); }
  void mark(Side side);
  /// Marks only the `span` elements from `host_data`, or the same ones on the device.
  void mark_part(Side side, const void* host_data, std::size_t span);
  void clear(Side side);

  /// Remembers the DualView that subviews are cut from, since they must be able to copy beyond themselves.
  void set_whole(const StridedArray& host, const StridedArray& device);
  /// Covers everything that was marked.
  Region marked(Side side) const;

  /// The host's and the device's. A side is ahead if its number is neither 0 nor the smaller.
  unsigned flags[2] = {};
  bool copy_in_flight = false;  ///< An instance was given a copy, and may not have made it yet.

 private:
  static constexpr std::size_t everything = ~std::size_t{0};

  unsigned flag(Side side) const { return flags[static_cast<int>(side)]; }
  void raise(Side side);

  std::size_t first_ = everything, last_ = 0;  ///< The marked elements, as offsets in the whole.
  Region whole_[2];
  std::size_t element_bytes_ = 0;
  std::size_t linear_size_ = 0;  ///< 0 unless the whole has no gaps and the same strides on both sides.
};

[[noreturn, gnu::cold]] void refuse_both_sides_modified(Label label, Side second);
/// Fails unless the extents agree and, with `one_allocation`, the elements are the same.
void check_dual_sides(const StridedArray& host, const StridedArray& device, bool one_allocation);

}  // namespace heddle::detail
