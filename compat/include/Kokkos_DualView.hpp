// DualView under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/dual_view.hpp>

#ifdef KOKKOS_ENABLE_DEPRECATED_CODE_4
#include <heddle/base/hide_macros.hpp>

// In Kokkos 4 a DualView always has three properties, which are void where they are left out. Libraries deduce
// template arguments from the exact type of its device View, so that type is padded in the same way.
template <class Data, class... Properties>
requires(sizeof...(Properties) < 3) struct heddle::detail::DeviceSide<Data, Properties...> {
  using type = typename DeviceSide<Data, Properties..., void>::type;
};

#include <heddle/base/restore_macros.hpp>
#endif
