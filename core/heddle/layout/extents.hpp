// The extents of a multidimensional array, with the interface of `std::extents`.
#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

#include <heddle/base/forward.hpp>
#include <heddle/base/number.hpp>
#include <heddle/layout/refusals.hpp>

namespace heddle {

/// Stands for an extent that is not known when compiling.
inline constexpr std::size_t dynamic_extent = ~std::size_t{0};

namespace detail {
namespace exposed {

/// Marks a constructor that takes an array with an entry for each dimension, and checks nothing.
struct Unchecked {};

/// Sizes have a type of their own, so that a compiler knows that no store of an element changes them. This is a base,
/// because nvcc 13.0 gives an empty [[no_unique_address]] member room on the device and none on the host.
template <class Index, std::size_t N>
struct Sizes {
  enum class Size : Index {};
  Size sizes[N] = {};
};
template <class Index>
struct Sizes<Index, 0> {};

}  // namespace exposed
using exposed::Sizes;
using exposed::Unchecked;

template <class T>
concept ExtentsLike = requires(const T& shape) {
  shape.extent(T::rank() + T::rank_dynamic() + T::static_extent(0));
  requires !requires { shape.size(); };
};

/// The size that the type of an array or a span fixes.
template <class T>
constexpr std::size_t fixed_size() {
  if constexpr (requires { std::tuple_size<T>::value; })
    return std::tuple_size<T>::value;
  else if constexpr (requires { requires T::extent != dynamic_extent; })
    return T::extent;
  else
    return dynamic_extent;
}
template <class T, std::size_t Size>
concept ListOfNumbers = (detail::fixed_size<T>() == Size) && requires(const T& list) {
  requires NumberLike<decltype(list[0])>;
};
/// Use this where Size is a member of a class template: clang 22 reuses the concept's answer for one class in the next.
template <class T, std::size_t Size>
inline constexpr bool is_list_of = ListOfNumbers<T, Size>;

/// Whether some array could have both kinds of extents.
template <class To, class From>
constexpr bool extents_agree() {
  bool agree = To::rank() == From::rank();
  for (std::size_t r = 0; agree && r != To::rank(); ++r) {
    agree = To::static_extent(r) == dynamic_extent || From::static_extent(r) == dynamic_extent ||
            To::static_extent(r) == From::static_extent(r);
  }
  return agree;
}

template <class Index>
inline constexpr auto most_of = static_cast<std::size_t>(std::numeric_limits<Index>::max());

/// Whether a conversion cannot fail.
template <class To, class From>
constexpr bool extents_always_fit() {
  bool fit = To::rank() == From::rank() && most_of<typename To::index_type> >= most_of<typename From::index_type>;
  for (std::size_t r = 0; r != To::rank(); ++r)
    fit = fit && (To::static_extent(r) == dynamic_extent || To::static_extent(r) == From::static_extent(r));
  return fit;
}
/// A concept, since clang 14 evaluates `explicit(...)` before it checks the constraints.
template <class To, class From>
concept AlwaysFits = ExtentsLike<From> && detail::extents_always_fit<To, From>();

}  // namespace detail

/// The extents of a multidimensional array, like `std::extents`. Each of `Static` is a size or `dynamic_extent`, and
/// only the dynamic ones are stored. Past the rank, every extent is 1.
template <class Index, std::size_t... Static>
class extents : detail::Sizes<Index, (0 + ... + (Static == dynamic_extent))> {
  static constexpr std::size_t count = sizeof...(Static), dynamic = (0 + ... + (Static == dynamic_extent));

 public:
  using index_type = Index;
  using size_type = std::make_unsigned_t<Index>;
  using rank_type = std::size_t;

  constexpr extents() = default;

