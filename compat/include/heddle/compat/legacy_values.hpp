// Spellings of swap and of the atomics that only Kokkos programs use.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/array.hpp>
#include <heddle/base/atomic.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {
namespace detail {

template <class T>
concept SwapsByMoving = std::is_move_constructible_v<T> && std::is_move_assignable_v<T>;
template <class T>
concept MovesWithoutThrowing = std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T>;

}  // namespace detail

/// Swaps two values, or the elements of two arrays. Unlike `std::swap`, kernels can call it.
template <detail::SwapsByMoving T>
HEDDLE_FUNCTION constexpr void kokkos_swap(T& a, T& b) noexcept(detail::MovesWithoutThrowing<T>) {
  T held(static_cast<T&&>(a));
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(held);
}

// Elements are swapped by an unqualified call, so that a type's own kokkos_swap is found.
template <class T, std::size_t N>
requires requires(std::remove_all_extents_t<T>& x) { kokkos_swap(x, x); }
HEDDLE_FUNCTION constexpr void kokkos_swap(T (&a)[N], T (&b)[N]) noexcept(noexcept(
    kokkos_swap(std::declval<std::remove_all_extents_t<T>&>(), std::declval<std::remove_all_extents_t<T>&>()))) {
  for (std::size_t i = 0; i != N; ++i) kokkos_swap(a[i], b[i]);
}

template <class T, std::size_t N>
requires(N == 0 || requires(T & x) { kokkos_swap(x, x); }) HEDDLE_FUNCTION constexpr void kokkos_swap(
    Array<T, N>& a, Array<T, N>& b) noexcept(noexcept(kokkos_swap(a.elements_, b.elements_))) {
  kokkos_swap(a.elements_, b.elements_);
}

/// An older spelling of `atomic_inc`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_increment(volatile T* address) {
  heddle::atomic_inc(address);
}
/// An older spelling of `atomic_dec`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_decrement(volatile T* address) {
  heddle::atomic_dec(address);
}
/// An older spelling of `atomic_store`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_assign(volatile T* address, std::type_identity_t<T> value) {
  heddle::atomic_store(address, value);
}

/// An older spelling of `atomic_load`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T volatile_load(const volatile T* address) {
  return heddle::atomic_load(address);
}
/// A plain read of `*address`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T safe_load(const T* address) {
  return *address;
}

/// Atomically stores `desired` if `*address` holds `expected`, and returns whether it did.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION bool atomic_compare_exchange_strong(volatile T* address, std::type_identity_t<T> expected,
                                                                std::type_identity_t<T> desired) {
  return detail::matches_expected(heddle::atomic_compare_exchange(address, expected, desired), expected);
}

}  // namespace heddle
