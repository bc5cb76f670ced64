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

  HEDDLE_FUNCTION void operator()(Index i, value_type& best) const { consider(best, first[i], i); }
  HEDDLE_FUNCTION void consider(value_type& best, const T& value, Index i) const {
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

/// The first of the least and the last of the greatest, in one pass.
template <class It, class Compare>
struct BothExtremes {
  using Least = Extreme<false, false, It, Compare>;
  using Greatest = Extreme<true, true, It, Compare>;
  struct value_type {
    typename Least::value_type least;
    typename Greatest::value_type greatest;
  };
  Least least;
  Greatest greatest;

  HEDDLE_FUNCTION void operator()(Index i, value_type& both) const {
    const ValueOf<It>& value = least.first[i];
    least.consider(both.least, value, i);
    greatest.consider(both.greatest, value, i);
  }
  HEDDLE_FUNCTION void init(value_type& both) const {
    least.init(both.least);
    greatest.init(both.greatest);
  }
  HEDDLE_FUNCTION void join(value_type& both, const value_type& other) const {
    least.join(both.least, other.least);
    greatest.join(both.greatest, other.greatest);
  }
};

template <bool Greatest, class On, class It, class Compare>
HEDDLE_FUNCTION It extreme(const On& on, Subrange<It> in, const Compare& less) {
  using Kernel = Extreme<Greatest, false, It, Compare>;
  typename Kernel::value_type best;
  on.reduce(0, in.size, Kernel{in.first, less}, best);
  return in.first + heddle::max<Index>(best.index, 0);
}

template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION It min_element(const On& on, Subrange<It> in, const Compare& less = {}) {
  return standard::extreme<false>(on, in, less);
}
template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION It max_element(const On& on, Subrange<It> in, const Compare& less = {}) {
  return standard::extreme<true>(on, in, less);
}
template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION pair<It, It> minmax_element(const On& on, Subrange<It> in, const Compare& less = {}) {
  using Kernel = BothExtremes<It, Compare>;
  typename Kernel::value_type both;
  on.reduce(0, in.size, Kernel{{in.first, less}, {in.first, less}}, both);
  return {in.first + heddle::max<Index>(both.least.index, 0), in.first + heddle::max<Index>(both.greatest.index, 0)};
}

}  // namespace detail::standard

namespace Experimental {

// clang-format off
/// `min_element(on, in [, less])` returns an iterator to the first least element, or the end if there is none.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto min_element(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(min_element, 1, 1); }
/// `max_element(on, in [, less])` returns an iterator to the first greatest element, or the end if there is none.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto max_element(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(max_element, 1, 1); }
/// `minmax_element(on, in [, less])` returns the pair of iterators to the first least and the last greatest element.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto minmax_element(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(minmax_element, 1, 1);
}
// clang-format on

}  // namespace Experimental
}  // namespace heddle
