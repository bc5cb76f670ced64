// The members of std::numeric_limits as separate constants, which device code can read.
//
// They stay in Experimental: under `using namespace heddle`, names such as `epsilon` and `infinity` would clash with
// a program's own globals.
#pragma once

#include <heddle/base/limits.hpp>

namespace heddle::Experimental {

// A trait has no `value` for a type outside its category, so programs can test for one.
#define HEDDLE_DETAIL_VALUE(limit) static constexpr auto value = detail::LimitsOf<T>::limit
// clang-format off
template <class T> struct infinity {};
template <detail::RealNumber T> struct infinity<T> { HEDDLE_DETAIL_VALUE(infinity()); };
template <class T> inline constexpr auto infinity_v = infinity<T>::value;

template <class T> struct epsilon {};
template <detail::RealNumber T> struct epsilon<T> { HEDDLE_DETAIL_VALUE(epsilon()); };
template <class T> inline constexpr auto epsilon_v = epsilon<T>::value;

template <class T> struct round_error {};
template <detail::RealNumber T> struct round_error<T> { HEDDLE_DETAIL_VALUE(round_error()); };
template <class T> inline constexpr auto round_error_v = round_error<T>::value;

template <class T> struct denorm_min {};
template <detail::RealNumber T> struct denorm_min<T> { HEDDLE_DETAIL_VALUE(denorm_min()); };
template <class T> inline constexpr auto denorm_min_v = denorm_min<T>::value;

template <class T> struct quiet_NaN {};
template <detail::RealNumber T> struct quiet_NaN<T> { HEDDLE_DETAIL_VALUE(quiet_NaN()); };
template <class T> inline constexpr auto quiet_NaN_v = quiet_NaN<T>::value;

template <class T> struct signaling_NaN {};
template <detail::RealNumber T> struct signaling_NaN<T> { HEDDLE_DETAIL_VALUE(signaling_NaN()); };
template <class T> inline constexpr auto signaling_NaN_v = signaling_NaN<T>::value;

template <class T> struct norm_min {};
template <detail::RealNumber T> struct norm_min<T> { HEDDLE_DETAIL_VALUE(min()); };
template <class T> inline constexpr auto norm_min_v = norm_min<T>::value;

template <class T> struct finite_min {};
template <detail::HasLimits T> struct finite_min<T> { HEDDLE_DETAIL_VALUE(lowest()); };
template <class T> inline constexpr auto finite_min_v = finite_min<T>::value;

template <class T> struct finite_max {};
template <detail::HasLimits T> struct finite_max<T> { HEDDLE_DETAIL_VALUE(max()); };
template <class T> inline constexpr auto finite_max_v = finite_max<T>::value;

template <class T> struct digits {};
template <detail::HasLimits T> struct digits<T> { HEDDLE_DETAIL_VALUE(digits); };
template <class T> inline constexpr auto digits_v = digits<T>::value;

template <class T> struct digits10 {};
template <detail::HasLimits T> struct digits10<T> { HEDDLE_DETAIL_VALUE(digits10); };
template <class T> inline constexpr auto digits10_v = digits10<T>::value;

template <class T> struct radix {};
template <detail::HasLimits T> struct radix<T> { HEDDLE_DETAIL_VALUE(radix); };
template <class T> inline constexpr auto radix_v = radix<T>::value;

template <class T> struct max_digits10 {};
template <detail::RealNumber T> struct max_digits10<T> { HEDDLE_DETAIL_VALUE(max_digits10); };
template <class T> inline constexpr auto max_digits10_v = max_digits10<T>::value;

template <class T> struct min_exponent {};
template <detail::RealNumber T> struct min_exponent<T> { HEDDLE_DETAIL_VALUE(min_exponent); };
template <class T> inline constexpr auto min_exponent_v = min_exponent<T>::value;

template <class T> struct min_exponent10 {};
template <detail::RealNumber T> struct min_exponent10<T> { HEDDLE_DETAIL_VALUE(min_exponent10); };
template <class T> inline constexpr auto min_exponent10_v = min_exponent10<T>::value;

template <class T> struct max_exponent {};
template <detail::RealNumber T> struct max_exponent<T> { HEDDLE_DETAIL_VALUE(max_exponent); };
template <class T> inline constexpr auto max_exponent_v = max_exponent<T>::value;

template <class T> struct max_exponent10 {};
template <detail::RealNumber T> struct max_exponent10<T> { HEDDLE_DETAIL_VALUE(max_exponent10); };
template <class T> inline constexpr auto max_exponent10_v = max_exponent10<T>::value;
// clang-format on
#undef HEDDLE_DETAIL_VALUE

}  // namespace heddle::Experimental
