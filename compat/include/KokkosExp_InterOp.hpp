// One spelling for each kind of View, so that a binding to Python has few types to register.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <type_traits>

#include <Kokkos_Core.hpp>

namespace heddle {

template <class T, class... Properties>
class DynRankView;

namespace detail {

template <template <class...> class Kind, class Data, class V>
using WithPlainArguments =
    std::conditional_t<V::memory_traits::impl_value == 0,
                       Kind<Data, typename V::array_layout, typename V::memory_space>,
                       Kind<Data, typename V::array_layout, typename V::memory_space, typename V::memory_traits>>;

template <class V>
struct PythonView {
  static_assert(sizeof(V) == 0, "heddle: python_view_type takes a View or a DynRankView");
  using type = V;
};
template <class Data, class... Properties>
struct PythonView<View<Data, Properties...>> {
  using Given = View<Data, Properties...>;
  using type = WithPlainArguments<View, typename Given::data_type, Given>;
};
template <class T, class... Properties>
struct PythonView<DynRankView<T, Properties...>> {
  using type = WithPlainArguments<DynRankView, T, DynRankView<T, Properties...>>;
};

}  // namespace detail

namespace Experimental {

/// The View or DynRankView whose arguments are the data type, the layout, the memory space, and any memory traits.
template <class V>
struct python_view_type {
  using type = typename detail::PythonView<std::remove_cvref_t<V>>::type;
};
/// Short for `python_view_type<V>::type`.
template <class V>
using python_view_type_t = typename python_view_type<V>::type;

/// The same elements as a `python_view_type_t<V>`. Nothing is copied.
template <class V>
python_view_type_t<V> as_python_type(const V& view) {
  return view;
}

}  // namespace Experimental
}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
