// The built-in reducers that find extremes together with their locations, or both extremes at once.
#pragma once

#include <type_traits>

#include <heddle/reduce/identity.hpp>
#include <heddle/reduce/reducer_base.hpp>
#include <heddle/reduce/reducers.hpp>

namespace heddle {

/// The value of `MinMax`.
template <class T>
struct MinMaxScalar {
  T min_val, max_val;
};
/// The value of `MinLoc`, `MaxLoc`, `MinFirstLoc` and `MaxFirstLoc`: an extreme and its location.
template <class T, class Index>
struct ValLocScalar {
  T val;
  Index loc;
};
/// The value of `MinMaxLoc` and `MinMaxFirstLastLoc`: both extremes and their locations.
template <class T, class Index>
struct MinMaxLocScalar {
  T min_val, max_val;
  Index min_loc, max_loc;
};
/// The value of `FirstLoc`.
template <class Index>
struct FirstLocScalar {
  Index min_loc_true;
};
/// The value of `LastLoc`.
template <class Index>
struct LastLocScalar {
  Index max_loc_true;
};

namespace detail {

/// Which location stays when two values are equal: that of the earlier iteration, the smaller one or the larger one.
enum class Tie { earlier, smaller, larger };

template <bool Least, class T>
HEDDLE_FUNCTION constexpr T start_of_search() {
  if constexpr (Least)
    return reduction_identity<T>::min();
  else
    return reduction_identity<T>::max();
}

/// The search for a minimum, if Least, or else a maximum, together with its location.
template <bool Least, Tie Rule>
struct Search {
  template <class Index>
  HEDDLE_FUNCTION static Index nowhere() {
    return detail::start_of_search<Rule != Tie::larger, Index>();
  }

  template <class T, class Index>
  HEDDLE_FUNCTION static void start(T& value, Index& location) {
    value = detail::start_of_search<Least, T>();
    location = nowhere<Index>();
  }

  /// A NaN that is kept beats every number, and ties with another.
  template <Nans NanRule, class T, class Index>
  HEDDLE_FUNCTION static void join(T& value, Index& location, const T& other_value, const Index& other_location) {
    if (detail::is_kept_nan<NanRule>(other_value)
            ? !detail::is_kept_nan<NanRule>(value) || replaces(other_location, location)
            : beats(other_value, value) || (ties(other_value, value) && replaces(other_location, location))) {
      value = other_value;
      location = other_location;
    }
  }

 private:
  template <class T>
  HEDDLE_FUNCTION static bool beats(const T& a, const T& b) {
    if constexpr (Least)
      return a < b;
    else
      return a > b;
  }

  template <class T>
  HEDDLE_FUNCTION static bool ties(const T& a, const T& b) {
    if constexpr (requires { a == b; })
      return a == b;
    else
      return !beats(b, a);
  }

