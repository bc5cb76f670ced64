// The members of std::numeric_limits as separate constants, which device code can read.
//
// They stay in Experimental: under `using namespace heddle`, names such as `epsilon` and `infinity` would clash with
// a program's own globals.
#pragma once

#include <limits>
#include <type_traits>

namespace heddle::Experimental {

// A trait has no `value` for a type outside its category, so programs can test for one.
#define HEDDLE_DETAIL_TRAIT(name, category, member)                                                                    \
  template <class T>                                                                                                   \
  struct name {};                                                                                                      \
  template <class T>                                                                                                   \
  requires std::is_##category##_v<T> struct name<T> { static constexpr auto value = std::numeric_limits<T>::member; }; \
  template <class T>                                                                                                   \
  inline constexpr auto name##_v = name<T>::value

HEDDLE_DETAIL_TRAIT(infinity, floating_point, infinity());
HEDDLE_DETAIL_TRAIT(epsilon, floating_point, epsilon());
HEDDLE_DETAIL_TRAIT(round_error, floating_point, round_error());
HEDDLE_DETAIL_TRAIT(denorm_min, floating_point, denorm_min());
HEDDLE_DETAIL_TRAIT(quiet_NaN, floating_point, quiet_NaN());
HEDDLE_DETAIL_TRAIT(signaling_NaN, floating_point, signaling_NaN());
HEDDLE_DETAIL_TRAIT(norm_min, floating_point, min());
HEDDLE_DETAIL_TRAIT(finite_min, arithmetic, lowest());
HEDDLE_DETAIL_TRAIT(finite_max, arithmetic, max());
HEDDLE_DETAIL_TRAIT(digits, arithmetic, digits);
HEDDLE_DETAIL_TRAIT(digits10, arithmetic, digits10);
HEDDLE_DETAIL_TRAIT(radix, arithmetic, radix);
HEDDLE_DETAIL_TRAIT(max_digits10, floating_point, max_digits10);
HEDDLE_DETAIL_TRAIT(min_exponent, floating_point, min_exponent);
HEDDLE_DETAIL_TRAIT(min_exponent10, floating_point, min_exponent10);
HEDDLE_DETAIL_TRAIT(max_exponent, floating_point, max_exponent);
HEDDLE_DETAIL_TRAIT(max_exponent10, floating_point, max_exponent10);

#undef HEDDLE_DETAIL_TRAIT

}  // namespace heddle::Experimental
