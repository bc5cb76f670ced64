// Algorithms that move elements: copies, shifts, swaps and rotations.
#pragma once

#include <type_traits>
#include <utility>

#include <heddle/algorithms/standard/arguments.hpp>

namespace heddle {
namespace detail::standard {

/// Assigns source[i], which is from[i] or a move of it, to to[i]. The two may overlap either way.
template <class On, class From, class Source, class To>
HEDDLE_FUNCTION To transfer(const On& on, Index count, const From& from, const Source& source, const To& to) {
  const Index shift = standard::overlap(from, to, count);
  if (shift == count) {
    standard::assign(on, count, to, source);
  } else if constexpr (MayOverlap<From, To>) {
    const Index start = shift > 0 ? count - 1 : 0, step = shift > 0 ? -1 : 1;
    if (shift != 0)
      on.pack_overlapping(count, Constant<bool>{true}, Stepped<Source>{source, start, step},
                          Stepped<To>{to, start, step});
  }
  return to + count;
}

/// Where a backward copy starts to write. A lone iterator is the end of its destination.
template <class On, class In, class Out>
HEDDLE_FUNCTION Out backward_start(const On& on, Subrange<In> in, Subrange<Out> out) {
  standard::check_room(on, in, out);
  return (out.size == out.unknown ? out.first : out.last()) - in.size;
}

template <class On, class In, class Out>
HEDDLE_FUNCTION Out copy(const On& on, Subrange<In> in, Subrange<Out> out) {
  standard::check_room(on, in, out);
  return standard::transfer(on, in.size, in.first, in.first, out.first);
}
template <class On, class In, class Out>
HEDDLE_FUNCTION Out copy_n(const On& on, Subrange<In> in, Number count, Subrange<Out> out) {
  if (count.negative()) return out.first;
  return standard::copy(on, standard::leading(on, in, count), out);
}
template <class On, class In, class Out>
HEDDLE_FUNCTION Out copy_backward(const On& on, Subrange<In> in, Subrange<Out> out) {
  return standard::copy(on, in, Subrange<Out>{standard::backward_start(on, in, out)}) - in.size;
}

template <class On, class In, class Out>
HEDDLE_FUNCTION Out move(const On& on, Subrange<In> in, Subrange<Out> out) {
  standard::check_room(on, in, out);
  return standard::transfer(on, in.size, in.first, Moved<In>{in.first}, out.first);
}
template <class On, class In, class Out>
HEDDLE_FUNCTION Out move_backward(const On& on, Subrange<In> in, Subrange<Out> out) {
  return standard::move(on, in, Subrange<Out>{standard::backward_start(on, in, out)}) - in.size;
}

/// How many elements stay in a range that is shifted.
template <class On, class It>
HEDDLE_FUNCTION Index left_by_shift(const On& on, Subrange<It> in, Number places) {
  if (places.negative()) fail({on.name, " of ", in.label, ": cannot shift by ", places, " places"});
  return places < in.size ? in.size - places.as<Index>() : 0;
}
template <class On, class It>
HEDDLE_FUNCTION It shift_left(const On& on, Subrange<It> in, Number places) {
  const Index kept = standard::left_by_shift(on, in, places);
  return kept == in.size ? in.last() : standard::move(on, Subrange<It>{in.last() - kept, kept}, in);
}
template <class On, class It>
HEDDLE_FUNCTION It shift_right(const On& on, Subrange<It> in, Number places) {
  const Index kept = standard::left_by_shift(on, in, places);
  return kept == in.size ? in.first : standard::move_backward(on, Subrange<It>{in.first, kept}, in);
}

template <class T>
struct Swap {
  template <class A, class B>
  HEDDLE_FUNCTION void operator()(A&& a, B&& b) const {
    // NOLINTBEGIN(bugprone-move-forwarding-reference, bugprone-use-after-move): each is an element, or a proxy for one
    T held = std::move(a);
    a = std::move(b);
    b = std::move(held);
    // NOLINTEND(bugprone-move-forwarding-reference, bugprone-use-after-move)
  }
};

template <class On, class A, class B>
HEDDLE_FUNCTION B swap_ranges(const On& on, Subrange<A> a, Subrange<B> b) {
  standard::check_room(on, a, b);
  standard::visit(on, a.size, Swap<ValueOf<A>>(), a.first, b.first);
  return b.first + a.size;
}

template <class On, class It>
HEDDLE_FUNCTION void reverse(const On& on, Subrange<It> in) {
  standard::visit(on, in.size / 2, Swap<ValueOf<It>>(), in.first, standard::reversed(in.first, in.size));
}
template <class On, class In, class Out>
HEDDLE_FUNCTION Out reverse_copy(const On& on, Subrange<In> in, Subrange<Out> out) {
  standard::check_room(on, in, out);
  standard::assign(on, in.size, out.first, standard::reversed(in.first, in.size));
  return out.first + in.size;
}

// A rotation is given a View and a position, or the iterators first, middle and last.

/// By three reversals, which need no second copy.
template <class On, class It>
HEDDLE_FUNCTION It rotate(const On& on, Subrange<It> in, Number middle) {
  const Subrange<It> front = standard::leading(on, in, middle), back{front.last(), in.size - front.size};
  if (front.size > 0 && back.size > 0) {
    standard::reverse(on, front);
    standard::reverse(on, back);
    standard::reverse(on, in);
  }
  return in.first + back.size;
}
template <class On, class It>
HEDDLE_FUNCTION It rotate(const On& on, Subrange<It> front, Subrange<It> last) {
  return standard::rotate(on, Subrange<It>{front.first, last.first - front.first}, front.size);
}

template <class On, class In, class Out>
HEDDLE_FUNCTION Out rotate_copy(const On& on, Subrange<In> in, Number middle, Subrange<Out> out) {
  standard::check_room(on, in, out);
  const Subrange<In> front = standard::leading(on, in, middle);
  standard::assign(on, in.size - front.size, out.first, front.last());
  standard::assign(on, front.size, out.first + (in.size - front.size), front.first);
  return out.first + in.size;
}
template <class On, class In, class Out>
HEDDLE_FUNCTION Out rotate_copy(const On& on, Subrange<In> front, Subrange<In> last, Subrange<Out> out) {
  return standard::rotate_copy(on, Subrange<In>{front.first, last.first - front.first}, front.size, out);
}

}  // namespace detail::standard

namespace Experimental {

// clang-format off
/// `copy(on, in, out)` copies the elements, and returns the end of those written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto copy(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(copy, 1, 2); }
/// `copy_n(on, in, count, out)` copies the first `count` elements, and returns the end of those written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto copy_n(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(copy_n, 0, 3); }
/// `copy_backward(on, in, out)` copies to the end of `out`, and returns the start of the elements written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto copy_backward(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(copy_backward, 1, 2); }
/// `move(on, in, out)` moves the elements, and returns the end of those written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto move(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(move, 1, 2); }
/// `move_backward(on, in, out)` moves to the end of `out`, and returns the start of the elements written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto move_backward(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(move_backward, 1, 2); }
/// `shift_left(on, in, n)` moves the elements `n` places towards the start, and returns the end of those kept.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto shift_left(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(shift_left, 1, 1); }
/// `shift_right(on, in, n)` moves the elements `n` places towards the end, and returns the start of those kept.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto shift_right(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(shift_right, 1, 1); }
/// `swap_ranges(on, a, b)` swaps the elements of `a` with the first of `b`, and returns the end of those in `b`.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto swap_ranges(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(swap_ranges, 1, 2); }
/// `reverse(on, in)` reverses the elements in place.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto reverse(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(reverse, 1, 1); }
/// `reverse_copy(on, in, out)` copies the elements in reverse order, and returns the end of those written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto reverse_copy(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(reverse_copy, 1, 2); }
/// `rotate(on, view, position)` or `rotate(on, first, middle, last)` rotates that element to the front. Returns an
/// iterator to the element that was first.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto rotate(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(rotate, 1, 2); }
/// `rotate_copy` takes the arguments of `rotate` and then `out`, and writes the rotated elements there. Returns the end
/// of those written.
template <class On, detail::Follows<On> In, class... Rest>
HEDDLE_FUNCTION auto rotate_copy(const On& on, const In& in, Rest... rest) { HEDDLE_DETAIL_RUN(rotate_copy, 1, 3); }
// clang-format on

/// Swaps two elements of Views, in the execution space that their memory belongs to. Call it from the host.
template <class A, class B>
void iter_swap(A a, B b) {
  Experimental::swap_ranges("heddle::iter_swap", typename A::memory_space::execution_space(), a, a + 1, b);
}

}  // namespace Experimental
}  // namespace heddle
