// Sequences are anything with operator[]. The lazy ones here let a few kernels serve all the algorithms.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/macros.hpp>

namespace heddle::detail::standard {

using Index = std::ptrdiff_t;

template <class Sequence>
using ElementOf = std::remove_cvref_t<decltype(std::declval<const Sequence&>()[0])>;

/// The same, but for an iterator that gives proxies.
template <class Sequence>
struct ValueType {
  using type = ElementOf<Sequence>;
};
template <class Sequence>
requires requires { typename Sequence::value_type; }
struct ValueType<Sequence> {
  using type = std::remove_cv_t<typename Sequence::value_type>;
};
template <class Sequence>
using ValueOf = typename ValueType<Sequence>::type;

template <class T>
struct Constant {
  T value;
  HEDDLE_FORCEINLINE_FUNCTION const T& operator[](Index /*i*/) const { return value; }
};

template <class Sequence>
struct Stepped {
  Sequence base;
  Index start, step;
  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator[](Index i) const { return base[start + i * step]; }
};

template <class Sequence>
struct Moved {
  Sequence base;
  HEDDLE_FUNCTION decltype(auto) operator[](Index i) const {
    if constexpr (std::is_lvalue_reference_v<decltype(base[i])>)
      return std::move(base[i]);
    else
      return base[i];
  }
};

template <class Function, class... Sequences>
struct Mapped;
template <class Function>
struct Mapped<Function> {
  Function function;
  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator[](Index /*i*/) const { return function(); }
};
template <class Function, class A>
struct Mapped<Function, A> {
  Function function;
  A a;
  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator[](Index i) const { return function(a[i]); }
};
template <class Function, class A, class B>
struct Mapped<Function, A, B> {
  Function function;
  A a;
  B b;
  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator[](Index i) const { return function(a[i], b[i]); }
};

/// Element i is function(sequences[i]...).
template <class Function, class... Sequences>
HEDDLE_FUNCTION Mapped<Function, Sequences...> mapped(const Function& function, const Sequences&... sequences) {
  return {function, sequences...};
}

/// The first `count` elements, backwards.
template <class Sequence>
HEDDLE_FUNCTION Stepped<Sequence> reversed(const Sequence& sequence, Index count) {
  return {sequence, count - 1, -1};
}

#define HEDDLE_DETAIL_OPERATOR(Name, op)                                        \
  struct Name {                                                                 \
    template <class A, class B>                                                 \
    HEDDLE_FORCEINLINE_FUNCTION auto operator()(const A& a, const B& b) const { \
      return a op b;                                                            \
    }                                                                           \
  };
// clang-format off
HEDDLE_DETAIL_OPERATOR(Equal, ==) HEDDLE_DETAIL_OPERATOR(Less, <) HEDDLE_DETAIL_OPERATOR(Plus, +)
HEDDLE_DETAIL_OPERATOR(Minus, -) HEDDLE_DETAIL_OPERATOR(Times, *)
#undef HEDDLE_DETAIL_OPERATOR

template <class Predicate>
struct Not {
  // clang-format on
  Predicate predicate;
  template <class... T>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(T&&... values) const {
    return !predicate(std::forward<T>(values)...);
  }
};

template <class T>
struct Matches {
  T value;
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const U& element) const {
    return Equal()(element, value);
  }
};

}  // namespace heddle::detail::standard
