// The reducers that Kokkos has for its algorithms: searches with a comparator, and searches for a partition point.
#pragma once

#include <type_traits>

#include <heddle/base/macros.hpp>
#include <heddle/reduce/reducer_base.hpp>
#include <heddle/reduce/search_reducers.hpp>

namespace heddle {

/// The value of `StdIsPartitioned`: the last index at which a predicate holds, and the first at which it does not.
template <class Index>
struct StdIsPartScalar {
  Index max_loc_true, min_loc_false;
};
/// The value of `StdPartitionPoint`: the first index at which a predicate does not hold.
template <class Index>
struct StdPartPointScalar {
  Index min_loc_false;
};

namespace detail {

template <bool Least, Tie Rule, class Less, class T, class Index>
HEDDLE_FUNCTION void search_by(const Less& less, T& value, Index& location, const T& other,
                               const Index& other_location) {
  const auto beats = [&](const T& a, const T& b) { return Least ? less(a, b) : less(b, a); };
  const bool wins_tie = Rule == Tie::smaller ? other_location < location : location < other_location;
  if (beats(other, value) || (wins_tie && !beats(value, other))) {
    value = other;
    location = other_location;
  }
}

/// Whether a search has found nothing yet. Its initial value is extreme only under `<`, so only the location can tell.
/// Ask it of a first location: a last location may start at 0, which is also a real index.
template <class Index>
HEDDLE_FUNCTION bool is_nowhere(const Index& first_location) {
  return first_location == Search<true, Tie::smaller>::template nowhere<Index>();
}

namespace exposed {
/// The search of Base, in the order of a comparator.
template <class Reducer, class Base, class Less, bool Least>
class ComparingReducer : public Base {
 public:
  using reducer = Reducer;
  using typename Base::value_type;

  HEDDLE_FUNCTION ComparingReducer(value_type& result, Less less) : Base(result), less_(less) {}
  template <class... Properties>
  HEDDLE_FUNCTION ComparingReducer(const View<value_type, Properties...>& result, Less less)
      : Base(result), less_(less) {}

  HEDDLE_FUNCTION void join(value_type& into, const value_type& from) const {
    if constexpr (requires { into.val; }) {
      if (detail::is_nowhere(into.loc) != detail::is_nowhere(from.loc))
        into = detail::is_nowhere(into.loc) ? from : into;
      else
        detail::search_by<Least, Tie::smaller>(less_, into.val, into.loc, from.val, from.loc);
    } else if (detail::is_nowhere(into.min_loc) != detail::is_nowhere(from.min_loc)) {
      into = detail::is_nowhere(into.min_loc) ? from : into;
    } else {
      detail::search_by<true, Tie::smaller>(less_, into.min_val, into.min_loc, from.min_val, from.min_loc);
      detail::search_by<false, Tie::larger>(less_, into.max_val, into.max_loc, from.max_val, from.max_loc);
    }
  }

