// A layout and an accessor that the library knows nothing of.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/interop/mdspan.hpp>

namespace outside {

/// A matrix in square tiles. Those at the edges are padded, so it has neither strides nor, in general, a full span.
template <std::size_t Side>
struct Tiled {
  template <class Extents>
  class mapping {
   public:
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using size_type = typename Extents::size_type;
    using rank_type = std::size_t;
    using layout_type = Tiled;

    mapping() = default;
    HEDDLE_FUNCTION constexpr explicit mapping(const Extents& shape) : shape_(shape) {}

    HEDDLE_FUNCTION constexpr const Extents& extents() const { return shape_; }
    HEDDLE_FUNCTION constexpr index_type operator()(index_type i, index_type j) const {
      return ((i / side * tiles(1) + j / side) * side + i % side) * side + j % side;
    }
    HEDDLE_FUNCTION constexpr index_type required_span_size() const { return tiles(0) * tiles(1) * side * side; }

    HEDDLE_FUNCTION static constexpr bool is_always_unique() { return true; }
    HEDDLE_FUNCTION static constexpr bool is_always_exhaustive() { return false; }
    HEDDLE_FUNCTION static constexpr bool is_always_strided() { return false; }
    HEDDLE_FUNCTION static constexpr bool is_unique() { return true; }
    HEDDLE_FUNCTION constexpr bool is_exhaustive() const {
      return required_span_size() == shape_.extent(0) * shape_.extent(1);
    }
    HEDDLE_FUNCTION static constexpr bool is_strided() { return false; }
    HEDDLE_FUNCTION constexpr bool operator==(const mapping& other) const { return shape_ == other.shape_; }

   private:
    static constexpr auto side = static_cast<index_type>(Side);
    HEDDLE_FUNCTION constexpr index_type tiles(std::size_t r) const { return (shape_.extent(r) + side - 1) / side; }
    Extents shape_;
  };
};

/// A value and its derivatives, of which a View uses as many as it was told.
struct Dual {
  static constexpr std::size_t most = 4;
  double part[most] = {};
};

template <class Scalar>
struct DualReference {
  HEDDLE_FUNCTION Scalar& operator[](std::size_t k) const { return first[k * stride]; }
  HEDDLE_FUNCTION operator Dual() const {
    Dual value;
    for (std::size_t k = 0; k != width; ++k) value.part[k] = (*this)[k];
    return value;
  }
  HEDDLE_FUNCTION const DualReference& operator=(
      const Dual& value) const {  // NOLINT(misc-unconventional-assign-operator)
    for (std::size_t k = 0; k != width; ++k) (*this)[k] = value.part[k];
    return *this;
  }

  Scalar* first;
  std::size_t width, stride;
};

/// Keeps all values together, then all first derivatives, and so on.
template <class T>
struct DualAccessor {
  using Scalar = std::conditional_t<std::is_const_v<T>, const double, double>;
  using offset_policy = DualAccessor;
  using element_type = T;
  using reference = DualReference<Scalar>;
  using data_handle_type = Scalar*;

  DualAccessor() = default;
  HEDDLE_FUNCTION constexpr DualAccessor(std::size_t parts, std::size_t distance) : width(parts), stride(distance) {}
  template <class Other>
  HEDDLE_FUNCTION constexpr DualAccessor(const DualAccessor<Other>& other) : width(other.width), stride(other.stride) {}

  HEDDLE_FUNCTION reference access(Scalar* data, std::size_t i) const { return {data + i, width, stride}; }
  HEDDLE_FUNCTION Scalar* offset(Scalar* data, std::size_t i) const { return data + i; }

  std::size_t width = 1, stride = 0;
};

template <class Mapping, class T>
HEDDLE_FUNCTION std::size_t allocation_size_from_mapping_and_accessor(const Mapping& mapping,
                                                                      const DualAccessor<T>& accessor) {
  return static_cast<std::size_t>(mapping.required_span_size()) * accessor.width;
}

template <class T, class Mapping>
HEDDLE_FUNCTION DualAccessor<T> accessor_from_mapping_and_accessor_arg(heddle::AccessorTypeTag<DualAccessor<T>> /*tag*/,
                                                                       const Mapping& mapping,
                                                                       heddle::AccessorArg_t width) {
  return {width.value, static_cast<std::size_t>(mapping.required_span_size())};
}

}  // namespace outside
