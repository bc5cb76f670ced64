// DynamicView under Kokkos' name.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <heddle/containers/dynamic_view.hpp>

namespace heddle {

/// Sorts a DynamicView by way of a contiguous copy. The further arguments are those of `sort` for a View.
template <detail::ExecutionSpace Space, detail::IsDynamicView Keys, class... Arguments>
void sort(const Space& space, const Keys& keys, Arguments... arguments) {
  const auto block = detail::block_for(keys, keys.size());
  heddle::deep_copy(block, keys);
  sort(space, block, arguments...);  // By ADL, so that Kokkos_Sort.hpp may come later.
  heddle::deep_copy(keys, block);
}
template <detail::IsDynamicView Keys, class... Arguments>
void sort(const Keys& keys, Arguments... arguments) {
  heddle::sort(typename Keys::execution_space(), keys, arguments...);
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
