#include <heddle/containers/dual_view/sync_state.hpp>

#include <algorithm>

#include <heddle/base/error.hpp>

namespace heddle::detail {
namespace {

bool same_strides(const StridedArray& a, const StridedArray& b) {
  for (std::size_t r = 0; r != a.rank; ++r) {
    if (a.extent[r] > 1 && a.stride[r] != b.stride[r]) return false;
  }
  return true;
}

}  // namespace

SyncState::Region SyncState::region_of(const StridedArray& array) {
  Region region{const_cast<void*>(array.data), LayoutStride()};
  for (std::size_t r = 0; r != max_rank; ++r) {
    region.layout.dimension[r] = r < array.rank ? array.extent[r] : 1;
    region.layout.stride[r] = r < array.rank ? array.stride[r] : 1;
  }
  return region;
}

void SyncState::raise(Side side) { flags[static_cast<int>(side)] = std::max({flags[0], flags[1], 1U}); }

void SyncState::mark(Side side) {
  raise(side);
  first_ = 0;
  last_ = everything;
}

void SyncState::mark_part(Side side, const void* host_data, std::size_t span) {
  if (linear_size_ == 0) return mark(side);
  raise(side);
  if (span == 0) return;
  const auto bytes = static_cast<const char*>(host_data) - static_cast<const char*>(whole_[0].data);
  const std::size_t offset = static_cast<std::size_t>(bytes) / element_bytes_;
  first_ = std::min(first_, offset);
  last_ = std::max(last_, offset + span);
}

void SyncState::clear(Side side) {
  const bool other_stays_ahead = is_ahead(opposite(side));
  flags[static_cast<int>(side)] = 0;
  if (other_stays_ahead) return;
  flags[static_cast<int>(opposite(side))] = 0;
  first_ = everything;
  last_ = 0;
}

void SyncState::set_whole(const StridedArray& host, const StridedArray& device) {
  whole_[0] = region_of(host);
  whole_[1] = region_of(device);
  element_bytes_ = host.element_bytes;
  std::size_t size = 1, span = 1;
  for (std::size_t r = 0; r != host.rank; ++r) {
    size *= host.extent[r];
    span += (host.extent[r] - 1) * host.stride[r];
  }
  // Gaps may be someone else's elements, which a linear copy would overwrite.
  linear_size_ = size == span && same_strides(host, device) ? size : 0;
}

SyncState::Region SyncState::marked(Side side) const {
  const Region& whole = whole_[static_cast<int>(side)];
  if (linear_size_ == 0) return whole;
  const std::size_t last = std::min(last_, linear_size_), first = std::min(first_, last);
  return region_of(
      {{}, static_cast<char*>(whole.data) + first * element_bytes_, element_bytes_, 1, {last - first}, {1}});
}

void refuse_both_sides_modified(Label label, Side second) {
  const bool host = second == Side::host;
  fail({"DualView ", label, " is modified on both sides: call ", host ? "sync_host" : "sync_device", " before ",
        host ? "modify_host" : "modify_device", ", or clear_sync_state to drop the earlier change"});
}

void check_dual_sides(const StridedArray& host, const StridedArray& device, bool one_allocation) {
  if (!std::equal(host.extent, host.extent + host.rank, device.extent)) {
    fail({"DualView of ", device.label, " (", Shape{device.extent, device.rank}, ") and ", host.label, " (",
          Shape{host.extent, host.rank}, "): the extents differ"});
  }
  const bool empty = std::count(host.extent, host.extent + host.rank, std::size_t{0}) != 0;
  if (one_allocation && !empty && (host.data != device.data || !same_strides(host, device))) {
    fail({"DualView of ", device.label, " and ", host.label,
          ": the host can use this memory, so both must be the same View; use create_mirror_view"});
  }
}

}  // namespace heddle::detail
