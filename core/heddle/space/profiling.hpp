// Named regions for profilers. The library has no tool interface, so only a GPU's own profiler sees them.
#pragma once

#include <heddle/base/label.hpp>
#include <heddle/space/device.hpp>

namespace heddle::Profiling {

inline bool profileLibraryLoaded() { return false; }
inline void pushRegion(detail::Label name) {
  if (detail::device_hooks.push_region != nullptr) detail::device_hooks.push_region(name);
}
inline void popRegion() {
  if (detail::device_hooks.pop_region != nullptr) detail::device_hooks.pop_region();
}
inline void markEvent(detail::Label /*name*/) {}

/// A region that lasts for its scope.
class [[nodiscard]] ScopedRegion {
 public:
  explicit ScopedRegion(detail::Label name) { pushRegion(name); }
  ScopedRegion(const ScopedRegion&) = delete;
  ScopedRegion& operator=(const ScopedRegion&) = delete;
  ~ScopedRegion() { popRegion(); }
};

}  // namespace heddle::Profiling
