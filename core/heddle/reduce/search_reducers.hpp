// The built-in reducers that find extremes together with their locations, or both extremes at once.
#pragma once

#include <type_traits>

#include <heddle/reduce/identity.hpp>
#include <heddle/reduce/reducer_base.hpp>
#include <heddle/reduce/reducers.hpp>

namespace heddle {

template <class T>
struct MinMaxScalar {
  T min_val, max_val;
};
template <class T, class Index>
struct ValLocScalar {
  T val;
  Index loc;
};
template <class T, class Index>
struct MinMaxLocScalar {
  T min_val, max_val;
  Index min_loc, max_loc;
};
template <class Index>
struct FirstLocScalar {
  Index min_loc_true;
};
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

}  // namespace detail

#define HEDDLE_DETAIL_REDUCER_OF_ONE(Name, Value)                                                          \
  template <class T, class Space = HostSpace>                                                              \
  struct Name : detail::ReducerBase<Name<T, Space>, detail::Name##Operation<std::remove_cv_t<T>>, Space> { \
    using Name::ReducerBase::ReducerBase;                                                                  \
  };                                                                                                       \
  template <class T>                                                                                       \
  Name(Value<T>&) -> Name<T>;                                                                              \
  template <class T, class... P>                                                                           \
  Name(const View<Value<T>, P...>&) -> Name<T, typename View<Value<T>, P...>::memory_space>;

#define HEDDLE_DETAIL_REDUCER_OF_TWO(Name, Value, Operation, ...)                                             \
  template <class T, class Index, class Space = HostSpace>                                                    \
  struct Name : detail::ReducerBase<Name<T, Index, Space>, detail::Operation<T, Index, __VA_ARGS__>, Space> { \
    using Name::ReducerBase::ReducerBase;                                                                     \
  };                                                                                                          \
  template <class T, class Index>                                                                             \
  Name(Value<T, Index>&) -> Name<T, Index>;                                                                   \
  template <class T, class Index, class... P>                                                                 \
  Name(const View<Value<T, Index>, P...>&) -> Name<T, Index, typename View<Value<T, Index>, P...>::memory_space>;

HEDDLE_DETAIL_REDUCER_OF_ONE(MinMax, MinMaxScalar)
HEDDLE_DETAIL_REDUCER_OF_ONE(FirstLoc, FirstLocScalar)
HEDDLE_DETAIL_REDUCER_OF_ONE(LastLoc, LastLocScalar)
HEDDLE_DETAIL_REDUCER_OF_TWO(MinLoc, ValLocScalar, LocOperation, true, detail::Tie::earlier)
HEDDLE_DETAIL_REDUCER_OF_TWO(MaxLoc, ValLocScalar, LocOperation, false, detail::Tie::earlier)
HEDDLE_DETAIL_REDUCER_OF_TWO(MinFirstLoc, ValLocScalar, LocOperation, true, detail::Tie::smaller)
HEDDLE_DETAIL_REDUCER_OF_TWO(MaxFirstLoc, ValLocScalar, LocOperation, false, detail::Tie::smaller)
HEDDLE_DETAIL_REDUCER_OF_TWO(MinMaxLoc, MinMaxLocScalar, MinMaxLocOperation, detail::Tie::earlier, detail::Tie::earlier)
HEDDLE_DETAIL_REDUCER_OF_TWO(MinMaxFirstLastLoc, MinMaxLocScalar, MinMaxLocOperation, detail::Tie::smaller,
                             detail::Tie::larger)
#undef HEDDLE_DETAIL_REDUCER_OF_TWO
#undef HEDDLE_DETAIL_REDUCER_OF_ONE

}  // namespace heddle
