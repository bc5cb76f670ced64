// Kokkos' further spellings for Views.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/core.hpp>

#ifndef MDSPAN_USE_PAREN_OPERATOR
/// Whether an mdspan can be indexed as `a(i, j)`.
#define MDSPAN_USE_PAREN_OPERATOR 1
#endif
#ifndef MDSPAN_USE_BRACKET_OPERATOR
#ifdef __cpp_multidimensional_subscript
#define MDSPAN_USE_BRACKET_OPERATOR 1
#else
/// Whether an mdspan can be indexed as `a[i, j]`, which needs C++23.
#define MDSPAN_USE_BRACKET_OPERATOR 0
#endif
#endif

namespace heddle {

/// The highest rank of a View.
inline constexpr std::size_t ARRAY_LAYOUT_MAX_RANK = detail::max_rank;

/// A floating-point number may index a View. It loses its fraction.
template <class T>
requires std::is_floating_point_v<T>
inline constexpr bool detail::may_index<T> = true;

/// The memory traits of an ordinary View, which owns its memory.
using MemoryManaged = MemoryTraits<>;
/// Short for `MemoryTraits<RandomAccess>`.
using MemoryRandomAccess = MemoryTraits<RandomAccess>;

/// An older spelling of `view_alloc(label, WithoutInitializing)`.
struct ViewAllocateWithoutInitializing : detail::AllocOptions<detail::no_initialization> {
  explicit ViewAllocateWithoutInitializing(detail::Label name = {}) : GatheredOptions{name} {}
};

namespace detail::exposed {
template <class T>
struct WrappedPointer {
  HEDDLE_FUNCTION constexpr operator T*() const { return data; }
  T* data;
  std::size_t accessor_argument;
};
}  // namespace detail::exposed

/// Marks a pointer as memory that a View is to wrap.
template <class T>
HEDDLE_FUNCTION constexpr T* view_wrap(T* data) {
  return data;
}
template <class T>
HEDDLE_FUNCTION constexpr detail::exposed::WrappedPointer<T> view_wrap(T* data, AccessorArg_t argument) {
  return {data, argument.value};
}

/// Whether the types alone show that a From can be assigned to a To.
template <class To, class From>
inline constexpr bool is_always_assignable_v =
    !std::is_const_v<std::remove_reference_t<To>> &&
    detail::Assignable<typename std::remove_cvref_t<To>::traits, typename std::remove_cvref_t<From>::traits> &&
    std::remove_cvref_t<To>::rank_dynamic() >= std::remove_cvref_t<From>::rank_dynamic();
/// `is_always_assignable_v` as a type.
template <class To, class From>
struct is_always_assignable : std::bool_constant<is_always_assignable_v<To, From>> {};

/// The type of `mdspan_non_standard`.
struct mdspan_non_standard_tag {
  using impl_takes_any_strides = void;
};
/// As the first argument of a strided mapping's constructor, it allows any strides.
inline constexpr mdspan_non_standard_tag mdspan_non_standard{};

namespace Experimental {
using heddle::layout_left_padded, heddle::layout_right_padded;

/// Extents of this rank, all of them dynamic.
template <std::size_t Rank, class Index = std::size_t>
using dims = dextents<Index, Rank>;

/// The accessor of a View of `T` in `Memory`, for use in an mdspan.
template <class T, class Memory = typename DefaultExecutionSpace::memory_space, class Traits = MemoryTraits<>>
using Accessor = detail::ViewAccessor<T, Memory, Traits::impl_value&(Unmanaged | Atomic)>;
}  // namespace Experimental

}  // namespace heddle