 private:
  Less less_;
};
}  // namespace exposed
using exposed::ComparingReducer;

template <class Index>
struct IsPartitionedOperation {
  using value_type = StdIsPartScalar<Index>;
  static constexpr Algebra algebra = Algebra::ordered;
  HEDDLE_FUNCTION static void start(value_type& v) {
    MaxOperation<Index>::start(v.max_loc_true);
    MinOperation<Index>::start(v.min_loc_false);
  }
  template <Nans Rule>
  HEDDLE_FUNCTION static void join(value_type& into, const value_type& from) {
    MaxOperation<Index>::template join<Rule>(into.max_loc_true, from.max_loc_true);
    MinOperation<Index>::template join<Rule>(into.min_loc_false, from.min_loc_false);
  }
};
template <class Index>
using PartitionPointOperation =
    MemberOperation<StdPartPointScalar<Index>, &StdPartPointScalar<Index>::min_loc_false, MinOperation<Index>>;

}  // namespace detail

/// `MinFirstLoc` in the order of a comparator, which is the constructor's second argument.
template <class T, class Index, class Less, class Space = HostSpace>
struct MinFirstLocCustomComparator : detail::ComparingReducer<MinFirstLocCustomComparator<T, Index, Less, Space>,
                                                              MinFirstLoc<T, Index, Space>, Less, true> {
  using MinFirstLocCustomComparator::ComparingReducer::ComparingReducer;
};
template <class T, class I, class Less>
MinFirstLocCustomComparator(ValLocScalar<T, I>&, Less) -> MinFirstLocCustomComparator<T, I, Less>;
template <class T, class I, class Less, class... P>
MinFirstLocCustomComparator(const View<ValLocScalar<T, I>, P...>&, Less)
    -> MinFirstLocCustomComparator<T, I, Less, detail::MemoryOf<T, P...>>;

/// `MaxFirstLoc` in the order of a comparator, which is the constructor's second argument.
template <class T, class Index, class Less, class Space = HostSpace>
struct MaxFirstLocCustomComparator : detail::ComparingReducer<MaxFirstLocCustomComparator<T, Index, Less, Space>,
                                                              MaxFirstLoc<T, Index, Space>, Less, false> {
  using MaxFirstLocCustomComparator::ComparingReducer::ComparingReducer;
};
template <class T, class I, class Less>
MaxFirstLocCustomComparator(ValLocScalar<T, I>&, Less) -> MaxFirstLocCustomComparator<T, I, Less>;
template <class T, class I, class Less, class... P>
MaxFirstLocCustomComparator(const View<ValLocScalar<T, I>, P...>&, Less)
    -> MaxFirstLocCustomComparator<T, I, Less, detail::MemoryOf<T, P...>>;

/// `MinMaxFirstLastLoc` in the order of a comparator, which is the constructor's second argument.
template <class T, class Index, class Less, class Space = HostSpace>
struct MinMaxFirstLastLocCustomComparator
    : detail::ComparingReducer<MinMaxFirstLastLocCustomComparator<T, Index, Less, Space>,
                               MinMaxFirstLastLoc<T, Index, Space>, Less, true> {
  using MinMaxFirstLastLocCustomComparator::ComparingReducer::ComparingReducer;
};
template <class T, class I, class Less>
MinMaxFirstLastLocCustomComparator(MinMaxLocScalar<T, I>&, Less) -> MinMaxFirstLastLocCustomComparator<T, I, Less>;
template <class T, class I, class Less, class... P>
MinMaxFirstLastLocCustomComparator(const View<MinMaxLocScalar<T, I>, P...>&, Less)
    -> MinMaxFirstLastLocCustomComparator<T, I, Less, detail::MemoryOf<T, P...>>;

/// Keeps the largest `max_loc_true` and the smallest `min_loc_false`.
template <class Index, class Space = HostSpace>
struct StdIsPartitioned : detail::ReducerBase<StdIsPartitioned<Index, Space>,
                                              detail::IsPartitionedOperation<std::remove_cv_t<Index>>, Space> {
  using StdIsPartitioned::ReducerBase::ReducerBase;
};
template <class I>
StdIsPartitioned(StdIsPartScalar<I>&) -> StdIsPartitioned<I>;
template <class I, class... P>
StdIsPartitioned(const View<StdIsPartScalar<I>, P...>&) -> StdIsPartitioned<I, detail::MemoryOf<I, P...>>;

/// Keeps the smallest `min_loc_false`.
template <class Index, class Space = HostSpace>
struct StdPartitionPoint : detail::ReducerBase<StdPartitionPoint<Index, Space>,
                                               detail::PartitionPointOperation<std::remove_cv_t<Index>>, Space> {
  using StdPartitionPoint::ReducerBase::ReducerBase;
};
template <class I>
StdPartitionPoint(StdPartPointScalar<I>&) -> StdPartitionPoint<I>;
template <class I, class... P>
StdPartitionPoint(const View<StdPartPointScalar<I>, P...>&) -> StdPartitionPoint<I, detail::MemoryOf<I, P...>>;

}  // namespace heddle
