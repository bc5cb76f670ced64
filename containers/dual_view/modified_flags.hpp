// A DualView's handle to the record of which side is ahead.
#pragma once

#include <heddle/containers/dual_view/sync_state.hpp>
#include <heddle/core.hpp>

namespace heddle::detail {

namespace exposed {
/// Users index it as Kokkos' two counters: 0 is the host's and 1 the device's, and the greater is ahead.
class ModifiedFlags {
 public:
  static ModifiedFlags make() {
    ModifiedFlags flags;
    flags.state_ = SyncState::make(flags.owner_);
    return flags;
  }

  /// A DualView that has nothing to track gets its record only here.
  unsigned& operator()(int side) {
    if (side != 0 && side != 1) fail({"DualView::modified_flags has the indices 0 and 1, not ", side});
    if (!is_allocated()) *this = make();
    return data()[side];
  }
  unsigned* data() const { return is_allocated() ? state_->flags : nullptr; }
  bool is_allocated() const { return state_ != nullptr; }

  SyncState* operator->() const { return state_; }

 private:
  Allocation owner_;
  SyncState* state_ = nullptr;
};
}  // namespace exposed
using exposed::ModifiedFlags;

}  // namespace heddle::detail
