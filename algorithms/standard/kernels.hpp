// The kernels under all the standard-like algorithms. Each runs over a flat range or a team's.
#pragma once

#include <type_traits>

#include <heddle/algorithms/standard/sequences.hpp>

namespace heddle::detail::standard {

/// Evaluates each element for its effect.
template <class Sequence>
struct Visit {
  Sequence sequence;
  HEDDLE_FUNCTION void operator()(Index i) const { static_cast<void>(sequence[i]); }
};

template <class To, class From>
struct Assign {
  To to;
  From from;
  HEDDLE_FUNCTION void operator()(Index i) const { to[i] = from[i]; }
};

/// For a Min reducer. It has no branch, and reads nothing under a condition, so that it vectorises.
template <class Tests>
struct FirstTrue {
  Tests tests;
  Index none;

  HEDDLE_FUNCTION void operator()(Index i, Index& first) const {
    const Index otherwise = none, candidate = tests[i] ? i : otherwise;
    first = candidate < first ? candidate : first;
  }
};

template <class Tests>
struct CountTrue {
  Tests tests;
  HEDDLE_FUNCTION void operator()(Index i, Index& count) const { count += tests[i] ? 1 : 0; }
};

/// Stands for an initial value, or a destination, that the caller did not give.
struct None {};

/// A scan that packs the elements which pass into `to`, and the others into `rest`.
template <class Tests, class From, class To, class Rest = None>
struct Pack {
  Tests tests;
  From from;
  To to;
  Rest rest = {};

  HEDDLE_FUNCTION void operator()(Index i, Index& passed, bool final) const {
    if (tests[i]) {
      if (final) to[passed] = from[i];
      ++passed;
    } else if constexpr (!std::is_same_v<Rest, None>) {
      if (final) rest[i - passed] = from[i];
    }
  }
};

/// Accumulates with an operation whose identity is not known, so a partial result may be empty.
template <class T, class Op>
struct Folding {
  struct value_type {
    T value = T();
    /// With no padding, the host can see that a value holds no floating point, and scan it in any grouping.
    std::conditional_t<std::is_integral_v<T>, T, bool> some = false;
  };
  Op op;

  HEDDLE_FUNCTION void init(value_type& partial) const { partial.some = false; }
  HEDDLE_FUNCTION void join(value_type& into, const value_type& from) const {
    if (from.some) add(into, from.value);
  }
  HEDDLE_FUNCTION void add(value_type& into, const T& next) const {
    into.value = into.some ? static_cast<T>(op(into.value, next)) : next;
    into.some = true;
  }
  HEDDLE_FUNCTION T after(const T& start, const value_type& partial) const {
    return partial.some ? static_cast<T>(op(start, partial.value)) : start;
  }
  HEDDLE_FUNCTION T after(None /*start*/, const value_type& partial) const { return partial.value; }
};

/// A plain sum, which the back ends vectorise.
template <class T>
requires std::is_arithmetic_v<T>
struct Folding<T, Plus> {
  using value_type = T;
  Plus op;

  HEDDLE_FUNCTION void add(T& into, T next) const { into = static_cast<T>(into + next); }
  HEDDLE_FUNCTION T after(T start, T partial) const { return static_cast<T>(start + partial); }
  HEDDLE_FUNCTION T after(None /*start*/, T partial) const { return partial; }
};

template <class T, class Op, class From>
struct Fold : Folding<T, Op> {
  From from;
  HEDDLE_FUNCTION void operator()(Index i, typename Folding<T, Op>::value_type& partial) const {
    this->add(partial, static_cast<T>(from[i]));
  }
};

/// Reads each element before it writes the same one, so `to` may be `from`.
template <bool Inclusive, class T, class Op, class Start, class From, class To>
struct Prefixes : Folding<T, Op> {
  Start start;
  From from;
  To to;

  HEDDLE_FUNCTION void operator()(Index i, typename Folding<T, Op>::value_type& partial, bool final) const {
    const auto next = static_cast<T>(from[i]);
    if constexpr (Inclusive) this->add(partial, next);
    if (final) to[i] = this->after(start, partial);
    if constexpr (!Inclusive) this->add(partial, next);
  }
};

}  // namespace heddle::detail::standard
