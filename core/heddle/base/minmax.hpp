// min, max, minmax and clamp, with the standard library's rules for ties.
//
// Each has the signature of its namesake in std plus a constraint. So where a call sees both, the more constrained
// one here wins and the call is not ambiguous.
#pragma once

#include <initializer_list>

#include <heddle/base/macros.hpp>
#include <heddle/base/pair.hpp>

namespace heddle {
namespace detail {

template <class T>
concept HasLess = requires(const T& a) {
  a < a;
};

template <class Compare, class T>
concept Orders = requires(Compare less, const T& a) {
  less(a, a);
};

struct ByLess {
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION constexpr bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

}  // namespace detail

/// The lesser of two values, or `a` if they tie. Without `less`, it compares with `<`.
template <class T, detail::Orders<T> Compare>
HEDDLE_FUNCTION constexpr const T& min(const T& a, const T& b, Compare less) {
  return less(b, a) ? b : a;
}
/// The greater of two values, or `a` if they tie. Without `less`, it compares with `<`.
template <class T, detail::Orders<T> Compare>
HEDDLE_FUNCTION constexpr const T& max(const T& a, const T& b, Compare less) {
  return less(a, b) ? b : a;
}
/// References to the lesser and the greater of two values; `a` and `b` if they tie.
template <class T, detail::Orders<T> Compare>
HEDDLE_FUNCTION constexpr pair<const T&, const T&> minmax(const T& a, const T& b, Compare less) {
  if (less(b, a)) return {b, a};
  return {a, b};
}
/// `value`, limited to the range from `low` to `high`. `high` must not be below `low`.
template <class T, detail::Orders<T> Compare>
HEDDLE_FUNCTION constexpr const T& clamp(const T& value, const T& low, const T& high, Compare less) {
  return less(value, low) ? low : less(high, value) ? high : value;
}

/// The first of the least values in a list, which must not be empty.
template <class T, detail::Orders<T> Compare>
HEDDLE_FUNCTION constexpr T min(std::initializer_list<T> list, Compare less) {
  const T* least = list.begin();
  for (const T* p = least + 1; p != list.end(); ++p)
    if (less(*p, *least)) least = p;
  return *least;
}
/// The first of the greatest values in a list, which must not be empty.
template <class T, detail::Orders<T> Compare>
HEDDLE_FUNCTION constexpr T max(std::initializer_list<T> list, Compare less) {
  const T* greatest = list.begin();
  for (const T* p = greatest + 1; p != list.end(); ++p)
    if (less(*greatest, *p)) greatest = p;
  return *greatest;
}
/// The first of the least values and the last of the greatest in a list, which must not be empty.
template <class T, detail::Orders<T> Compare>
HEDDLE_FUNCTION constexpr pair<T, T> minmax(std::initializer_list<T> list, Compare less) {
  const T* least = list.begin();
  const T* greatest = least;
  for (const T* p = least + 1; p != list.end(); ++p) {
    if (less(*p, *least)) least = p;
    if (!less(*p, *greatest)) greatest = p;
  }
  return {*least, *greatest};
}

template <detail::HasLess T>
HEDDLE_FORCEINLINE_FUNCTION constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}
template <detail::HasLess T>
HEDDLE_FORCEINLINE_FUNCTION constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}
template <detail::HasLess T>
HEDDLE_FUNCTION constexpr pair<const T&, const T&> minmax(const T& a, const T& b) {
  return heddle::minmax(a, b, detail::ByLess());
}
template <detail::HasLess T>
HEDDLE_FUNCTION constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return heddle::clamp(value, low, high, detail::ByLess());
}
template <detail::HasLess T>
HEDDLE_FUNCTION constexpr T min(std::initializer_list<T> list) {
  return heddle::min(list, detail::ByLess());
}
template <detail::HasLess T>
HEDDLE_FUNCTION constexpr T max(std::initializer_list<T> list) {
  return heddle::max(list, detail::ByLess());
}
template <detail::HasLess T>
HEDDLE_FUNCTION constexpr pair<T, T> minmax(std::initializer_list<T> list) {
  return heddle::minmax(list, detail::ByLess());
}

}  // namespace heddle
