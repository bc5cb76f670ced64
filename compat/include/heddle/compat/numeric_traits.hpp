// The numeric traits outside Experimental, where Kokkos 5.2 has them.
#pragma once

#include <KokkosCore_config.h>

#include <heddle/base/numeric_traits.hpp>

namespace heddle {

using Experimental::round_error, Experimental::round_error_v, Experimental::denorm_min, Experimental::denorm_min_v,
    Experimental::quiet_NaN, Experimental::quiet_NaN_v, Experimental::signaling_NaN, Experimental::signaling_NaN_v,
    Experimental::norm_min, Experimental::norm_min_v, Experimental::finite_min, Experimental::finite_min_v,
    Experimental::finite_max, Experimental::finite_max_v, Experimental::digits10, Experimental::digits10_v,
    Experimental::max_digits10, Experimental::max_digits10_v, Experimental::min_exponent, Experimental::min_exponent_v,
    Experimental::min_exponent10, Experimental::min_exponent10_v, Experimental::max_exponent,
    Experimental::max_exponent_v, Experimental::max_exponent10, Experimental::max_exponent10_v;

using Experimental::digits_v, Experimental::epsilon_v, Experimental::infinity_v, Experimental::radix_v;
// Programs for Kokkos 4 have globals with these names, which `using namespace Kokkos` would make ambiguous.
#if KOKKOS_VERSION >= 50200
using Experimental::digits, Experimental::epsilon, Experimental::infinity, Experimental::radix;
#endif

}  // namespace heddle
