// Conversions between a View and an mdspan. They use only members that the standard names, so they need no header.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/interop/mdspan/mdspan.hpp>
#include <heddle/view/view.hpp>

namespace heddle::detail {

template <class T>
concept MdspanLike = requires(const T& array) {
  array.data_handle();
  array.is_exhaustive();
  requires ExtentsLike<typename T::extents_type>;
};

template <class T>
inline constexpr bool is_own_mdspan = false;
template <class... Arguments>
inline constexpr bool is_own_mdspan<mdspan<Arguments...>> = true;

/// The default accessor of any library: a template of the element alone that has no state and gives plain references.
template <class Accessor>
inline constexpr bool is_default_accessor = false;
template <template <class> class Accessor, class T>
inline constexpr bool is_default_accessor<Accessor<T>> =
    std::is_empty_v<Accessor<T>>&& std::is_same_v<typename Accessor<T>::data_handle_type, T*>&& std::is_same_v<
        typename Accessor<T>::reference, T&>&& std::is_same_v<typename Accessor<T>::offset_policy, Accessor<T>>;

/// An accessor converts if its type says so. Another library's default one stands for Heddle's.
template <class Mdspan>
using AccessorOf = std::conditional_t<!is_own_mdspan<Mdspan> && is_default_accessor<typename Mdspan::accessor_type>,
                                      default_accessor<typename Mdspan::element_type>, typename Mdspan::accessor_type>;

template <MdspanLike From, class Data, class... Properties>
inline constexpr bool mdspan_converts<From, View<Data, Properties...>> = [] {
  using To = ViewTraits<Data, Properties...>;
  return AddsConst<typename From::element_type, typename To::value_type> &&
         std::is_constructible_v<typename To::mapping_type, typename From::mapping_type> &&
         std::is_constructible_v<typename To::accessor_type, AccessorOf<From>>;
}();

template <class Data, class... Properties, MdspanLike To>
inline constexpr bool mdspan_converts<View<Data, Properties...>, To> = [] {
  using From = ViewTraits<Data, Properties...>;
  constexpr bool maps = is_own_mdspan<To>
                            ? std::is_constructible_v<typename To::mapping_type, typename From::mapping_type>
                            : From::impl_has_strides && AlwaysStrided<typename To::mapping_type> &&
                                  detail::extents_agree<typename To::extents_type, typename From::extents_type>();
  return AddsConst<typename From::value_type, typename To::element_type> && maps &&
         std::is_constructible_v<AccessorOf<To>, typename From::accessor_type>;
}();

template <MdspanLike From, class Data, class... Properties>
struct MdspanConversion<From, View<Data, Properties...>> {
  using To = View<Data, Properties...>;
  HEDDLE_FUNCTION static To convert(const From& from) {
    const auto data = detail::handle_as<std::remove_cvref_t<decltype(To().impl_handle())>>(from.data_handle());
    if constexpr (To::traits::impl_is_customized)
      return To(data, from.mapping(), typename To::accessor_type(from.accessor()));
    else
      return To(data, from.mapping());
  }
};

template <class Data, class... Properties, MdspanLike To>
struct MdspanConversion<View<Data, Properties...>, To> {
  using From = View<Data, Properties...>;
  using Mapping = typename To::mapping_type;

  HEDDLE_FUNCTION static To convert(const From& from) {
    const auto data = detail::handle_as<typename To::data_handle_type>(from.impl_handle());
    if constexpr (is_own_mdspan<To>)
      return To(data, Mapping(from.mapping()), typename To::accessor_type(from.accessor()));
    else
      return To(data, mapping_of(from, std::make_index_sequence<From::rank()>()));
  }

  /// Another library's mapping is made from what its constructors take, and must then have the same strides.
  template <std::size_t... R>
  HEDDLE_FUNCTION static Mapping mapping_of(const From& from, std::index_sequence<R...> ranks) {
    using Index = typename To::index_type;
    using Own = layout_stride::mapping<extents<Index, To::static_extent(R)...>>;
    const auto name = [&] { return from.impl_label(); };
    const Own own = detail::convert_mapping<Own, false>(from.mapping(), name, ranks);
    const typename To::extents_type shape(own.extents().extent(R)...);
    const Mapping made = [&] {
      if constexpr (requires { Mapping::padding_value; } && sizeof...(R) > 1) {
        const bool left = Mapping(shape).stride(0) == 1 && own.stride(0) == 1;
        return Mapping(shape, own.impl_size() == 0 ? Index{1} : own.stride(left ? 1 : sizeof...(R) - 2));
      } else if constexpr (std::is_constructible_v<Mapping, typename To::extents_type>) {
        return Mapping(shape);
      } else {
        return Mapping(shape, std::array<Index, sizeof...(R)>{own.stride(R)...});
      }
    }();
    if constexpr (sizeof...(R) > 0) {
      for (std::size_t r = 0; r != sizeof...(R) && own.impl_size() != 0; ++r) {
        const auto has = static_cast<std::size_t>(own.stride(r)), gets = static_cast<std::size_t>(made.stride(r));
        if (own.extents().extent(r) > 1 && has != gets) detail::refuse_stride(name(), r, has, gets);
      }
    }
    return made;
  }
};

}  // namespace heddle::detail
