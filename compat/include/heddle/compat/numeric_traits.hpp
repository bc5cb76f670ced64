// The numeric traits outside Experimental, where Kokkos 5.2 has them.
#pragma once

#include <KokkosCore_config.h>

#include <heddle/base/numeric_traits.hpp>

namespace heddle {

#define HEDDLE_DETAIL_TRAIT(name) using Experimental::name, Experimental::name##_v
HEDDLE_DETAIL_TRAIT(round_error);
HEDDLE_DETAIL_TRAIT(denorm_min);
HEDDLE_DETAIL_TRAIT(quiet_NaN);
HEDDLE_DETAIL_TRAIT(signaling_NaN);
HEDDLE_DETAIL_TRAIT(norm_min);
HEDDLE_DETAIL_TRAIT(finite_min);
HEDDLE_DETAIL_TRAIT(finite_max);
HEDDLE_DETAIL_TRAIT(digits10);
HEDDLE_DETAIL_TRAIT(max_digits10);
HEDDLE_DETAIL_TRAIT(min_exponent);
HEDDLE_DETAIL_TRAIT(min_exponent10);
HEDDLE_DETAIL_TRAIT(max_exponent);
HEDDLE_DETAIL_TRAIT(max_exponent10);
#undef HEDDLE_DETAIL_TRAIT

using Experimental::digits_v, Experimental::epsilon_v, Experimental::infinity_v, Experimental::radix_v;
// Programs for Kokkos 4 have globals with these names, which `using namespace Kokkos` would make ambiguous.
#if KOKKOS_VERSION >= 50200
using Experimental::digits, Experimental::epsilon, Experimental::infinity, Experimental::radix;
#endif

}  // namespace heddle
