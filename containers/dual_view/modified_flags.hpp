// A DualView's handle to the record of which side is ahead.
#pragma once

#include <heddle/containers/dual_view/sync_state.hpp>
#include <heddle/core.hpp>

namespace heddle::detail {

/// Users index it as Kokkos' two counters: 0 is the host's and 1 the device's, and the greater is ahead.
template <class Memory = HostSpace>  // A template, so that only a DualView's users compile it.
class ModifiedFlags {
 public:
  static ModifiedFlags make() {
    ModifiedFlags flags;
    flags.state_ = View<SyncState, Memory>(view_alloc("DualView::modified_flags", SequentialHostInit));
    return flags;
  }

  /// A DualView that has nothing to track gets its record only here.
  unsigned& operator()(int side) {
    if (side != 0 && side != 1) fail({"DualView::modified_flags has the indices 0 and 1, not ", side});
    if (!is_allocated()) *this = make();
    return data()[side];
  }
  unsigned* data() const { return is_allocated() ? state_.data()->flags : nullptr; }
  bool is_allocated() const { return state_.is_allocated(); }

  SyncState* operator->() const { return state_.data(); }

 private:
  View<SyncState, Memory> state_;
};

}  // namespace heddle::detail
