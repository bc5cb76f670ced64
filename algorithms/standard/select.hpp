// Algorithms that keep some of the elements, in their order.
#pragma once

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

/// A destination may be shorter than the input. A first pass then counts the elements, to check that they fit.
template <class On, class In, class Tests, class Out, class Rest = None>
HEDDLE_FUNCTION Index pack(const On& on, Subrange<In> in, const Tests& tests, Subrange<Out> out,
                           Subrange<Rest> rest = {}) {
  if (out.size < in.size || rest.size < in.size) {
    const Index needed = standard::count_true(on, in.size, tests);
    standard::check_length(on, out, needed, in.label);
    standard::check_length(on, rest, in.size - needed, in.label);
  }
  Index passed = 0;
  on.scan(in.size, Pack<Tests, In, Out, Rest>{tests, in.first, out.first, rest.first}, passed);
  return passed;
}

template <class On, class In, class Out, class Predicate>
HEDDLE_FUNCTION Out copy_if(const On& on, Subrange<In> in, Subrange<Out> out, const Predicate& predicate) {
  return out.first + standard::pack(on, in, standard::mapped(predicate, in.first), out);
}
template <class On, class In, class Out, class Predicate>
HEDDLE_FUNCTION Out remove_copy_if(const On& on, Subrange<In> in, Subrange<Out> out, const Predicate& predicate) {
  return standard::copy_if(on, in, out, Not<Predicate>{predicate});
}
template <class On, class In, class Out, class T>
HEDDLE_FUNCTION Out remove_copy(const On& on, Subrange<In> in, Subrange<Out> out, const T& value) {
  return standard::remove_copy_if(on, in, out, Matches<T>{value});
}

template <class On, class In, class Out, class Rest, class Predicate>
HEDDLE_FUNCTION pair<Out, Rest> partition_copy(const On& on, Subrange<In> in, Subrange<Out> out, Subrange<Rest> rest,
                                               const Predicate& predicate) {
  const Index passed = standard::pack(on, in, standard::mapped(predicate, in.first), out, rest);
  return {out.first + passed, rest.first + (in.size - passed)};
}

/// The elements before the first that fails stay where they are.
template <class On, class It, class Tests>
HEDDLE_FUNCTION It pack_in_place(const On& on, Subrange<It> in, const Tests& tests) {
  const Index kept = standard::first_true(on, in.size, standard::mapped(Matches<bool>{false}, tests));
  if (kept == in.size) return in.last();
  const It rest = in.first + kept;
  return rest + on.pack_overlapping(in.size - kept, Stepped<Tests>{tests, kept, 1}, rest, rest);
}

template <class On, class It, class Predicate>
HEDDLE_FUNCTION It remove_if(const On& on, Subrange<It> in, const Predicate& predicate) {
  return standard::pack_in_place(on, in, standard::mapped(Not<Predicate>{predicate}, in.first));
}
template <class On, class It, class T>
HEDDLE_FUNCTION It remove(const On& on, Subrange<It> in, const T& value) {
  return standard::remove_if(on, in, Matches<T>{value});
}

template <class It, class Same>
struct RunStarts {
  It first;
  Same same;
  HEDDLE_FUNCTION bool operator[](Index i) const { return i == 0 || !same(first[i - 1], first[i]); }
};

template <class On, class It, class Same = Equal>
HEDDLE_FUNCTION It unique(const On& on, Subrange<It> in, const Same& same = {}) {
  return standard::pack_in_place(on, in, RunStarts<It, Same>{in.first, same});
}
template <class On, class In, class Out, class Same = Equal>
HEDDLE_FUNCTION Out unique_copy(const On& on, Subrange<In> in, Subrange<Out> out, const Same& same = {}) {
  return out.first + standard::pack(on, in, RunStarts<In, Same>{in.first, same}, out);
}

}  // namespace detail::standard

namespace Experimental {

// clang-format off
/// `copy_if(on, in, out, predicate)` copies the elements that satisfy the predicate, and returns the end of the copies.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto copy_if(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(copy_if, 1, 2); }
/// `remove_copy_if(on, in, out, predicate)` copies the elements that fail it, and returns the end of the copies.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto remove_copy_if(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(remove_copy_if, 1, 2);
}
/// `remove_copy(on, in, out, value)` copies the elements that differ from `value`, and returns the end of the copies.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto remove_copy(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(remove_copy, 1, 2); }
/// `partition_copy(on, in, out, others, predicate)` copies the elements that satisfy the predicate to `out`, and the
/// rest to `others`. Returns the pair of the ends of the copies.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto partition_copy(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(partition_copy, 1, 3);
}
/// `remove_if(on, in, predicate)` moves the elements that fail the predicate to the front, and returns their end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto remove_if(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(remove_if, 1, 1); }
/// `remove(on, in, value)` moves the elements that differ from `value` to the front, and returns their end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto remove(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(remove, 1, 1); }
/// `unique(on, in [, same])` keeps the first of each run of equal elements, and returns the end of those kept.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto unique(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(unique, 1, 1); }
/// `unique_copy(on, in, out [, same])` copies the first of each run of equal elements, and returns the end of the
/// copies.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto unique_copy(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(unique_copy, 1, 2); }
// clang-format on

}  // namespace Experimental
}  // namespace heddle
