// Older and internal spellings of core names that Kokkos programs use.
#pragma once

#include <heddle/core.hpp>

namespace heddle {

namespace Experimental {
// Kokkos' host back ends have no 16-bit types either.
using half_t = float;
using bhalf_t = float;
}  // namespace Experimental

namespace Impl {
using detail::PerTeamValue;
using detail::PerThreadValue;
using heddle::ALL_t;
using WithoutInitializing_t = detail::AllocFlag<detail::no_initialization>;
using AllowPadding_t = detail::AllocFlag<detail::padding>;
template <class From, class To>
using MemorySpaceAccess = detail::MemoryAccess<From, To>;
}  // namespace Impl

}  // namespace heddle
