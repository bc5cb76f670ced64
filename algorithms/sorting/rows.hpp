// What the sorts move about: keys, each with a value or with none.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/bit.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/forward.hpp>
#include <heddle/base/plain_view.hpp>

namespace heddle::detail::sorting {

template <class T, bool Strided>
struct Column {
  using value_type = T;
  static constexpr bool strided = Strided;
  T* data;
  std::size_t stride;
  HEDDLE_FORCEINLINE_FUNCTION T& operator[](std::size_t i) const { return data[Strided ? i * stride : i]; }
};

/// Stands for the values of a sort that has none.
struct NoColumn {
  struct value_type {};
  static constexpr bool strided = false;
};

template <class V>
HEDDLE_FORCEINLINE_FUNCTION auto column_of(const V& view, std::size_t first = 0) {
  static_assert(V::rank == 1, "heddle: a sort takes Views of rank 1");
  static_assert(!std::is_const_v<typename V::value_type>, "heddle: a View of const elements cannot be sorted");
  return Column<typename V::value_type, std::is_same_v<typename V::array_layout, LayoutStride>>{
      detail::plain_data(view) + first * view.stride(0), view.stride(0)};
}

template <class Keys, class Values = NoColumn>
struct Rows {
  using Key = typename Keys::value_type;
  using Value = typename Values::value_type;
  static constexpr bool has_values = !std::is_same_v<Values, NoColumn>, strided = Keys::strided || Values::strided;

  struct Row {
    Key key;
    Value value;
  };

  HEDDLE_FORCEINLINE_FUNCTION Row take(std::size_t i) const {
    if constexpr (has_values)
      return {std::move(keys[i]), std::move(values[i])};
    else
      return {std::move(keys[i]), {}};
  }
  HEDDLE_FORCEINLINE_FUNCTION void put(std::size_t i, Row& row) const {
    keys[i] = std::move(row.key);
    if constexpr (has_values) values[i] = std::move(row.value);
  }
  HEDDLE_FORCEINLINE_FUNCTION void move(std::size_t i, const Rows& from, std::size_t j) const {
    keys[i] = std::move(from.keys[j]);
    if constexpr (has_values) values[i] = std::move(from.values[j]);
  }

  Keys keys;
  Values values;
};

template <class Keys, class Values = NoColumn>
HEDDLE_FORCEINLINE_FUNCTION Rows<Keys, Values> rows_of(const Keys& keys, const Values& values = {}) {
  return {keys, values};
}

template <class KeyView, class ValueView>
HEDDLE_FORCEINLINE_FUNCTION auto paired_rows(const char* call, const KeyView& keys, const ValueView& values) {
  if (keys.extent(0) != values.extent(0)) {
    fail({call, ": there are ", keys.extent(0), " keys in ", keys.impl_label(), ", but ", values.extent(0),
          " values in ", values.impl_label()});
  }
  return sorting::rows_of(sorting::column_of(keys), sorting::column_of(values));
}

/// The order when none is given: `<`, made total for `float` and `double` as IEEE 754's totalOrder does.
struct Ascending {
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_same_v<T, float>)
      return ordered(heddle::bit_cast<int>(a)) < ordered(heddle::bit_cast<int>(b));
    else if constexpr (std::is_same_v<T, double>)
      return ordered(heddle::bit_cast<long long>(a)) < ordered(heddle::bit_cast<long long>(b));
    else
      return a < b;
  }

 private:
  /// Negative numbers are stored as a sign and a magnitude, so their order is the reverse of their bits'.
  template <class Bits>
  HEDDLE_FORCEINLINE_FUNCTION static Bits ordered(Bits bits) {
    return bits ^ static_cast<Bits>(static_cast<std::make_unsigned_t<Bits>>(bits >> (bits_in<Bits> - 1)) >> 1);
  }
};

}  // namespace heddle::detail::sorting
