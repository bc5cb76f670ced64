// Results that keep what they hold.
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
/// Stands for a result of parallel_reduce, which is then joined to what the result holds instead of overwriting it.
template <class Result>
HEDDLE_FORCEINLINE_FUNCTION detail::JoinInto<Result> join_into(Result&& result) {
  return {static_cast<Result&&>(result)};
}
}  // namespace detail::extensions
// Argument-dependent lookup ignores this, so a Kokkos program keeps its own function of that name.
using namespace detail::extensions;

}  // namespace heddle
