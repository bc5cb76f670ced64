// `join_into`: a reduction that accumulates into its result instead of overwriting it.
#pragma once

#include <type_traits>

#include <heddle/base/macros.hpp>

namespace heddle {
namespace detail {

namespace exposed {
template <class Result>
struct JoinInto {
  using joined_type = Result;
  Result result;
};
}  // namespace exposed
using exposed::JoinInto;

template <class T>
concept IsJoinInto = requires {
  typename std::remove_cvref_t<T>::joined_type;
};

/// A Reduction whose value is joined to its result, which is the earlier operand.
template <class Base>
struct Joining : Base {
  using T = typename Base::value_type;

  HEDDLE_FORCEINLINE_FUNCTION void store(const T* value) const { this->join(this->result, value); }
  HEDDLE_FORCEINLINE_FUNCTION void finish(T* value) const {
    this->conclude(value);
    store(value);
  }
};

}  // namespace detail

namespace detail::extensions {
/// Wraps a result of `parallel_reduce`, so that the reduction is joined to the value already there instead of
/// overwriting it. The join is not atomic, and a nested reduction does not take it.
template <class Result>
HEDDLE_FORCEINLINE_FUNCTION detail::JoinInto<Result> join_into(Result&& result) {
  return {static_cast<Result&&>(result)};
}
}  // namespace detail::extensions
// Argument-dependent lookup ignores a using-directive, so a Kokkos program's own `join_into` does not become ambiguous.
using namespace detail::extensions;

}  // namespace heddle
