// The least and the greatest element.
#pragma once

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

template <class T>
struct Placed {
  T value;
  Index index;
};

template <class It>
struct WithPlaces {
  It first;
  HEDDLE_FUNCTION Placed<ValueOf<It>> operator[](Index i) const { return {first[i], i}; }
};

/// Picks one of two elements, whichever order they come in. Of equals it takes the first, or else the last.
template <class Compare, bool Greatest, bool Last>
struct Pick {
  Compare less;

  template <class T>
  HEDDLE_FUNCTION Placed<T> operator()(const Placed<T>& a, const Placed<T>& b) const {
    if ((a.index < b.index) != Last) return beats(b.value, a.value) ? b : a;
    return beats(a.value, b.value) ? a : b;
  }
  template <class T>
  HEDDLE_FUNCTION bool beats(const T& a, const T& b) const {
    return Greatest ? less(b, a) : less(a, b);
  }
};

template <bool Greatest, bool Last, class On, class It, class Compare>
HEDDLE_FUNCTION It extreme(const On& on, Span<It> in, const Compare& less) {
  if (in.size == 0) return in.first;
  const Pick<Compare, Greatest, Last> pick{less};
  return in.first + fold<Placed<ValueOf<It>>>(on, in.size, WithPlaces<It>{in.first}, pick, None()).index;
}

template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION It min_element(const On& on, Span<It> in, const Compare& less = {}) {
  return extreme<false, false>(on, in, less);
}
template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION It max_element(const On& on, Span<It> in, const Compare& less = {}) {
  return extreme<true, false>(on, in, less);
}
/// The first of the least, and the last of the greatest.
template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION pair<It, It> minmax_element(const On& on, Span<It> in, const Compare& less = {}) {
  const It least = extreme<false, false>(on, in, less);
  return {least, extreme<true, true>(on, in, less)};
}

}  // namespace detail::standard

HEDDLE_DETAIL_ALGORITHM(min_element, 1, 1)
HEDDLE_DETAIL_ALGORITHM(max_element, 1, 1)
HEDDLE_DETAIL_ALGORITHM(minmax_element, 1, 1)

}  // namespace heddle
