// The least and the greatest element.
#pragma once

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

/// Reduces to the least or greatest element. Of equals it keeps the first, or else the last.
template <bool Greatest, bool Last, class It, class Compare>
struct Extreme {
  using T = ValueOf<It>;
  struct value_type {
    T value = T();
    Index index = -1;
  };
  It first;
  Compare less;

  HEDDLE_FUNCTION void operator()(Index i, value_type& best) const {
    const T& value = first[i];
    // Most elements fail the first test, so the loop is one comparison and a branch that is seldom taken.
    if (__builtin_expect(best.index < 0 || !beats(best.value, value), 0)) join(best, {value, i});
  }
  HEDDLE_FUNCTION void init(value_type& best) const { best.index = -1; }
  HEDDLE_FUNCTION void join(value_type& best, const value_type& other) const {
    if (other.index < 0) return;
    const bool wins_ties = (other.index > best.index) == Last;
    if (best.index < 0 || (wins_ties ? !beats(best.value, other.value) : beats(other.value, best.value))) best = other;
  }
  HEDDLE_FUNCTION bool beats(const T& a, const T& b) const { return Greatest ? less(b, a) : less(a, b); }
};

template <bool Greatest, bool Last, class On, class It, class Compare>
HEDDLE_FUNCTION It extreme(const On& on, Span<It> in, const Compare& less) {
  using Kernel = Extreme<Greatest, Last, It, Compare>;
  typename Kernel::value_type best;
  on.reduce(0, in.size, Kernel{in.first, less}, best);
  return in.first + heddle::max<Index>(best.index, 0);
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
