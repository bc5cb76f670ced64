// The elements of a DualView that were marked through subviews. Only the compiled library includes this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/containers/dual_view/sync_state.hpp>

namespace heddle::detail {

/// A short list of subviews, which overflows into one bit for each element.
class Marks {
 public:
  /// The same elements on the two sides.
  struct Box {
    StridedArray host, device;
  };

  Marks(const Box& whole, CopyListed copy_listed);

  const Box& whole() const { return whole_; }
  /// Whether `box` covers the same elements as whole().
  bool is_whole(const Box& box) const;

  /// Marks a subview. False if it is not inside whole().
  bool add(const Box& box);
  void clear();
  /// Copies each listed subview with `copy_box`. After an overflow it waits for all work, and copies by itself.
  void copy(Side to, FunctionRef<const Box&> copy_box);

 private:
  static constexpr std::size_t most_listed = 32;
  static constexpr std::size_t most_packed = std::size_t{1} << 18;  ///< Elements that cross together.

  std::size_t offset_of(const Box& box) const;
  void spill();
  void set_run(std::size_t first, std::size_t count);
  /// Calls visit(host, device) with the offsets of each element whose bit is set.
  template <class Visit>
  void for_each_set(const Visit& visit) const;

  Box whole_;
  std::size_t span_;  ///< Of the host's side.
  CopyListed copy_listed_;
  std::vector<Box> listed_;
  std::vector<std::uint64_t> bits_;  ///< By offset on the host. Empty until the list overflows.
};

}  // namespace heddle::detail
