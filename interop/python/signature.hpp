// A View's type as a Python signature shows it, and so as the TypeError for a wrong argument does.
#pragma once

#include <nanobind/ndarray.h>

#include <cstddef>
#include <utility>

#include <heddle/interop/arrays/views.hpp>

namespace heddle::detail::arrays {

using nanobind::detail::const_name;

template <ElementKind Kind, std::size_t Bits>
constexpr auto dtype_text() {
  return const_name("dtype=") + const_name<Kind == ElementKind::integer>("int", "") +
         const_name<Kind == ElementKind::unsigned_integer>("uint", "") +
         const_name<Kind == ElementKind::real>("float", "") +
         const_name<Kind == ElementKind::complex_pair>("complex", "") +
         const_name<Kind == ElementKind::boolean>(const_name("bool"), const_name<Bits>());
}

template <class Extents, std::size_t... R>
constexpr auto shape_text(std::index_sequence<R...> /*ranks*/) {
  return nanobind::shape<(Extents::static_extent(R) == dynamic_extent
                              ? -1
                              : static_cast<std::ptrdiff_t>(Extents::static_extent(R)))...>::name;
}

template <IndexOrder Order, bool Writes>
constexpr auto layout_text() {
  return const_name<Order == IndexOrder::left>("order='F'", "") +
         const_name<Order == IndexOrder::right>("order='C'", "") +
         const_name<Order == IndexOrder::any>(
             const_name<Writes>("strides='positive, no overlap'", "strides='not negative'"), const_name(""));
}

template <DeviceKind Kind>
constexpr auto device_text() {
  return const_name("device='") + const_name<Kind == DeviceKind::cpu>("cpu", "") +
         const_name<Kind == DeviceKind::cuda>("cuda", "") + const_name<Kind == DeviceKind::pinned>("cuda_host", "") +
         const_name<Kind == DeviceKind::managed>("cuda_managed", "") +
         const_name<Kind == DeviceKind::emulated>("check", "") + const_name("'");
}

template <class V>
constexpr auto signature_of() {
  using Type = ArrayType<V>;
  return const_name<Type::on_device>("ndarray[", "numpy.ndarray[") +
         nanobind::detail::concat(
             arrays::dtype_text<Type::element.kind, Type::element.bits>(),
             arrays::shape_text<typename V::traits::extents_type>(std::make_index_sequence<Type::rank>()),
             arrays::layout_text<Type::order, Type::writes>(), arrays::device_text<Type::device>(),
             const_name("aligned=") + const_name<alignof(typename Type::Element)>(),
             const_name<Type::writes>("writable=True", "writable=False")) +
         const_name("]");
}

}  // namespace heddle::detail::arrays
