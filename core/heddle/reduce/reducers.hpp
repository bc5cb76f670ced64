// The built-in reducers of a single value.
#pragma once

#include <type_traits>

#include <heddle/reduce/identity.hpp>
#include <heddle/reduce/reducer_base.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {

// A row gives the reducer's name, where it starts, and how `from` is joined to `into`.
#define HEDDLE_DETAIL_REDUCER(Name, identity, step)                                                        \
  namespace detail {                                                                                       \
  template <class T>                                                                                       \
  struct Name##Operation {                                                                                 \
    using value_type = T;                                                                                  \
    static constexpr Algebra algebra = algebra_of<T>;                                                      \
    template <bool Empty>                                                                                  \
    HEDDLE_FORCEINLINE_FUNCTION static void start(T& value) {                                              \
      value = identity;                                                                                    \
    }                                                                                                      \
    HEDDLE_FORCEINLINE_FUNCTION static void join(T& into, const T& from) { step; }                         \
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

HEDDLE_DETAIL_REDUCER(Sum, reduction_identity<T>::sum(), into += from)
HEDDLE_DETAIL_REDUCER(Prod, reduction_identity<T>::prod(), into *= from)
HEDDLE_DETAIL_REDUCER(Min, (search_start<T, true, Empty>()), into = from < into ? from : into)
HEDDLE_DETAIL_REDUCER(Max, (search_start<T, false, Empty>()), into = from > into ? from : into)
HEDDLE_DETAIL_REDUCER(LAnd, reduction_identity<T>::land(), into = into && from)
HEDDLE_DETAIL_REDUCER(LOr, reduction_identity<T>::lor(), into = into || from)
HEDDLE_DETAIL_REDUCER(BAnd, reduction_identity<T>::band(), into = into & from)
HEDDLE_DETAIL_REDUCER(BOr, reduction_identity<T>::bor(), into = into | from)
#undef HEDDLE_DETAIL_REDUCER

}  // namespace heddle
