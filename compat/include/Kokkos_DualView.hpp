// DualView under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/dual_view.hpp>

#ifdef KOKKOS_ENABLE_DEPRECATED_CODE_4
#include <heddle/base/hide_macros.hpp>

// There a DualView has three properties, void where they are left out. Libraries deduce from a side's exact type.
template <class Data, class... Properties>
requires(sizeof...(Properties) < 3) struct heddle::detail::DeviceSide<Data, Properties...> {
  using type = typename DeviceSide<Data, Properties..., void>::type;
};

#include <heddle/base/restore_macros.hpp>
#endif
