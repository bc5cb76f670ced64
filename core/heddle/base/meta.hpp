// Small tools for template metaprogramming.
#pragma once

#include <type_traits>

namespace heddle::detail {

template <class... T>
struct TypeList {};

/// T, made dependent on Any, so that it need not be complete until the template that uses it is instantiated.
template <class T, class Any>
using Dependent = std::conditional_t<std::is_void_v<Any*>, void, T>;

/// Like std::is_convertible_v, but cheaper: libstdc++'s instantiates six classes for each length of string literal.
template <class From, class To>
concept ConvertsTo = requires(From&& from, void (*take)(To)) {
  take(static_cast<From&&>(from));
};

/// A row of a table of types: T, if the condition holds.
template <bool Condition, class T>
struct When {};

template <class Default, class... Rows>
struct FirstOf {
  using type = Default;
};
template <class Default, class T, class... Rows>
struct FirstOf<Default, When<true, T>, Rows...> {
  using type = T;
};
template <class Default, class T, class... Rows>
struct FirstOf<Default, When<false, T>, Rows...> : FirstOf<Default, Rows...> {};

/// The type in the first row whose condition holds, or else Default.
template <class Default, class... Rows>
using first_of = typename FirstOf<Default, Rows...>::type;

}  // namespace heddle::detail
