// Shows a copy to tools.
#pragma once

#include <heddle/space/copy_plan.hpp>

namespace heddle::detail {

/// The copy lasts for this object's scope. If it is `fenced`, it first waits for all earlier work.
class CopyEvent {
 public:
  CopyEvent(const char* to_space, const StridedArray& to, const char* from_space, const StridedArray& from,
            bool fenced);
  /// For a fill.
  CopyEvent(const char* to_space, const StridedArray& to, const void* value, bool fenced);
  CopyEvent(const CopyEvent&) = delete;
  CopyEvent& operator=(const CopyEvent&) = delete;
  ~CopyEvent();

  /// The label of the fence that completes a `fenced` copy.
  static constexpr const char* after = "Kokkos::deep_copy: after the copy";

 private:
  static constexpr const char* before = "Kokkos::deep_copy: before the copy";

  struct Shown;
  Shown* shown_ = nullptr;
};

}  // namespace heddle::detail
