// The enabled back ends. Only the compiled library includes this.
#pragma once

#include <array>

#include <heddle/base/forward.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail {

template <class... Spaces>
std::array<const Lifecycle*, sizeof...(Spaces)> lifecycles_of() {
  return {&lifecycle_of(static_cast<const Spaces*>(nullptr))...};
}

/// The default one comes first.
inline auto backends() { return lifecycles_of<HEDDLE_DETAIL_EXECUTION_SPACES>(); }

inline void fence_backends() {
  for (const Lifecycle* backend : backends()) backend->fence_all_instances();
}

}  // namespace heddle::detail
