// Algorithms that test single elements, or neighbours.
#pragma once

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

template <class On, class It, class Predicate>
HEDDLE_FUNCTION It find_if(const On& on, Subrange<It> in, const Predicate& predicate) {
  return in.first + standard::first_true(on, in.size, standard::mapped(predicate, in.first));
}
template <class On, class It, class Predicate>
HEDDLE_FUNCTION It find_if_not(const On& on, Subrange<It> in, const Predicate& predicate) {
  return standard::find_if(on, in, Not<Predicate>{predicate});
}
template <class On, class It, class T>
HEDDLE_FUNCTION It find(const On& on, Subrange<It> in, const T& value) {
  return standard::find_if(on, in, Matches<T>{value});
}

template <class On, class It, class Predicate>
HEDDLE_FUNCTION bool any_of(const On& on, Subrange<It> in, const Predicate& predicate) {
  return standard::find_if(on, in, predicate) != in.last();
}
template <class On, class It, class Predicate>
HEDDLE_FUNCTION bool none_of(const On& on, Subrange<It> in, const Predicate& predicate) {
  return !standard::any_of(on, in, predicate);
}
template <class On, class It, class Predicate>
HEDDLE_FUNCTION bool all_of(const On& on, Subrange<It> in, const Predicate& predicate) {
  return !standard::any_of(on, in, Not<Predicate>{predicate});
}

template <class On, class It, class Predicate>
HEDDLE_FUNCTION Index count_if(const On& on, Subrange<It> in, const Predicate& predicate) {
  return standard::count_true(on, in.size, standard::mapped(predicate, in.first));
}
template <class On, class It, class T>
HEDDLE_FUNCTION Index count(const On& on, Subrange<It> in, const T& value) {
  return standard::count_if(on, in, Matches<T>{value});
}

template <class On, class It, class Predicate>
HEDDLE_FUNCTION It partition_point(const On& on, Subrange<It> in, const Predicate& predicate) {
  return standard::find_if_not(on, in, predicate);
}
template <class On, class It, class Predicate>
HEDDLE_FUNCTION bool is_partitioned(const On& on, Subrange<It> in, const Predicate& predicate) {
  const It point = standard::partition_point(on, in, predicate);
  return standard::none_of(on, Subrange<It>{point, in.last() - point}, predicate);
}

template <class On, class It, class Same = Equal>
HEDDLE_FUNCTION It adjacent_find(const On& on, Subrange<It> in, const Same& same = {}) {
  if (in.size == 0) return in.first;
  const Index found = standard::first_true(on, in.size - 1, standard::mapped(same, in.first, in.first + 1));
  return found == in.size - 1 ? in.last() : in.first + found;
}

template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION It is_sorted_until(const On& on, Subrange<It> in, const Compare& less = {}) {
  if (in.size == 0) return in.first;
  return in.first + (1 + standard::first_true(on, in.size - 1, standard::mapped(less, in.first + 1, in.first)));
}
template <class On, class It, class Compare = Less>
HEDDLE_FUNCTION bool is_sorted(const On& on, Subrange<It> in, const Compare& less = {}) {
  return standard::is_sorted_until(on, in, less) == in.last();
}

}  // namespace detail::standard

namespace Experimental {

// clang-format off
/// `find_if(on, in, predicate)` returns an iterator to the first element that satisfies the predicate, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto find_if(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(find_if, 1, 1); }
/// `find_if_not(on, in, predicate)` returns an iterator to the first element that fails the predicate, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto find_if_not(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(find_if_not, 1, 1); }
/// `find(on, in, value)` returns an iterator to the first element that equals `value`, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto find(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(find, 1, 1); }
/// `any_of(on, in, predicate)` tells whether some element satisfies the predicate.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto any_of(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(any_of, 1, 1); }
/// `none_of(on, in, predicate)` tells whether no element satisfies the predicate.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto none_of(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(none_of, 1, 1); }
/// `all_of(on, in, predicate)` tells whether every element satisfies the predicate.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto all_of(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(all_of, 1, 1); }
/// `count_if(on, in, predicate)` counts the elements that satisfy the predicate.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto count_if(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(count_if, 1, 1); }
/// `count(on, in, value)` counts the elements that equal `value`.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto count(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(count, 1, 1); }
/// `partition_point(on, in, predicate)` returns an iterator to the first element that fails the predicate, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto partition_point(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(partition_point, 1, 1);
}
/// `is_partitioned(on, in, predicate)` tells whether all elements that satisfy the predicate come before the others.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto is_partitioned(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(is_partitioned, 1, 1);
}
/// `adjacent_find(on, in [, same])` returns an iterator to the first element that equals the next, or the end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto adjacent_find(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(adjacent_find, 1, 1); }
/// `is_sorted_until(on, in [, less])` returns the end of the longest sorted prefix.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto is_sorted_until(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(is_sorted_until, 1, 1);
}
/// `is_sorted(on, in [, less])` tells whether no element is less than the one before it.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto is_sorted(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(is_sorted, 1, 1); }
// clang-format on

}  // namespace Experimental
}  // namespace heddle
