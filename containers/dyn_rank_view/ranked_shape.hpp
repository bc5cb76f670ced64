// Converts between the shape of a DynRankView, whose rank is a run-time value, and the mapping of rank 7 that holds it.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/view/shape.hpp>

namespace heddle::detail {

inline constexpr std::size_t max_dynamic_rank = 7;

template <class Layout, class... Args>
concept RankedArguments = Numbers<Args...> ||(sizeof...(Args) == 1 && (std::is_same_v<Args, Layout> && ...));

/// Traits are those of the View of rank 7. The rows of LayoutRight lie along the last dimension that was given.
template <class Traits>
class RankedShape {
  static_assert(Traits::impl_has_strides, "heddle: a DynRankView needs a built-in layout");
  using Layout = CarrierOf<Traits>;
  using Mapping = typename Traits::mapping_type;
  static constexpr bool left = std::is_same_v<Layout, LayoutLeft>, strided = std::is_same_v<Layout, LayoutStride>;

 public:
  /// If the accessor takes a number and `argument` is unset, the last number is the accessor's.
  HEDDLE_FUNCTION constexpr RankedShape(Label label, std::size_t argument, const Layout& given)
      : label_(label), layout_(given), argument_(argument) {
    for (unsigned r = 0; r != max_rank; ++r) rank = given.dimension[r] != unset ? r + 1 : rank;
    if (TakesAccessorArgument<Traits> && argument == unset && rank > 0) argument_ = given.dimension[--rank];
    if (rank > max_dynamic_rank && given.dimension[--rank] > 1)
      fail(
          {"DynRankView ", label, " has at most 7 dimensions, but was given an eighth extent of ", given.dimension[7]});
    if (rank == max_dynamic_rank) {
      while (rank > 0 && given.dimension[rank - 1] == unset) --rank;
    }
    for (unsigned r = 0; r != max_rank; ++r)
      layout_.dimension[r] = r >= rank ? unset : given.dimension[r] == unset ? 1 : given.dimension[r];
  }
  template <NumberLike... Extents>
  HEDDLE_FUNCTION constexpr RankedShape(Label label, std::size_t argument, const Extents&... given)
      : RankedShape(label, argument, from_numbers(label, given...)) {}

  /// Validates the extents before an allocation, and pads the rows if asked to.
  void check(bool pad) {
    ViewKind kind = kind_of_view<std::remove_pointer_t<typename Traits::pointer_type>, typename Traits::extents_type>;
    kind.rank = rank;
    for (std::size_t r = rank; r != max_rank; ++r) kind.static_extent[r] = 1;
    layout_ = detail::checked_layout(label_, kind, layout_, pad);
  }

  HEDDLE_FUNCTION constexpr Mapping mapping() const {
    std::size_t lengths[max_dynamic_rank] = {};
    for (unsigned r = 0; r != max_dynamic_rank; ++r) lengths[r] = r < rank ? layout_.dimension[r] : 1;
    if constexpr (strided)
      return Mapping(Unchecked(), lengths, layout_.stride);
    else
      return in_rows(lengths, rank, layout_.stride);
  }
  HEDDLE_FUNCTION constexpr auto accessor() const {
    return detail::make_accessor<typename Traits::accessor_type>(label_, mapping(), argument_);
  }
  HEDDLE_FUNCTION constexpr std::size_t bytes() const {
    return detail::scalars_for(mapping(), accessor()) * sizeof(std::remove_pointer_t<typename Traits::pointer_type>);
  }

  /// The View of rank 7, from the first argument of its constructor. Only a host's options can allocate.
  template <class V, IsAllocOptions Options>
  V make(const Options& options) const {
    return V(options, mapping(), accessor());
  }
  template <class V, class Source>
  requires(!IsAllocOptions<std::remove_const_t<Source>>) HEDDLE_FUNCTION V make(Source& source)
  const { return V(source, mapping(), accessor()); }

  /// The mapping of the first `count` dimensions of a View. It fails if the layout cannot hold their strides.
  template <class V>
  HEDDLE_FUNCTION static Mapping mapping_like(const V& view, unsigned count) {
    std::size_t lengths[max_dynamic_rank] = {}, strides[max_dynamic_rank] = {};
    for (unsigned r = 0; r != max_dynamic_rank; ++r) {
      lengths[r] = static_cast<std::size_t>(view.extent(r));
      strides[r] = r < count ? static_cast<std::size_t>(view.stride(r)) : 1;
    }
    if constexpr (strided) {
      return Mapping(Unchecked(), lengths, strides);
    } else {
      // The stride of a dimension of extent 1 says nothing.
      std::size_t pitch = unset;
      for (unsigned k = count; k > 1; --k) {
        const unsigned r = left ? k - 1 : count - k;
        if (lengths[r] > 1 || count == 2) pitch = strides[r];
      }
      const Mapping mapping = in_rows(lengths, count, pitch);
      for (unsigned r = 0; r != count && view.size() != 0; ++r) {
        const auto stride = static_cast<std::size_t>(mapping.stride(r));
        if (lengths[r] > 1 && stride != strides[r]) detail::refuse_stride(view.impl_label(), r, strides[r], stride);
      }
      return mapping;
    }
  }

  template <class V>
  HEDDLE_FUNCTION static constexpr Layout layout_of(const V& view, unsigned count) {
    Layout layout;
    for (unsigned r = 0; r != count; ++r) {
      layout.dimension[r] = static_cast<std::size_t>(view.extent(r));
      if constexpr (strided) layout.stride[r] = static_cast<std::size_t>(view.stride(r));
    }
    // Programs change the rank of such a layout, so it has a stride only if there are gaps.
    if constexpr (!strided) {
      const auto pitch = count < 2 ? unset : static_cast<std::size_t>(view.stride(left ? 1 : count - 2));
      if (count > 1 && pitch != layout.dimension[left ? 0 : count - 1]) layout.stride = pitch;
    }
    return layout;
  }

  unsigned rank = 0;

 private:
  HEDDLE_FUNCTION static constexpr Mapping in_rows(const std::size_t* lengths, unsigned count, std::size_t pitch) {
    std::size_t strides[max_dynamic_rank] = {}, step = 1;
    for (unsigned k = 0; k != max_dynamic_rank; ++k) {
      const unsigned r = left ? k : max_dynamic_rank - 1 - k;
      strides[r] = step;
      step *= lengths[r];
      if (count > 1 && r == (left ? 0 : count - 1) && pitch != unset && pitch > step) step = pitch;
    }
    return Mapping(Unchecked(), lengths, strides);
  }

  /// Unlike for a View, any extent may be `unset`.
  template <class... Extents>
  HEDDLE_FUNCTION static constexpr Layout from_numbers(Label label, const Extents&... numbers) {
    static_assert(sizeof...(Extents) <= max_rank, "heddle: a DynRankView has at most 7 dimensions");
    static_assert(sizeof...(Extents) == 0 || !strided,
                  "heddle: a strided DynRankView needs a LayoutStride, not extents");
    const Number given[] = {Number(numbers)..., Number()};
    Layout result;
    for (std::size_t r = 0; r != sizeof...(Extents); ++r) {
      if (given[r].negative()) detail::refuse_extent(label, r, given[r]);
      result.dimension[r] = given[r].as();
    }
    return result;
  }

  Label label_;
  Layout layout_;
  std::size_t argument_;
};

}  // namespace heddle::detail
