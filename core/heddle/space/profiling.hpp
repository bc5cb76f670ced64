// Named regions for profilers. The library has no tool interface, so nothing observes them.
#pragma once

#include <heddle/base/label.hpp>

namespace heddle::Profiling {

inline bool profileLibraryLoaded() { return false; }
inline void pushRegion(detail::Label /*name*/) {}
inline void popRegion() {}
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
