// Converts between Views and the descriptions of other libraries' arrays.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/core.hpp>
#include <heddle/interop/arrays/description.hpp>
#include <heddle/interop/arrays/ownership.hpp>

namespace heddle::detail::arrays {

template <class T, class... List>
concept AmongTypes = (std::is_same_v<T, List> || ...);

/// DLPack's description of T. `bits` is 0 if DLPack has no such type.
template <class T>
constexpr ElementFormat format_of() {
  constexpr unsigned bits = 8 * sizeof(T);
  if constexpr (std::is_same_v<T, bool>)
    return {ElementKind::boolean, bits};
  else if constexpr (std::is_integral_v<T> && bits <= 64)
    return {std::is_signed_v<T> ? ElementKind::integer : ElementKind::unsigned_integer, bits};
  else if constexpr (AmongTypes<T, float, double>)
    return {ElementKind::real, bits};
  else if constexpr (AmongTypes<T, complex<float>, complex<double>, std::complex<float>, std::complex<double>>)
    return {ElementKind::complex_pair, bits};
  else
    return {ElementKind::integer, 0};
}

template <class Memory>
constexpr DeviceKind device_kind_of() {
  // Check's memory is not CUDA's, and another library must not give it to a real GPU.
#ifdef HEDDLE_ENABLE_CUDA
  constexpr DeviceKind own = DeviceKind::cuda;
#else
  constexpr DeviceKind own = DeviceKind::emulated;
#endif
  using Base = typename Memory::impl_built_in;
  return std::is_same_v<Base, HostSpace>               ? DeviceKind::cpu
         : std::is_same_v<Base, SharedHostPinnedSpace> ? DeviceKind::pinned
         : std::is_same_v<Base, SharedSpace>           ? DeviceKind::managed
                                                       : own;
}

template <class T>
inline constexpr bool has_format = arrays::format_of<T>().bits != 0;

template <class V>
concept Exchangeable =
    has_format<typename V::non_const_value_type> && V::traits::impl_has_strides && !V::traits::impl_is_customized &&
    requires {
  typename V::memory_space::impl_built_in;
};

/// A View's type in DLPack's terms.
template <class V>
struct ArrayType {
  static_assert(Exchangeable<V>,
                "heddle: only Views of bool, integers, float, double and complex numbers are exchanged with other "
                "libraries, and only with Heddle's own layouts, accessors and memory spaces");
  using Element = typename V::value_type;
  static constexpr ElementFormat element = arrays::format_of<std::remove_const_t<Element>>();
  static constexpr DeviceKind device = arrays::device_kind_of<typename V::memory_space>();
  static constexpr IndexOrder order = V::traits::layout_type::impl_order;
  static constexpr std::size_t rank = V::traits::rank;
  static constexpr bool writes = !std::is_const_v<Element>, on_device = device != DeviceKind::cpu;
};

/// Where the arrays must be that `space` is to use through a V.
template <class V, class Space>
ArrayDevice device_for([[maybe_unused]] const Space& space) {
  if constexpr (arrays::is_device_only(ArrayType<V>::device))
    return {ArrayType<V>::device, space.device_number()};
  else
    return {ArrayType<V>::device};
}

template <class V>
ArrayFit fit_to(const ArrayDescription& array, ArrayDevice device) {
  using Type = ArrayType<V>;
  constexpr std::size_t padding = V::traits::layout_type::impl_padding;
  static_assert(padding == 0 || padding == dynamic_extent, "heddle: a View with a fixed padding cannot take an array");
  std::size_t extents[max_rank] = {};
  for (std::size_t r = 0; r != Type::rank; ++r) extents[r] = V::traits::extents_type::static_extent(r);
  return arrays::fit(array, {Type::element, device, Type::rank, extents, Type::order, alignof(typename Type::Element),
                             most_of<typename V::traits::index_type>, Type::writes});
}

/// A View of an array that fits it. `allocation` is set to an owner of the array, since an Unmanaged View is not one.
template <class V>
V view_of(const ArrayDescription& array, const ArrayFit& shape, ArrayOwner owner, Allocation& allocation) {
  const typename V::mapping_type mapping(Unchecked(), shape.extents, shape.strides);
  const std::size_t bytes = static_cast<std::size_t>(mapping.required_span_size()) * sizeof(typename V::value_type);
  allocation = arrays::adopt(std::move(owner), array.data, bytes, ArrayType<V>::on_device);
  return V(allocation, static_cast<typename V::pointer_type>(array.data), mapping);
}

/// A View as another library sees it. It shares the View's allocation.
class LentView {
 public:
  template <class V>
  explicit LentView(const V& view)
      : array{view.size() == 0 ? nullptr : const_cast<typename V::non_const_value_type*>(view.data()),
              ArrayType<V>::element,
              {ArrayType<V>::device},
              static_cast<int>(ArrayType<V>::rank),
              extents_,
              strides_,
              !ArrayType<V>::writes},
        loan_(view.impl_allocation(), view.data(), view.span() * sizeof(typename V::value_type)) {
    if (view.size() > 0 && view.data() == nullptr) detail::fail({"a View with no memory cannot become an array"});
    for (std::size_t r = 0; r != ArrayType<V>::rank; ++r) {
      extents_[r] = static_cast<std::int64_t>(view.extent(r));
      strides_[r] = static_cast<std::int64_t>(view.stride(r));
    }
    if (arrays::is_device_only(array.device.kind)) array.device.number = arrays::device_number_of(array.data);
  }

  ArrayDescription array;

 private:
  std::int64_t extents_[max_rank] = {}, strides_[max_rank] = {};
  ArrayLoan loan_;
};

}  // namespace heddle::detail::arrays
