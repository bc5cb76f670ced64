// Calls a user's functor, and works out at compile time which arguments it takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/base/macros.hpp>
#include <heddle/base/meta.hpp>

namespace heddle::detail {

/// Calls a functor, with the work tag first if there is one.
template <class Tag, class Functor, class... Args>
HEDDLE_FORCEINLINE_FUNCTION void invoke_tagged(const Functor& functor, Args&&... args) {
  if constexpr (std::is_void_v<Tag>) {
    functor(args...);
  } else {
    Tag tag{};
    functor(tag, args...);
  }
}

/// The same, with the indices from an array.
template <class Tag, class Functor, class Index, std::size_t... R, class... More>
HEDDLE_FORCEINLINE_FUNCTION void invoke_at(const Functor& functor, Index* point, std::index_sequence<R...>,
                                           More&... more) {
  detail::invoke_tagged<Tag>(functor, point[R]..., more...);
}

template <class... A, class... B>
TypeList<A..., B...> operator+(TypeList<A...>, TypeList<B...>);
template <class... Lists>
using Concat = decltype((Lists() + ...));

template <class Tag>
using TagList = std::conditional_t<std::is_void_v<Tag>, TypeList<>, TypeList<Tag>>;

/// A lambda marked for the device alone. The host's compiler gets a stand-in for it that has the captures and no
/// signature, so no type may depend on what such a lambda takes.
template <class Functor>
inline constexpr bool is_device_lambda =
#ifdef HEDDLE_DETAIL_IS_DEVICE_LAMBDA
    HEDDLE_DETAIL_IS_DEVICE_LAMBDA(Functor);
#else
    false;
#endif

/// Whether this compiler pass cannot see the functor's signature. The device pass always can, and reports a wrong one.
template <class Functor>
inline constexpr bool hides_signature =
#ifdef HEDDLE_DETAIL_DEVICE_PASS
    false;
#else
    is_device_lambda<Functor>;
#endif

template <class Functor, class Arguments>
inline constexpr bool callable_with = false;
template <class Functor, class... Args>
inline constexpr bool callable_with<Functor, TypeList<Args...>> = hides_signature<Functor> ||
                                                                  requires(const Functor& f, Args&... args) {
  f(args...);
};

// Whether the functor can be called with the Braced arguments in braces. No type can be deduced from braces, so a
// generic functor gives false, and its body is not compiled for a type that it was never meant for.
template <class Functor, class Before, class Braced, class After>
inline constexpr bool takes_in_braces = false;
template <class Functor, class... Before, class... Braced, class... After>
inline constexpr bool takes_in_braces<Functor, TypeList<Before...>, TypeList<Braced...>, TypeList<After...>> =
    requires(const Functor& f, Before&... before, After&... after) {
  f(before..., {std::declval<Braced>()}..., after...);
};

/// Converts to T and to nothing else.
template <class T>
struct Exactly {
  template <class U>
  requires std::is_same_v<U, T>
  operator U() const;
};

/// Whether the functor takes all of its indices as int, and has no overload for the policy's own index type.
template <class Functor, class Tag, class Indices, class After>
inline constexpr bool takes_int = false;
template <class Functor, class Tag, class... Index, class After>
inline constexpr bool takes_int<Functor, Tag, TypeList<Index...>, After> =
    takes_in_braces<Functor, TagList<Tag>, TypeList<Exactly<std::conditional_t<true, int, Index>>...>, After> &&
    !takes_in_braces<Functor, TagList<Tag>, TypeList<Exactly<Index>...>, After>;

/// Converts to any number, without narrowing.
struct AnyNumber {
  template <class U>
  requires std::is_arithmetic_v<U>
  operator U() const;
};

/// Whether exactly one overload takes the indices, and as fixed types. Such a functor cannot tell in which type they
/// were passed.
template <class Functor, class Tag, class Indices, class After>
inline constexpr bool converts_indices = false;
template <class Functor, class Tag, class... Index, class After>
inline constexpr bool converts_indices<Functor, Tag, TypeList<Index...>, After> =
    takes_in_braces<Functor, TagList<Tag>, TypeList<std::conditional_t<true, AnyNumber, Index>...>, After>;

/// Whether a negative index would lose its sign on the way to the functor, if it went as a narrow unsigned Index.
template <class Index, class Functor, class Tag, class Indices, class After>
concept LosesSign = std::is_unsigned_v<Index> && sizeof(Index) < sizeof(std::int64_t) &&
                    (sizeof(Index) < sizeof(int) ||
                     !takes_int<Functor, Tag, Indices, After>)&&converts_indices<Functor, Tag, Indices, After>;

/// The type in which a functor is given a policy's indices.
template <class Index, class Functor, class Tag, class Indices, class After>
using PassedIndex = std::conditional_t<LosesSign<Index, Functor, Tag, Indices, After>, std::int64_t, Index>;

template <class Functor>
concept NotOverloaded = requires {
  &Functor::operator();
};

/// A temporary to pass in place of an accumulator. If the functor is overloaded, it converts only to T, so that it
/// cannot match an overload that takes one more index.
template <class Functor, class T>
using TemporaryFor = first_of<T, When<std::is_arithmetic_v<T> && NotOverloaded<Functor>, AnyNumber>,
                              When<std::is_arithmetic_v<T>, Exactly<T>>>;

/// Whether `operator()<Explicit...>` takes a T both as a variable and as a temporary, as `auto` does and neither
/// `auto&` nor `auto&&` does.
template <class Functor, class Explicit, class Before, class T, class After>
inline constexpr bool template_copies = false;
template <class Functor, class... Explicit, class... Before, class T, class... After>
inline constexpr bool template_copies<Functor, TypeList<Explicit...>, TypeList<Before...>, T, TypeList<After...>> =
    requires(const Functor& f, Before&... before, T& value, After&... after) {
  f.template operator()<Explicit...>(before..., value, after...);
  f.template operator()<Explicit...>(before..., std::move(value), after...);
};

/// Whether a generic functor of one index takes its one accumulator as `auto`. Whether the index is generic too must
/// be known first, or the body would be compiled with the accumulator's type for its index.
template <class Functor, class Before, class Accumulators, class After>
inline constexpr bool takes_auto_by_value = false;
template <class Functor, class Index, class T, class After>
requires(!NotOverloaded<Functor> &&
         !std::is_const_v<T>) inline constexpr bool takes_auto_by_value<Functor, TypeList<Index>, TypeList<T>, After> =
    template_copies<
        Functor,
        std::conditional_t<takes_in_braces<Functor, TypeList<>,
                                           TypeList<std::conditional_t<std::is_arithmetic_v<Index>, AnyNumber, Index&>>,
                                           Concat<TypeList<T>, After>>,
                           TypeList<T>, TypeList<Index, T>>,
        TypeList<Index>, T, After>;

/// Whether one of the accumulators is taken by value or as const, so that the functor's updates would be lost.
template <class Functor, class Before, class Accumulators, class After>
inline constexpr bool drops_updates = false;
template <class Functor, class Before, class First, class... Rest, class After>
inline constexpr bool drops_updates<Functor, Before, TypeList<First, Rest...>, After> =
    (!std::is_const_v<First> &&
     takes_in_braces<Functor, Before, TypeList<TemporaryFor<Functor, First>>, Concat<TypeList<Rest...>, After>>) ||
    drops_updates<Functor, Concat<Before, TypeList<First>>, TypeList<Rest...>, After>;

}  // namespace heddle::detail
