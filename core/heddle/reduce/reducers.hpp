// The built-in reducers of a single value.
#pragma once

#include <type_traits>

#include <heddle/reduce/identity.hpp>
#include <heddle/reduce/reducer_base.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {

// A row gives the reducer's name, where it starts, what may be assumed of its join, and how `from` is joined to `into`.
#define HEDDLE_DETAIL_REDUCER(Name, identity, algebra_of, step)                                            \
  namespace detail {                                                                                       \
  template <class T>                                                                                       \
  struct Name##Operation {                                                                                 \
    using value_type = T;                                                                                  \
    static constexpr Algebra algebra = algebra_of<T>;                                                      \
    HEDDLE_FORCEINLINE_FUNCTION static void start(T& value) { value = reduction_identity<T>::identity(); } \
    template <Nans Rule>                                                                                   \
    HEDDLE_FORCEINLINE_FUNCTION static void join(T& into, const T& from) {                                 \
      step;                                                                                                \
    }                                                                                                      \
  };                                                                                                       \
  }                                                                                                        \
  template <class T, class Space = HostSpace>                                                              \
  struct Name : detail::ReducerBase<Name<T, Space>, detail::Name##Operation<std::remove_cv_t<T>>, Space> { \
    using Name::ReducerBase::ReducerBase;                                                                  \
  };                                                                                                       \
  template <class T>                                                                                       \
  requires(!is_view_v<T> && !is_reducer_v<T>) Name(T&)                                                     \
  ->Name<T>;                                                                                               \
  template <class T, class... P>                                                                           \
  Name(const View<T, P...>&) -> Name<T, typename View<T, P...>::memory_space>;

HEDDLE_DETAIL_REDUCER(Sum, sum, algebra_of, into += from)
HEDDLE_DETAIL_REDUCER(Prod, prod, product_algebra_of, into *= from)
HEDDLE_DETAIL_REDUCER(Min, min, algebra_of, into = from < into || detail::is_kept_nan<Rule>(from) ? from : into)
HEDDLE_DETAIL_REDUCER(Max, max, algebra_of, into = from > into || detail::is_kept_nan<Rule>(from) ? from : into)
HEDDLE_DETAIL_REDUCER(LAnd, land, algebra_of, into = into && from)
HEDDLE_DETAIL_REDUCER(LOr, lor, algebra_of, into = into || from)
HEDDLE_DETAIL_REDUCER(BAnd, band, algebra_of, into = into & from)
HEDDLE_DETAIL_REDUCER(BOr, bor, algebra_of, into = into | from)
#undef HEDDLE_DETAIL_REDUCER

}  // namespace heddle
