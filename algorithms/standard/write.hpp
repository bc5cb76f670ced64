// Algorithms that visit or write each element where it stands.
#pragma once

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

template <class On, class It, class Function>
HEDDLE_FUNCTION Function for_each(const On& on, Subrange<It> in, const Function& function) {
  standard::visit(on, in.size, function, in.first);
  return function;
}
template <class On, class It, class Function>
HEDDLE_FUNCTION It for_each_n(const On& on, Subrange<It> in, Number count, const Function& function) {
  standard::for_each(on, standard::leading(on, in, count), function);
  return in.first + count.as<Index>();
}

template <class On, class It, class T>
HEDDLE_FUNCTION void fill(const On& on, Subrange<It> out, const T& value) {
  standard::assign(on, out.size, out.first, Constant<T>{value});
}
template <class On, class It, class T>
HEDDLE_FUNCTION It fill_n(const On& on, Subrange<It> out, Number count, const T& value) {
  if (count.negative()) return out.first;
  standard::fill(on, standard::leading(on, out, count), value);
  return out.first + count.as<Index>();
}

template <class On, class It, class Generator>
HEDDLE_FUNCTION void generate(const On& on, Subrange<It> out, const Generator& generator) {
  standard::assign(on, out.size, out.first, standard::mapped(generator));
}
template <class On, class It, class Generator>
HEDDLE_FUNCTION It generate_n(const On& on, Subrange<It> out, Number count, const Generator& generator) {
  if (count.negative()) return out.first;
  standard::generate(on, standard::leading(on, out, count), generator);
  return out.first + count.as<Index>();
}

template <class On, class In, class Out, class Function>
HEDDLE_FUNCTION Out transform(const On& on, Subrange<In> in, Subrange<Out> out, const Function& function) {
  standard::check_room(on, in, out);
  standard::assign(on, in.size, out.first, standard::mapped(function, in.first));
  return out.first + in.size;
}
template <class On, class A, class B, class Out, class Function>
HEDDLE_FUNCTION Out transform(const On& on, Subrange<A> a, Subrange<B> b, Subrange<Out> out, const Function& function) {
  standard::check_room(on, a, b);
  standard::check_room(on, a, out);
  standard::assign(on, a.size, out.first, standard::mapped(function, a.first, b.first));
  return out.first + a.size;
}

template <class Predicate, class T>
struct Replace {
  Predicate predicate;
  T value;

  template <class Element>
  HEDDLE_FUNCTION void operator()(Element&& element) const {
    if (predicate(element)) element = value;
  }
  template <class From, class To>
  HEDDLE_FUNCTION void operator()(const From& from, To&& to) const {
    if (predicate(from))
      to = value;
    else
      to = from;
  }
};

template <class On, class It, class Predicate, class T>
HEDDLE_FUNCTION void replace_if(const On& on, Subrange<It> in, const Predicate& predicate, const T& value) {
  standard::visit(on, in.size, Replace<Predicate, T>{predicate, value}, in.first);
}
template <class On, class It, class Old, class T>
HEDDLE_FUNCTION void replace(const On& on, Subrange<It> in, const Old& old, const T& value) {
  standard::replace_if(on, in, Matches<Old>{old}, value);
}
template <class On, class In, class Out, class Predicate, class T>
HEDDLE_FUNCTION Out replace_copy_if(const On& on, Subrange<In> in, Subrange<Out> out, const Predicate& predicate,
                                    const T& value) {
  standard::check_room(on, in, out);
  standard::visit(on, in.size, Replace<Predicate, T>{predicate, value}, in.first, out.first);
  return out.first + in.size;
}
template <class On, class In, class Out, class Old, class T>
HEDDLE_FUNCTION Out replace_copy(const On& on, Subrange<In> in, Subrange<Out> out, const Old& old, const T& value) {
  return standard::replace_copy_if(on, in, out, Matches<Old>{old}, value);
}

}  // namespace detail::standard

namespace Experimental {

// clang-format off
/// `for_each(on, in, function)` calls the function on each element, and returns a copy of the function.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto for_each(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(for_each, 1, 1); }
/// `for_each_n(on, in, count, function)` calls the function on the first `count` elements, and returns their end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto for_each_n(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(for_each_n, 0, 1); }
/// `fill(on, in, value)` assigns `value` to each element.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto fill(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(fill, 1, 1); }
/// `fill_n(on, in, count, value)` assigns `value` to the first `count` elements, and returns their end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto fill_n(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(fill_n, 0, 1); }
/// `generate(on, in, generator)` assigns `generator()` to each element, in no set order.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto generate(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(generate, 1, 1); }
/// `generate_n(on, in, count, generator)` assigns `generator()` to the first `count` elements, and returns their end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto generate_n(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(generate_n, 0, 1); }
/// `transform(on, a [, b], out, function)` writes the function's results for one or two sequences, and returns their
/// end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto transform(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(transform, 1, 3); }
/// `replace_if(on, in, predicate, value)` assigns `value` to the elements that satisfy the predicate.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto replace_if(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(replace_if, 1, 1); }
/// `replace(on, in, old, value)` assigns `value` to the elements that equal `old`.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto replace(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(replace, 1, 1); }
/// `replace_copy_if(on, in, out, predicate, value)` writes the result of `replace_if` to `out`, and returns its end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto replace_copy_if(const On& on, const In& in, Rest... rest) {
  HEDDLE_DETAIL_RUN(replace_copy_if, 1, 2);
}
/// `replace_copy(on, in, out, old, value)` writes the result of `replace` to `out`, and returns its end.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto replace_copy(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(replace_copy, 1, 2); }
// clang-format on

}  // namespace Experimental
}  // namespace heddle
