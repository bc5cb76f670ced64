#include <heddle/containers/dual_view/sync_state.hpp>

#include <algorithm>
#include <new>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/containers/dual_view/marks.hpp>
#include <heddle/memory/host_space.hpp>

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

SyncState* SyncState::make(Allocation& owner) {
  Memory memory{};
  owner = Allocation(HostSpace::resource(), "DualView::modified_flags", sizeof(SyncState), alignof(SyncState), memory);
  auto* const state = ::new (memory.data) SyncState;
  owner.destroy_with([](Label, void* data, std::size_t) { static_cast<SyncState*>(data)->~SyncState(); }, 1);
  return state;
}

SyncState::~SyncState() { delete marks_; }

void SyncState::raise(Side side) {
  flags[static_cast<int>(side)] = std::max({flags[0], flags[1], 1U});
  presumed_ = false;
}

void SyncState::forget_parts() {
  flags_of_parts_[0] = flags_of_parts_[1] = 0;
  if (marks_ != nullptr) marks_->clear();
}

void SyncState::mark(Side side) {
  raise(side);
  forget_parts();
}

void SyncState::mark_part(Side side, const StridedArray& host, const StridedArray& device) {
  if (!is_ahead(side))
    forget_parts();
  else if (!is_partly_marked())
    return mark(side);
  if (marks_ == nullptr || !marks_->add({host, device})) return mark(side);
  raise(side);
  std::ranges::copy(flags, flags_of_parts_);
}

void SyncState::clear(Side side) {
  const bool other_stays_ahead = is_ahead(opposite(side));
  flags[static_cast<int>(side)] = 0;
  if (other_stays_ahead) return;
  flags[static_cast<int>(opposite(side))] = 0;
  presumed_ = false;
  forget_parts();
}

void SyncState::presume_device() {
  mark(Side::device);
  presumed_ = true;
}

void SyncState::set_whole(const StridedArray& host, const StridedArray& device, CopyListed copy_listed) {
  if (marks_ != nullptr && marks_->is_whole({host, device})) return;
  // The program has given the DualView other Views.
  forget_parts();
  delete std::exchange(marks_, new Marks({host, device}, copy_listed));
}

void SyncState::copy_marked(Side to, const StridedArray& host, const StridedArray& device, bool is_part,
                            FunctionRef<const Region&, const Region&> copy) {
  const auto copy_box = [&](const Marks::Box& box) { copy(region_of(box.host), region_of(box.device)); };
  if (marks_ == nullptr || (!is_part && !marks_->is_whole({host, device})))
    copy_box({host, device});
  else if (is_partly_marked())
    marks_->copy(to, copy_box);
  else
    copy_box(marks_->whole());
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
