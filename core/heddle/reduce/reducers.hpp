// The built-in reducers of a single value. Each is made from its result, a variable or a View of rank 0, as in
// `Max<double>(most)` or `Max(most)`. `Space` is where that View's memory is.
#pragma once

#include <type_traits>

#include <heddle/reduce/identity.hpp>
#include <heddle/reduce/reducer_base.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {
namespace detail {

enum class ReduceOp { sum, prod, min, max, land, lor, band, bor };

/// Where a reducer starts, what may be assumed of its join, and how `from` is joined to `into`.
template <ReduceOp Op, class T>
struct ScalarOperation {
  using value_type = T;
  static constexpr Algebra algebra = Op == ReduceOp::prod ? product_algebra_of<T> : algebra_of<T>;

  HEDDLE_FORCEINLINE_FUNCTION static void start(T& value) {
    if constexpr (Op == ReduceOp::sum) value = reduction_identity<T>::sum();
    if constexpr (Op == ReduceOp::prod) value = reduction_identity<T>::prod();
    if constexpr (Op == ReduceOp::min) value = reduction_identity<T>::min();
    if constexpr (Op == ReduceOp::max) value = reduction_identity<T>::max();
    if constexpr (Op == ReduceOp::land) value = reduction_identity<T>::land();
    if constexpr (Op == ReduceOp::lor) value = reduction_identity<T>::lor();
    if constexpr (Op == ReduceOp::band) value = reduction_identity<T>::band();
    if constexpr (Op == ReduceOp::bor) value = reduction_identity<T>::bor();
  }
  template <Nans Rule>
  HEDDLE_FORCEINLINE_FUNCTION static void join(T& into, const T& from) {
    if constexpr (Op == ReduceOp::sum) into += from;
    if constexpr (Op == ReduceOp::prod) into *= from;
    if constexpr (Op == ReduceOp::min) into = from < into || detail::is_kept_nan<Rule>(from) ? from : into;
    if constexpr (Op == ReduceOp::max) into = from > into || detail::is_kept_nan<Rule>(from) ? from : into;
    if constexpr (Op == ReduceOp::land) into = into && from;
    if constexpr (Op == ReduceOp::lor) into = into || from;
    if constexpr (Op == ReduceOp::band) into = into & from;
    if constexpr (Op == ReduceOp::bor) into = into | from;
  }
};
template <class T>
using SumOperation = ScalarOperation<ReduceOp::sum, T>;
template <class T>
using MinOperation = ScalarOperation<ReduceOp::min, T>;
template <class T>
using MaxOperation = ScalarOperation<ReduceOp::max, T>;

template <class Reducer, ReduceOp Op, class T, class Space>
using ScalarReducer = ReducerBase<Reducer, ScalarOperation<Op, std::remove_cv_t<T>>, Space>;

template <class T>
concept ResultVariable = !is_view_v<T> && !is_reducer_v<T>;

template <class T, class... Properties>
using MemoryOf = typename View<T, Properties...>::memory_space;

}  // namespace detail

/// A reducer that adds with `+=`, starting from 0. Like every reducer, it is made from its result, a variable or a View
/// of rank 0, and is passed to `parallel_reduce` in that result's place.
template <class T, class Space = HostSpace>
struct Sum : detail::ScalarReducer<Sum<T, Space>, detail::ReduceOp::sum, T, Space> {
  using Sum::ReducerBase::ReducerBase;
};
/// A reducer that multiplies with `*=`, starting from 1.
template <class T, class Space = HostSpace>
struct Prod : detail::ScalarReducer<Prod<T, Space>, detail::ReduceOp::prod, T, Space> {
  using Prod::ReducerBase::ReducerBase;
};
/// A reducer that finds the minimum, starting from infinity or else the largest `T`.
template <class T, class Space = HostSpace>
struct Min : detail::ScalarReducer<Min<T, Space>, detail::ReduceOp::min, T, Space> {
  using Min::ReducerBase::ReducerBase;
};
/// A reducer that finds the maximum, starting from minus infinity or else the lowest `T`.
template <class T, class Space = HostSpace>
struct Max : detail::ScalarReducer<Max<T, Space>, detail::ReduceOp::max, T, Space> {
  using Max::ReducerBase::ReducerBase;
};
/// A reducer for logical and, starting from true.
template <class T, class Space = HostSpace>
struct LAnd : detail::ScalarReducer<LAnd<T, Space>, detail::ReduceOp::land, T, Space> {
  using LAnd::ReducerBase::ReducerBase;
};
/// A reducer for logical or, starting from false.
template <class T, class Space = HostSpace>
struct LOr : detail::ScalarReducer<LOr<T, Space>, detail::ReduceOp::lor, T, Space> {
  using LOr::ReducerBase::ReducerBase;
};
/// A reducer for bitwise and, starting with all bits set.
template <class T, class Space = HostSpace>
struct BAnd : detail::ScalarReducer<BAnd<T, Space>, detail::ReduceOp::band, T, Space> {
  using BAnd::ReducerBase::ReducerBase;
};
/// A reducer for bitwise or, starting from 0.
template <class T, class Space = HostSpace>
struct BOr : detail::ScalarReducer<BOr<T, Space>, detail::ReduceOp::bor, T, Space> {
  using BOr::ReducerBase::ReducerBase;
};

// clang-format off
template <detail::ResultVariable T> Sum(T&) -> Sum<T>;
template <detail::ResultVariable T> Prod(T&) -> Prod<T>;
template <detail::ResultVariable T> Min(T&) -> Min<T>;
template <detail::ResultVariable T> Max(T&) -> Max<T>;
template <detail::ResultVariable T> LAnd(T&) -> LAnd<T>;
template <detail::ResultVariable T> LOr(T&) -> LOr<T>;
template <detail::ResultVariable T> BAnd(T&) -> BAnd<T>;
template <detail::ResultVariable T> BOr(T&) -> BOr<T>;
template <class T, class... P> Sum(const View<T, P...>&) -> Sum<T, detail::MemoryOf<T, P...>>;
template <class T, class... P> Prod(const View<T, P...>&) -> Prod<T, detail::MemoryOf<T, P...>>;
template <class T, class... P> Min(const View<T, P...>&) -> Min<T, detail::MemoryOf<T, P...>>;
template <class T, class... P> Max(const View<T, P...>&) -> Max<T, detail::MemoryOf<T, P...>>;
template <class T, class... P> LAnd(const View<T, P...>&) -> LAnd<T, detail::MemoryOf<T, P...>>;
template <class T, class... P> LOr(const View<T, P...>&) -> LOr<T, detail::MemoryOf<T, P...>>;
template <class T, class... P> BAnd(const View<T, P...>&) -> BAnd<T, detail::MemoryOf<T, P...>>;
template <class T, class... P> BOr(const View<T, P...>&) -> BOr<T, detail::MemoryOf<T, P...>>;
// clang-format on

}  // namespace heddle