  template <class Index>
  HEDDLE_FUNCTION static bool replaces(const Index& other, const Index& held) {
    // A device's threads take indices in strides, so there the smaller location stands for the earlier iteration.
    if constexpr (Rule == Tie::earlier && std::is_arithmetic_v<Index>) HEDDLE_IF_ON_DEVICE((return other < held;))
    if constexpr (Rule == Tie::smaller)
      return other < held;
    else if constexpr (Rule == Tie::larger)
      return held < other;
    else if constexpr (requires { held == held; })
      return held == nowhere<Index>();
    else
      return false;
  }
};

template <class T, class Index, bool Least, Tie Rule>
struct LocOperation {
  using value_type = ValLocScalar<std::remove_cv_t<T>, std::remove_cv_t<Index>>;
  static constexpr Algebra algebra = Algebra::ordered;
  HEDDLE_FUNCTION static void start(value_type& v) { Search<Least, Rule>::start(v.val, v.loc); }
  template <Nans NanRule>
  HEDDLE_FUNCTION static void join(value_type& into, const value_type& from) {
    Search<Least, Rule>::template join<NanRule>(into.val, into.loc, from.val, from.loc);
  }
};

template <class T, class Index, Tie MinRule, Tie MaxRule>
struct MinMaxLocOperation {
  using value_type = MinMaxLocScalar<std::remove_cv_t<T>, std::remove_cv_t<Index>>;
  static constexpr Algebra algebra = Algebra::ordered;
  HEDDLE_FUNCTION static void start(value_type& v) {
    Search<true, MinRule>::start(v.min_val, v.min_loc);
    Search<false, MaxRule>::start(v.max_val, v.max_loc);
  }
  template <Nans NanRule>
  HEDDLE_FUNCTION static void join(value_type& into, const value_type& from) {
    Search<true, MinRule>::template join<NanRule>(into.min_val, into.min_loc, from.min_val, from.min_loc);
    Search<false, MaxRule>::template join<NanRule>(into.max_val, into.max_loc, from.max_val, from.max_loc);
  }
};

template <class T>
struct MinMaxOperation {
  using value_type = MinMaxScalar<T>;
  static constexpr Algebra algebra = algebra_of<T>;
  HEDDLE_FUNCTION static void start(value_type& v) {
    MinOperation<T>::start(v.min_val);
    MaxOperation<T>::start(v.max_val);
  }
  template <Nans NanRule>
  HEDDLE_FUNCTION static void join(value_type& into, const value_type& from) {
    MinOperation<T>::template join<NanRule>(into.min_val, from.min_val);
    MaxOperation<T>::template join<NanRule>(into.max_val, from.max_val);
  }
};

/// Applies an operation to the one member of a struct.
template <class Value, auto Member, class Operation>
struct MemberOperation {
  using value_type = Value;
  static constexpr Algebra algebra = Algebra::ordered;
  HEDDLE_FUNCTION static void start(Value& v) { Operation::start(v.*Member); }
  template <Nans NanRule>
  HEDDLE_FUNCTION static void join(Value& into, const Value& from) {
    Operation::template join<NanRule>(into.*Member, from.*Member);
  }
};
template <class Index>
using FirstLocOperation =
    MemberOperation<FirstLocScalar<Index>, &FirstLocScalar<Index>::min_loc_true, MinOperation<Index>>;
template <class Index>
using LastLocOperation =
    MemberOperation<LastLocScalar<Index>, &LastLocScalar<Index>::max_loc_true, MaxOperation<Index>>;

template <class Reducer, class T, class Index, class Space, bool Least, Tie Rule>
using LocReducer = ReducerBase<Reducer, LocOperation<T, Index, Least, Rule>, Space>;
template <class Reducer, class T, class Index, class Space, Tie MinRule, Tie MaxRule = MinRule>
using MinMaxLocReducer = ReducerBase<Reducer, MinMaxLocOperation<T, Index, MinRule, MaxRule>, Space>;

}  // namespace detail

/// A reducer that finds the minimum and the maximum at once, in a `MinMaxScalar`.
template <class T, class Space = HostSpace>
struct MinMax : detail::ReducerBase<MinMax<T, Space>, detail::MinMaxOperation<std::remove_cv_t<T>>, Space> {
  using MinMax::ReducerBase::ReducerBase;
};
/// A reducer that finds the smallest index at which a condition holds, in a `FirstLocScalar`. If the functor records
/// none, that is the largest `Index`.
template <class Index, class Space = HostSpace>
struct FirstLoc
    : detail::ReducerBase<FirstLoc<Index, Space>, detail::FirstLocOperation<std::remove_cv_t<Index>>, Space> {
  using FirstLoc::ReducerBase::ReducerBase;
};
/// A reducer that finds the largest index at which a condition holds, in a `LastLocScalar`. If the functor records
/// none, that is the lowest `Index`.
template <class Index, class Space = HostSpace>
struct LastLoc : detail::ReducerBase<LastLoc<Index, Space>, detail::LastLocOperation<std::remove_cv_t<Index>>, Space> {
  using LastLoc::ReducerBase::ReducerBase;
};
/// A reducer that finds the minimum and its location, in a `ValLocScalar`. Between equal values the host keeps that of
/// the earlier iteration, and a device the smaller location.
template <class T, class Index, class Space = HostSpace>
struct MinLoc : detail::LocReducer<MinLoc<T, Index, Space>, T, Index, Space, true, detail::Tie::earlier> {
  using MinLoc::ReducerBase::ReducerBase;
};
/// A reducer that finds the maximum and its location, in a `ValLocScalar`. Ties are as for `MinLoc`.
template <class T, class Index, class Space = HostSpace>
struct MaxLoc : detail::LocReducer<MaxLoc<T, Index, Space>, T, Index, Space, false, detail::Tie::earlier> {
  using MaxLoc::ReducerBase::ReducerBase;
};
/// As `MinLoc`, but between equal values it always keeps the smaller location.
template <class T, class Index, class Space = HostSpace>
struct MinFirstLoc : detail::LocReducer<MinFirstLoc<T, Index, Space>, T, Index, Space, true, detail::Tie::smaller> {
  using MinFirstLoc::ReducerBase::ReducerBase;
};
/// As `MaxLoc`, but between equal values it always keeps the smaller location.
template <class T, class Index, class Space = HostSpace>
struct MaxFirstLoc : detail::LocReducer<MaxFirstLoc<T, Index, Space>, T, Index, Space, false, detail::Tie::smaller> {
  using MaxFirstLoc::ReducerBase::ReducerBase;
};
/// A reducer that finds both extremes and their locations, in a `MinMaxLocScalar`. Ties are as for `MinLoc`.
template <class T, class Index, class Space = HostSpace>
struct MinMaxLoc : detail::MinMaxLocReducer<MinMaxLoc<T, Index, Space>, T, Index, Space, detail::Tie::earlier> {
  using MinMaxLoc::ReducerBase::ReducerBase;
};
/// As `MinMaxLoc`, but between equal values it keeps the smaller location of the minimum and the larger of the maximum.
template <class T, class Index, class Space = HostSpace>
struct MinMaxFirstLastLoc : detail::MinMaxLocReducer<MinMaxFirstLastLoc<T, Index, Space>, T, Index, Space,
                                                     detail::Tie::smaller, detail::Tie::larger> {
  using MinMaxFirstLastLoc::ReducerBase::ReducerBase;
};

// clang-format off
template <class T> MinMax(MinMaxScalar<T>&) -> MinMax<T>;
template <class T> FirstLoc(FirstLocScalar<T>&) -> FirstLoc<T>;
template <class T> LastLoc(LastLocScalar<T>&) -> LastLoc<T>;
template <class T, class I> MinLoc(ValLocScalar<T, I>&) -> MinLoc<T, I>;
template <class T, class I> MaxLoc(ValLocScalar<T, I>&) -> MaxLoc<T, I>;
template <class T, class I> MinFirstLoc(ValLocScalar<T, I>&) -> MinFirstLoc<T, I>;
template <class T, class I> MaxFirstLoc(ValLocScalar<T, I>&) -> MaxFirstLoc<T, I>;
template <class T, class I> MinMaxLoc(MinMaxLocScalar<T, I>&) -> MinMaxLoc<T, I>;
template <class T, class I> MinMaxFirstLastLoc(MinMaxLocScalar<T, I>&) -> MinMaxFirstLastLoc<T, I>;
// clang-format on
template <class T, class... P>
MinMax(const View<MinMaxScalar<T>, P...>&) -> MinMax<T, detail::MemoryOf<T, P...>>;
template <class T, class... P>
FirstLoc(const View<FirstLocScalar<T>, P...>&) -> FirstLoc<T, detail::MemoryOf<T, P...>>;
template <class T, class... P>
LastLoc(const View<LastLocScalar<T>, P...>&) -> LastLoc<T, detail::MemoryOf<T, P...>>;
template <class T, class I, class... P>
MinLoc(const View<ValLocScalar<T, I>, P...>&) -> MinLoc<T, I, detail::MemoryOf<T, P...>>;
template <class T, class I, class... P>
MaxLoc(const View<ValLocScalar<T, I>, P...>&) -> MaxLoc<T, I, detail::MemoryOf<T, P...>>;
template <class T, class I, class... P>
MinFirstLoc(const View<ValLocScalar<T, I>, P...>&) -> MinFirstLoc<T, I, detail::MemoryOf<T, P...>>;
template <class T, class I, class... P>
MaxFirstLoc(const View<ValLocScalar<T, I>, P...>&) -> MaxFirstLoc<T, I, detail::MemoryOf<T, P...>>;
template <class T, class I, class... P>
MinMaxLoc(const View<MinMaxLocScalar<T, I>, P...>&) -> MinMaxLoc<T, I, detail::MemoryOf<T, P...>>;
template <class T, class I, class... P>
MinMaxFirstLastLoc(const View<MinMaxLocScalar<T, I>, P...>&) -> MinMaxFirstLastLoc<T, I, detail::MemoryOf<T, P...>>;

}  // namespace heddle
