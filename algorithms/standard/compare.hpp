// Algorithms that compare one sequence with another, or with a run of one value.
#pragma once

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

template <class On, class A, class B, class Same = Equal>
HEDDLE_FUNCTION pair<A, B> mismatch(const On& on, Subrange<A> a, Subrange<B> b, const Same& same = {}) {
  const Index found =
      standard::first_true(on, heddle::min(a.size, b.size), standard::mapped(Not<Same>{same}, a.first, b.first));
  return {a.first + found, b.first + found};
}

template <class On, class A, class B, class Same = Equal>
HEDDLE_FUNCTION bool equal(const On& on, Subrange<A> a, Subrange<B> b, const Same& same = {}) {
  return (b.size == a.size || b.size == b.unknown) && standard::mismatch(on, a, b, same).first == a.last();
}

template <class Compare>
struct EitherLess {
  Compare less;
  template <class A, class B>
  HEDDLE_FUNCTION bool operator()(const A& a, const B& b) const {
    return less(a, b) || less(b, a);
  }
};

template <class On, class A, class B, class Compare = Less>
HEDDLE_FUNCTION bool lexicographical_compare(const On& on, Subrange<A> a, Subrange<B> b, const Compare& less = {}) {
  const Index shared = heddle::min(a.size, b.size);
  const Index found = standard::first_true(on, shared, standard::mapped(EitherLess<Compare>{less}, a.first, b.first));
  if (found == shared) return a.size < b.size;
  // In a kernel, since the caller may be unable to access the two elements.
  return standard::count_true(on, 1, standard::mapped(less, a.first + found, b.first + found)) == 1;
}

/// Whether the pattern starts at each place in the text.
template <class Text, class Pattern, class Same>
struct Occurrences {
  Text text;
  Pattern pattern;
  Index length;
  Same same;

  HEDDLE_FUNCTION bool operator[](Index i) const {
    Index matched = 0;
    while (matched < length && same(text[i + matched], pattern[matched])) ++matched;
    return matched == length;
  }
};

/// The first place where the tests find something of that length, or else the end.
template <class On, class It, class Tests>
HEDDLE_FUNCTION It first_fit(const On& on, Subrange<It> in, Index length, const Tests& tests) {
  if (length > in.size) return in.last();
  const Index places = in.size - length + 1, found = standard::first_true(on, places, tests);
  return found == places ? in.last() : in.first + found;
}

template <class On, class It, class P, class Same = Equal>
HEDDLE_FUNCTION It search(const On& on, Subrange<It> in, Subrange<P> pattern, const Same& same = {}) {
  return standard::first_fit(on, in, pattern.size,
                             Occurrences<It, P, Same>{in.first, pattern.first, pattern.size, same});
}

template <class On, class It, class P, class Same = Equal>
HEDDLE_FUNCTION It find_end(const On& on, Subrange<It> in, Subrange<P> pattern, const Same& same = {}) {
  if (pattern.size > in.size) return in.last();
  const Occurrences<It, P, Same> tests{in.first, pattern.first, pattern.size, same};
  const Index places = in.size - pattern.size + 1,
              found = standard::first_true(on, places, standard::reversed(tests, places));
  return found == places ? in.last() : in.first + (places - 1 - found);
}

/// Tries only the start of each run, so that the work is linear whatever the length.
template <class It, class T, class Same>
struct LongRuns {
  Occurrences<It, Constant<T>, Same> runs;
  HEDDLE_FUNCTION bool operator[](Index i) const {
    return (i == 0 || !runs.same(runs.text[i - 1], runs.pattern.value)) && runs[i];
  }
};

template <class On, class It, class T, class Same = Equal>
HEDDLE_FUNCTION It search_n(const On& on, Subrange<It> in, Number count, const T& value, const Same& same = {}) {
  if (count.negative() || count.as() == 0) return in.first;
  if (!count.fits<Index>()) return in.last();
  return standard::first_fit(on, in, count.as<Index>(),
                             LongRuns<It, T, Same>{{in.first, {value}, count.as<Index>(), same}});
}

template <class It, class Same>
struct IsOneOf {
  It choices;
  Index count;
  Same same;

  template <class T>
  HEDDLE_FUNCTION bool operator()(const T& element) const {
    Index i = 0;
    while (i < count && !same(element, choices[i])) ++i;
    return i < count;
  }
};

template <class On, class It, class P, class Same = Equal>
HEDDLE_FUNCTION It find_first_of(const On& on, Subrange<It> in, Subrange<P> choices, const Same& same = {}) {
  return in.first + standard::first_true(
                        on, in.size, standard::mapped(IsOneOf<P, Same>{choices.first, choices.size, same}, in.first));
}

}  // namespace detail::standard

namespace Experimental {

// clang-format off
/// `mismatch(on, a, b [, same])` returns the pair of iterators to the first elements that differ.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto mismatch(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(mismatch, 2, 2); }
/// `equal(on, a, b [, same])` tells whether the sequences have the same length and equal elements.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto equal(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(equal, 2, 2); }
/// `lexicographical_compare(on, a, b [, less])` tells whether `a` comes before `b` in dictionary order.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto lexicographical_compare(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(lexicographical_compare, 2, 2);
}
/// `search(on, in, pattern [, same])` returns the start of the pattern's first occurrence, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto search(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(search, 2, 2); }
/// `find_end(on, in, pattern [, same])` returns the start of the pattern's last occurrence, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto find_end(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(find_end, 2, 2); }
/// `search_n(on, in, count, value [, same])` returns the start of the first run of `count` such values, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto search_n(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(search_n, 1, 1); }
/// `find_first_of(on, in, choices [, same])` returns the first element that is among `choices`, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto find_first_of(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(find_first_of, 2, 2); }
// clang-format on

}  // namespace Experimental
}  // namespace heddle
