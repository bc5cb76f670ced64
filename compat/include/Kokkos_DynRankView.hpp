// DynRankView under Kokkos' name.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <heddle/containers/dyn_rank_view.hpp>

namespace heddle::Impl {

/// A View of rank `N` of the same elements. It is an error if the rank is not `N`.
template <unsigned N, class T, class... Properties>
HEDDLE_FUNCTION auto as_view_of_rank_n(const DynRankView<T, Properties...>& view) {
  return view.template impl_of_rank<N>();
}

}  // namespace heddle::Impl

#include <heddle/base/restore_macros.hpp>
