// Reductions, scans and differences. They accumulate in the type of the initial value, if there is one.
#pragma once

#include <type_traits>

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

template <class On, class It, class T = ValueOf<It>, class Op = Plus>
HEDDLE_FUNCTION T reduce(const On& on, Subrange<It> in, const T& start = T(), const Op& op = {}) {
  return standard::fold<T>(on, in.size, in.first, op, start);
}

template <class On, class It, class T, class Op, class Function>
HEDDLE_FUNCTION T transform_reduce(const On& on, Subrange<It> in, const T& start, const Op& op,
                                   const Function& function) {
  return standard::fold<T>(on, in.size, standard::mapped(function, in.first), op, start);
}
template <class On, class A, class B, class T, class Op, class Function>
HEDDLE_FUNCTION T transform_reduce(const On& on, Subrange<A> a, Subrange<B> b, const T& start, const Op& op,
                                   const Function& function) {
  standard::check_room(on, a, b);
  return standard::fold<T>(on, a.size, standard::mapped(function, a.first, b.first), op, start);
}
template <class On, class A, class B, class T>
HEDDLE_FUNCTION T transform_reduce(const On& on, Subrange<A> a, Subrange<B> b, const T& start) {
  return standard::transform_reduce(on, a, b, start, Plus(), Times());
}

/// `from` is the elements of `in`, or a function of them.
template <bool Inclusive, class On, class In, class From, class Out, class Op, class Start>
HEDDLE_FUNCTION Out prefixes(const On& on, Subrange<In> in, const From& from, Subrange<Out> out, const Op& op,
                             const Start& start) {
  using T = std::conditional_t<std::is_same_v<Start, None>, ValueOf<From>, Start>;
  standard::check_room(on, in, out);
  typename Folding<T, Op>::value_type total{};
  on.scan(in.size, Prefixes<Inclusive, T, Op, Start, From, Out>{{op}, start, from, out.first}, total);
  return out.first + in.size;
}

template <class On, class In, class Out, class T, class Op = Plus>
HEDDLE_FUNCTION Out exclusive_scan(const On& on, Subrange<In> in, Subrange<Out> out, const T& start,
                                   const Op& op = {}) {
  return standard::prefixes<false>(on, in, in.first, out, op, start);
}
template <class On, class In, class Out, class Op = Plus, class T = None>
HEDDLE_FUNCTION Out inclusive_scan(const On& on, Subrange<In> in, Subrange<Out> out, const Op& op = {},
                                   const T& start = {}) {
  return standard::prefixes<true>(on, in, in.first, out, op, start);
}
template <class On, class In, class Out, class T, class Op, class Function>
HEDDLE_FUNCTION Out transform_exclusive_scan(const On& on, Subrange<In> in, Subrange<Out> out, const T& start,
                                             const Op& op, const Function& function) {
  return standard::prefixes<false>(on, in, standard::mapped(function, in.first), out, op, start);
}
template <class On, class In, class Out, class Op, class Function, class T = None>
HEDDLE_FUNCTION Out transform_inclusive_scan(const On& on, Subrange<In> in, Subrange<Out> out, const Op& op,
                                             const Function& function, const T& start = {}) {
  return standard::prefixes<true>(on, in, standard::mapped(function, in.first), out, op, start);
}

template <class In, class Out, class Op>
struct Differences {
  In from;
  Out to;
  Op op;

  HEDDLE_FUNCTION void operator()(Index i) const {
    if (i == 0)
      to[0] = from[0];
    else
      to[i] = op(from[i], from[i - 1]);
  }
};

template <class On, class In, class Out, class Op = Minus>
HEDDLE_FUNCTION Out adjacent_difference(const On& on, Subrange<In> in, Subrange<Out> out, const Op& op = {}) {
  standard::check_room(on, in, out);
  if (standard::overlap(in.first, out.first, in.size) != in.size)
    fail({on.name, ": the source ", in.label, " overlaps the destination ", out.label});
  on.for_each(in.size, Differences<In, Out, Op>{in.first, out.first, op});
  return out.first + in.size;
}

}  // namespace detail::standard

namespace Experimental {

// clang-format off
/// `reduce(on, in [, start [, op]])` combines `start` and the elements, by default into their sum.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto reduce(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(reduce, 1, 1); }
/// `transform_reduce(on, a [, b], start, op, function)` reduces the function's results for one or two sequences.
/// `transform_reduce(on, a, b, start)` adds their dot product to `start`.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto transform_reduce(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(transform_reduce, 1, 2);
}
/// `exclusive_scan(on, in, out, start [, op])` writes for each element the combination of `start` and those before it.
/// Like every scan, it returns the end of the elements written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto exclusive_scan(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(exclusive_scan, 1, 2);
}
/// `inclusive_scan(on, in, out [, op [, start]])` writes for each element the combination of those up to and including
/// it.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto inclusive_scan(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(inclusive_scan, 1, 2);
}
/// `transform_exclusive_scan(on, in, out, start, op, function)` is an exclusive scan of the function's results.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto transform_exclusive_scan(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(transform_exclusive_scan, 1, 2);
}
/// `transform_inclusive_scan(on, in, out, op, function [, start])` is an inclusive scan of the function's results.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto transform_inclusive_scan(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(transform_inclusive_scan, 1, 2);
}
/// `adjacent_difference(on, in, out [, op])` copies the first element, and writes each other minus the one before it.
/// It is an error if `out` overlaps `in`.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto adjacent_difference(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(adjacent_difference, 1, 2);
}
// clang-format on

}  // namespace Experimental
}  // namespace heddle