  /// Takes the dynamic extents, or all of them. It is an error if one is negative, does not fit `Index`, or differs
  /// from a static extent.
  template <detail::NumberLike... Given>
  requires(sizeof...(Given) == count || sizeof...(Given) == dynamic)
      HEDDLE_FORCEINLINE_FUNCTION constexpr explicit extents(Given... given) {
    [[maybe_unused]] std::size_t k = 0;
    (take(sizeof...(Given) == count ? k++ : impl_nth_dynamic(k++), given), ...);
  }
  /// The same, from an array or a span of fixed size.
  template <class List>
  requires(detail::is_list_of<List, count> || detail::is_list_of<List, dynamic>)
      HEDDLE_FUNCTION constexpr explicit(!detail::is_list_of<List, dynamic>) extents(const List& given) {
    for (std::size_t k = 0; k != given.size(); ++k) take(given.size() == count ? k : impl_nth_dynamic(k), given[k]);
  }
  /// Converts other extents of the same rank, also another library's. It is explicit where it can fail.
  template <detail::ExtentsLike Other>
  requires(detail::extents_agree<extents, Other>())
      HEDDLE_FUNCTION constexpr explicit(!detail::AlwaysFits<extents, Other>) extents(const Other& other) {
    for (std::size_t r = 0; r != count; ++r) take(r, other.extent(r));
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr extents(detail::Unchecked /*tag*/, [[maybe_unused]] const std::size_t* all) {
    // Folds take the place of loops here, so that a View stays in registers at any optimisation level.
    if constexpr (dynamic > 0) {
      std::size_t k = 0;
      ((Static == dynamic_extent ? void(this->sizes[k++] = static_cast<typename extents::Size>(*all++)) : void(++all)),
       ...);
    }
  }

  HEDDLE_FUNCTION static constexpr rank_type rank() noexcept { return count; }
  /// The number of dynamic extents.
  HEDDLE_FUNCTION static constexpr rank_type rank_dynamic() noexcept { return dynamic; }

  /// The extent that the type fixes for dimension `r`, or `dynamic_extent`.
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t static_extent([[maybe_unused]] rank_type r) noexcept {
    std::size_t fixed = 1;
    [[maybe_unused]] std::size_t position = 0;
    ((fixed = r == position++ ? Static : fixed), ...);
    return fixed;
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr index_type extent(rank_type r) const noexcept {
    if constexpr (dynamic > 0 && impl_nth_dynamic(dynamic - 1) < dynamic) {
      if (r < dynamic) return static_cast<Index>(this->sizes[r]);
    } else if constexpr (dynamic > 0) {
      if (static_extent(r) == dynamic_extent) return static_cast<Index>(this->sizes[dynamic_before(r)]);
    }
    if constexpr (dynamic == count)
      return 1;
    else
      return static_cast<Index>(static_extent(r));
  }

  template <detail::ExtentsLike Other>
  HEDDLE_FUNCTION constexpr bool operator==(const Other& other) const noexcept {
    bool same = count == Other::rank();
    for (std::size_t r = 0; same && r != count; ++r)
      same = static_cast<std::size_t>(extent(r)) == static_cast<std::size_t>(other.extent(r));
    return same;
  }

  /// The dimension of the k-th dynamic extent, or the rank if there are not that many.
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t impl_nth_dynamic([[maybe_unused]] std::size_t k) {
    std::size_t r = 0;
    [[maybe_unused]] std::size_t seen = 0;
    ((r += (seen += Static == dynamic_extent ? 1 : 0) <= k ? 1 : 0), ...);
    return r;
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t dynamic_before([[maybe_unused]] std::size_t r) {
    std::size_t before = 0;
    [[maybe_unused]] std::size_t position = 0;
    ((before += position++ < r && Static == dynamic_extent ? 1 : 0), ...);
    return before;
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr void take(std::size_t r, detail::Number given) {
    if (given.negative()) detail::refuse_extent("(extents)", r, given);
    if (!given.fits<Index>()) detail::refuse_for_index_type("(extents)", given.as(), detail::most_of<Index>);
    if (static_extent(r) != dynamic_extent) {
      if (given.as() != static_extent(r)) detail::refuse_static_extent("(extents)", r, given.as(), static_extent(r));
    } else if constexpr (dynamic > 0) {
      this->sizes[dynamic_before(r)] = static_cast<typename extents::Size>(given.as<Index>());
    }
  }
};

namespace detail {

template <class Any>
inline constexpr std::size_t dynamic_for = dynamic_extent;

template <class Index, std::size_t Rank, std::size_t... Static>
struct DynamicExtents : DynamicExtents<Index, Rank - 1, dynamic_extent, Static...> {};
template <class Index, std::size_t... Static>
struct DynamicExtents<Index, 0, Static...> {
  using type = extents<Index, Static...>;
};

}  // namespace detail

template <detail::NumberLike... Given>
explicit extents(Given...) -> extents<std::size_t, detail::dynamic_for<Given>...>;

/// Extents that are all dynamic.
template <class Index, std::size_t Rank>
using dextents = typename detail::DynamicExtents<Index, Rank>::type;

}  // namespace heddle
