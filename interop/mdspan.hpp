// mdspan and submdspan for any compiler and for kernels, the conversions between Views and mdspans, and what Views
// need to take layouts and accessors that follow mdspan's protocols.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/core.hpp>
#include <heddle/interop/mdspan/conversions.hpp>
#include <heddle/interop/mdspan/mdspan.hpp>
#include <heddle/interop/outside/copy.hpp>
#include <heddle/interop/outside/slice.hpp>

template <class... Properties>
inline constexpr bool heddle::detail::takes_outside<heddle::detail::ViewProperties<Properties...>> = true;

#include <heddle/base/restore_macros.hpp>
