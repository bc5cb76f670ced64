// A pair that kernels can use.
#pragma once

#include <type_traits>
#include <utility>

#include <heddle/base/macros.hpp>

namespace heddle {

/// Like `std::pair`, but usable in kernels. It is trivial when its members are, so `pair<int, int> p;` is not
/// initialised.
template <class T1, class T2>
struct pair {
  using first_type = T1;
  using second_type = T2;

  T1 first;
  T2 second;

  pair() = default;
  HEDDLE_FORCEINLINE_FUNCTION constexpr pair(const T1& a, const T2& b) : first(a), second(b) {}
  template <class U, class V>
  HEDDLE_FORCEINLINE_FUNCTION constexpr pair(const pair<U, V>& p)
      : first(static_cast<T1>(p.first)), second(static_cast<T2>(p.second)) {}
  template <class U, class V>
  HEDDLE_FORCEINLINE_FUNCTION constexpr pair(const std::pair<U, V>& p)
      : first(static_cast<T1>(p.first)), second(static_cast<T2>(p.second)) {}

  /// A `std::pair` with the same members, on the host.
  constexpr std::pair<T1, T2> to_std_pair() const { return {first, second}; }
};

/// A pair that holds a reference assigns through it.
template <class T1, class T2>
requires(std::is_reference_v<T1> || std::is_reference_v<T2>) struct pair<T1, T2> {
  using first_type = T1;
  using second_type = T2;

  T1 first;
  T2 second;

  pair(const pair&) = default;
  HEDDLE_FORCEINLINE_FUNCTION constexpr pair(const T1& a, const T2& b) : first(a), second(b) {}
  template <class U, class V>
  HEDDLE_FORCEINLINE_FUNCTION constexpr pair(const pair<U, V>& p) : first(p.first), second(p.second) {}
  template <class U, class V>
  HEDDLE_FORCEINLINE_FUNCTION constexpr pair(const std::pair<U, V>& p) : first(p.first), second(p.second) {}

  HEDDLE_FUNCTION constexpr pair& operator=(const pair& p) { return assign(p); }
  template <class U, class V>
  HEDDLE_FUNCTION constexpr pair& operator=(const pair<U, V>& p) {
    return assign(p);
  }
  template <class U, class V>
  HEDDLE_FUNCTION constexpr pair& operator=(const std::pair<U, V>& p) {
    return assign(p);
  }

  constexpr std::pair<T1, T2> to_std_pair() const { return {first, second}; }

 private:
  HEDDLE_FUNCTION constexpr pair& assign(const auto& p) {
    first = p.first;
    second = p.second;
    return *this;
  }
};

template <class T1, class T2>
pair(T1, T2) -> pair<T1, T2>;

/// A pair of copies of `a` and `b`.
template <class T1, class T2>
HEDDLE_FORCEINLINE_FUNCTION constexpr pair<T1, T2> make_pair(T1 a, T2 b) {
  return {a, b};
}

/// A pair of references, so that assigning a pair to it sets `a` and `b`.
template <class T1, class T2>
HEDDLE_FORCEINLINE_FUNCTION constexpr pair<T1&, T2&> tie(T1& a, T2& b) {
  return {a, b};
}

template <class T1, class T2, class U1, class U2>
HEDDLE_FUNCTION constexpr bool operator==(const pair<T1, T2>& a, const pair<U1, U2>& b) {
  return a.first == b.first && a.second == b.second;
}

/// Compares lexicographically, using only the members' `<`. So do `>`, `<=` and `>=`.
template <class T1, class T2, class U1, class U2>
HEDDLE_FUNCTION constexpr bool operator<(const pair<T1, T2>& a, const pair<U1, U2>& b) {
  return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
}
template <class T1, class T2, class U1, class U2>
HEDDLE_FUNCTION constexpr bool operator>(const pair<T1, T2>& a, const pair<U1, U2>& b) {
  return b < a;
}
template <class T1, class T2, class U1, class U2>
HEDDLE_FUNCTION constexpr bool operator<=(const pair<T1, T2>& a, const pair<U1, U2>& b) {
  return !(b < a);
}
template <class T1, class T2, class U1, class U2>
HEDDLE_FUNCTION constexpr bool operator>=(const pair<T1, T2>& a, const pair<U1, U2>& b) {
  return !(a < b);
}

}  // namespace heddle
