// The members of `std::numeric_limits` as separate constants, which device code can read.
//
// They stay in Experimental: under `using namespace heddle`, names such as `epsilon` and `infinity` would clash with
// a program's own globals. A trait has no `value` for a type that it does not apply to, so programs can test for one.
#pragma once

#include <heddle/base/limits.hpp>

namespace heddle::Experimental {

#define HEDDLE_DETAIL_VALUE(limit) static constexpr auto value = detail::LimitsOf<T>::limit
// clang-format off
/// Positive infinity of a floating-point type.
template <class T> struct infinity {};
template <detail::RealNumber T> struct infinity<T> { HEDDLE_DETAIL_VALUE(infinity()); };
template <class T> inline constexpr auto infinity_v = infinity<T>::value;

/// The difference between 1 and the next larger value of a floating-point type.
template <class T> struct epsilon {};
template <detail::RealNumber T> struct epsilon<T> { HEDDLE_DETAIL_VALUE(epsilon()); };
template <class T> inline constexpr auto epsilon_v = epsilon<T>::value;

/// The largest rounding error, in units in the last place, of a floating-point type.
template <class T> struct round_error {};
template <detail::RealNumber T> struct round_error<T> { HEDDLE_DETAIL_VALUE(round_error()); };
template <class T> inline constexpr auto round_error_v = round_error<T>::value;

/// The smallest positive subnormal value of a floating-point type.
template <class T> struct denorm_min {};
template <detail::RealNumber T> struct denorm_min<T> { HEDDLE_DETAIL_VALUE(denorm_min()); };
template <class T> inline constexpr auto denorm_min_v = denorm_min<T>::value;

/// A quiet NaN of a floating-point type.
template <class T> struct quiet_NaN {};
template <detail::RealNumber T> struct quiet_NaN<T> { HEDDLE_DETAIL_VALUE(quiet_NaN()); };
template <class T> inline constexpr auto quiet_NaN_v = quiet_NaN<T>::value;

/// A signalling NaN of a floating-point type.
template <class T> struct signaling_NaN {};
template <detail::RealNumber T> struct signaling_NaN<T> { HEDDLE_DETAIL_VALUE(signaling_NaN()); };
template <class T> inline constexpr auto signaling_NaN_v = signaling_NaN<T>::value;

/// The smallest positive normal value of a floating-point type.
template <class T> struct norm_min {};
template <detail::RealNumber T> struct norm_min<T> { HEDDLE_DETAIL_VALUE(min()); };
template <class T> inline constexpr auto norm_min_v = norm_min<T>::value;

/// The lowest finite value of an integer or floating-point type.
template <class T> struct finite_min {};
template <detail::HasLimits T> struct finite_min<T> { HEDDLE_DETAIL_VALUE(lowest()); };
template <class T> inline constexpr auto finite_min_v = finite_min<T>::value;

/// The highest finite value of an integer or floating-point type.
template <class T> struct finite_max {};
template <detail::HasLimits T> struct finite_max<T> { HEDDLE_DETAIL_VALUE(max()); };
template <class T> inline constexpr auto finite_max_v = finite_max<T>::value;

/// The digits, in base `radix` and without the sign, of an integer or floating-point type.
template <class T> struct digits {};
template <detail::HasLimits T> struct digits<T> { HEDDLE_DETAIL_VALUE(digits); };
template <class T> inline constexpr auto digits_v = digits<T>::value;

/// The decimal digits that always survive a round trip through an integer or floating-point type.
template <class T> struct digits10 {};
template <detail::HasLimits T> struct digits10<T> { HEDDLE_DETAIL_VALUE(digits10); };
template <class T> inline constexpr auto digits10_v = digits10<T>::value;

/// The base of the representation of an integer or floating-point type.
template <class T> struct radix {};
template <detail::HasLimits T> struct radix<T> { HEDDLE_DETAIL_VALUE(radix); };
template <class T> inline constexpr auto radix_v = radix<T>::value;

/// The decimal digits that tell apart all values of a floating-point type.
template <class T> struct max_digits10 {};
template <detail::RealNumber T> struct max_digits10<T> { HEDDLE_DETAIL_VALUE(max_digits10); };
template <class T> inline constexpr auto max_digits10_v = max_digits10<T>::value;

/// One more than the exponent of the smallest normal value of a floating-point type.
template <class T> struct min_exponent {};
template <detail::RealNumber T> struct min_exponent<T> { HEDDLE_DETAIL_VALUE(min_exponent); };
template <class T> inline constexpr auto min_exponent_v = min_exponent<T>::value;

/// The lowest power of 10 that is a normal value of a floating-point type.
template <class T> struct min_exponent10 {};
template <detail::RealNumber T> struct min_exponent10<T> { HEDDLE_DETAIL_VALUE(min_exponent10); };
template <class T> inline constexpr auto min_exponent10_v = min_exponent10<T>::value;

/// One more than the exponent of the largest finite value of a floating-point type.
template <class T> struct max_exponent {};
template <detail::RealNumber T> struct max_exponent<T> { HEDDLE_DETAIL_VALUE(max_exponent); };
template <class T> inline constexpr auto max_exponent_v = max_exponent<T>::value;

/// The highest power of 10 that is a finite value of a floating-point type.
template <class T> struct max_exponent10 {};
template <detail::RealNumber T> struct max_exponent10<T> { HEDDLE_DETAIL_VALUE(max_exponent10); };
template <class T> inline constexpr auto max_exponent10_v = max_exponent10<T>::value;
// clang-format on
#undef HEDDLE_DETAIL_VALUE

}  // namespace heddle::Experimental
