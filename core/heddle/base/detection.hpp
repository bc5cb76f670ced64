// The detection idiom: is `Op<Args...>` a valid type?
#pragma once

#include <type_traits>

namespace heddle {

/// What `detected_t` gives when `Op<Args...>` is not a valid type.
struct nonesuch {
  nonesuch(const nonesuch&) = delete;
  void operator=(const nonesuch&) = delete;
  ~nonesuch() = delete;
};

namespace detail {

template <class Default, template <class...> class Op, class... Args>
struct Detect {
  using found = std::false_type;
  using type = Default;
};
template <class Default, template <class...> class Op, class... Args>
requires requires { typename Op<Args...>; }
struct Detect<Default, Op, Args...> {
  using found = std::true_type;
  using type = Op<Args...>;
};

}  // namespace detail

/// `Op<Args...>` if that is a valid type, and otherwise `Default`.
template <class Default, template <class...> class Op, class... Args>
using detected_or_t = typename detail::Detect<Default, Op, Args...>::type;
/// `Op<Args...>` if that is a valid type, and otherwise `nonesuch`.
template <template <class...> class Op, class... Args>
using detected_t = typename detail::Detect<nonesuch, Op, Args...>::type;

/// Whether `Op<Args...>` is a valid type.
template <template <class...> class Op, class... Args>
using is_detected = typename detail::Detect<nonesuch, Op, Args...>::found;
/// Whether `Op<Args...>` is the type `Expected`.
template <class Expected, template <class...> class Op, class... Args>
using is_detected_exact = std::is_same<Expected, detected_t<Op, Args...>>;
/// Whether `Op<Args...>` is a type that converts to `To`.
template <class To, template <class...> class Op, class... Args>
using is_detected_convertible = std::is_convertible<detected_t<Op, Args...>, To>;

template <template <class...> class Op, class... Args>
inline constexpr bool is_detected_v = is_detected<Op, Args...>::value;
template <class Expected, template <class...> class Op, class... Args>
inline constexpr bool is_detected_exact_v = is_detected_exact<Expected, Op, Args...>::value;
template <class To, template <class...> class Op, class... Args>
inline constexpr bool is_detected_convertible_v = is_detected_convertible<To, Op, Args...>::value;

}  // namespace heddle
