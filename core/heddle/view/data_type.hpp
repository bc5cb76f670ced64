// Converts between a data type such as `double**[3]`, and an element type with extents.
#pragma once

#include <cstddef>

#include <heddle/layout/extents.hpp>

namespace heddle::detail {

/// Dynamic extents come first, then the static ones. `double(*)[3]` and `double[][3]` mean the same as `double*[3]`.
template <class T, std::size_t... Static>
struct DataType {
  using element = T;
  template <class Index>
  using extents_type = extents<Index, Static...>;
  /// The same data type around another element type.
  template <class Other>
  using with = Other;
};
template <class T, std::size_t... Static>
struct DataType<T*, Static...> : DataType<T, dynamic_extent, Static...> {
  template <class Other>
  using with = typename DataType<T, dynamic_extent, Static...>::template with<Other>*;
};
template <class T, std::size_t N, std::size_t... Static>
struct DataType<T[N], Static...> : DataType<T, Static..., N> {
  template <class Other>
  using with = typename DataType<T, Static..., N>::template with<Other>[N];
};
template <class T>
struct DataType<T[]> : DataType<T, dynamic_extent> {
  template <class Other>
  using with = typename DataType<T, dynamic_extent>::template with<Other>[];
};

/// The data type for an element type and extents. An extent that a data type cannot spell, a zero or a static one
/// before a dynamic one, becomes dynamic.
template <class T, class Extents>
struct DataOf {
  using type = T;
};
template <class T, class Index, std::size_t First, std::size_t... Rest>
struct DataOf<T, extents<Index, First, Rest...>> : DataOf<T*, extents<Index, Rest...>> {};
template <class T, class Index, std::size_t First, std::size_t... Rest>
requires(((First != dynamic_extent && First != 0) && ... &&
          (Rest != dynamic_extent && Rest != 0))) struct DataOf<T, extents<Index, First, Rest...>> {
  using type = typename DataOf<T, extents<Index, Rest...>>::type[First];
};

/// T with Rank dynamic dimensions.
template <class T, std::size_t Rank>
struct DataOfRank : DataOfRank<T*, Rank - 1> {};
template <class T>
struct DataOfRank<T, 0> {
  using type = T;
};

}  // namespace heddle::detail
