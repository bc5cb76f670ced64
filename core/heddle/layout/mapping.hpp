// The mapping from indices to offsets that all built-in layouts share. It has the interface of mdspan's mappings.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/array.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/layout/mdspan_layouts.hpp>

namespace heddle::detail {

// These have names because g++ 12 crashes when it deduces a mapping from a constructor that spells them out.
template <class T>
concept Subscripted = requires(const T& list) {
  list[0];
};
template <class T>
concept StridesTag = requires {
  typename T::impl_takes_any_strides;
};
template <class T>
concept HasAccessor = requires {
  typename T::accessor_type;
};

namespace exposed {
/// What `strides()` returns: an Array that also converts to a std::array.
template <class Index, std::size_t N>
struct StrideList : Array<Index, N> {
  template <template <class, std::size_t> class List>
  requires(!std::is_base_of_v<List<Index, N>, Array<Index, N>>) HEDDLE_FUNCTION constexpr operator List<Index, N>()
      const {
    List<Index, N> list = {};
    for (std::size_t r = 0; r != N; ++r) list[r] = (*this)[r];
    return list;
  }
};

template <std::size_t Padding>
struct PaddingValue {
  static constexpr std::size_t padding_value = Padding;
};
template <>
struct PaddingValue<0> {};

}  // namespace exposed

/// Whether the layouts allow a From to convert to the built-in mapping To. The strides are checked at run time.
template <class To, class From>
constexpr bool orders_agree() {
  constexpr IndexOrder order = To::layout_type::impl_order;
  if constexpr (BuiltInLayout<typename From::layout_type>) {
    constexpr IndexOrder other = From::layout_type::impl_order;
    return To::extents_type::rank() <= 1 || order == other || order == IndexOrder::any || other == IndexOrder::any;
  }
  return true;
}

/// `from` as the built-in mapping To. It fails, naming name(), if an extent or a stride cannot be kept.
template <class To, bool Gapless, class From, class Name, std::size_t... R>
HEDDLE_FORCEINLINE_FUNCTION constexpr To convert_mapping(const From& from, [[maybe_unused]] const Name& name,
                                                         std::index_sequence<R...>) {
  using Index = typename To::index_type;
  const std::size_t lengths[] = {static_cast<std::size_t>(from.extents().extent(R))..., 0};
  const std::size_t strides[] = {static_cast<std::size_t>(from.stride(R))..., 0};
  if constexpr (most_of<Index> < most_of<typename From::index_type>) {
    auto most = static_cast<std::size_t>(from.required_span_size());
    ((most = lengths[R] > most ? lengths[R] : most), ...);
    if (most > most_of<Index>) detail::refuse_for_index_type(name(), most, most_of<Index>);
  }
  constexpr bool same_kind = std::is_same_v<typename To::layout_type, typename From::layout_type>;
  constexpr bool keeps_strides = To::layout_type::impl_order == IndexOrder::any || (same_kind && !Gapless);
  const To to = keeps_strides ? To(Unchecked(), lengths, strides)
                              : To(Unchecked(), lengths, Gapless ? dynamic_extent : To::impl_pitch(lengths, strides));
  [[maybe_unused]] const auto check = [&](std::size_t r) HEDDLE_DETAIL_INLINE {
    const auto length = static_cast<std::size_t>(to.extents().extent(r));
    if (length != lengths[r]) detail::refuse_static_extent(name(), r, lengths[r], length);
  };
  [[maybe_unused]] const auto check_stride = [&](std::size_t r) HEDDLE_DETAIL_INLINE {
    const auto stride = static_cast<std::size_t>(to.stride(r));
    if (stride != strides[r] && lengths[r] > 1 && to.impl_size() > 0)
      detail::refuse_stride(name(), r, strides[r], stride);
  };
  (check(R), ...);
  if constexpr (!keeps_strides) (check_stride(R), ...);
  return to;
}

/// A conversion is explicit only from arbitrary strides to a left or right order, or where that of the extents is.
template <class From, class Extents, class Layout>
concept ConvertsImplicitly = std::is_convertible_v<typename From::extents_type, Extents> &&
    (Layout::impl_order == IndexOrder::any || Extents::rank() == 0 || From::layout_type::impl_order != IndexOrder::any);

template <class Extents, class Layout>
inline constexpr std::size_t stored_strides = Layout::impl_order == IndexOrder::any              ? Extents::rank()
                                              : Layout::impl_padding != 0 && Extents::rank() > 1 ? Extents::rank() - 1
                                                                                                 : 0;

/// A padded layout stores each stride but the one that is 1, so that an index costs one multiplication.
template <class Extents, class Layout>
class exposed::StridedMapping : public PaddingValue<Layout::impl_padding>,
                                Sizes<typename Extents::index_type, stored_strides<Extents, Layout>> {
  static constexpr std::size_t count = Extents::rank(), stored = stored_strides<Extents, Layout>;
  static constexpr bool any_order = Layout::impl_order == IndexOrder::any,
                        left = Layout::impl_order == IndexOrder::left;
  static constexpr std::size_t fastest = left || count == 0 ? 0 : count - 1;
  /// The dimension of the first stored stride.
  static constexpr std::size_t first = left ? 1 : 0;
  using Ranks = std::make_index_sequence<count>;
  using Slots = std::make_index_sequence<stored>;

 public:
  using extents_type = Extents;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = std::size_t;
  using layout_type = Layout;

  HEDDLE_FORCEINLINE_FUNCTION constexpr StridedMapping() {
    if constexpr (stored > 0 && Extents::rank_dynamic() < count) set_pitch(dynamic_extent, Slots());
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr StridedMapping(const Extents& shape) : extents_(shape) {
    set_pitch(dynamic_extent, Slots());
  }
  template <NumberLike Padding>
  requires(Layout::impl_padding != 0) HEDDLE_FUNCTION constexpr StridedMapping(const Extents& shape, Padding padding)
      : extents_(shape) {
    if (Number(padding) < Number(length(fastest) == 0 ? 0 : 1)) fail({"a layout cannot have the padding ", padding});
    set_pitch(length(fastest) == 0 ? 0 : detail::round_up(length(fastest), Number(padding).as()), Slots());
  }
  template <class Strides>
  requires(Layout::impl_order == IndexOrder::any && Subscripted<Strides>)
      HEDDLE_FUNCTION constexpr StridedMapping(const Extents& shape, const Strides& given)
      : extents_(shape) {
    std::size_t all[count + 1] = {};
    for (std::size_t r = 0; r != count; ++r) all[r] = static_cast<std::size_t>(given[r]);
    set_strides(all, Slots());
  }
  /// Kokkos' mdspan takes a plain array of strides after a tag.
  template <class Tag, class Strides>
  requires(Layout::impl_order == IndexOrder::any && StridesTag<Tag>)
      HEDDLE_FUNCTION constexpr StridedMapping(Tag /*tag*/, const Extents& shape, const Strides& given)
      : StridedMapping(shape, given) {}
  template <AlwaysStrided Other>
  requires(detail::extents_agree<Extents, typename Other::extents_type>() &&
           detail::orders_agree<StridedMapping, Other>() && !HasAccessor<Other>)
      HEDDLE_FUNCTION constexpr explicit(!ConvertsImplicitly<Other, Extents, Layout>) StridedMapping(const Other& other)
      : StridedMapping(detail::convert_mapping<StridedMapping, false>(
            other, [] { return Label("(mapping)"); }, Ranks())) {}

  HEDDLE_FORCEINLINE_FUNCTION constexpr StridedMapping(Unchecked tag, const std::size_t* lengths,
                                                       const std::size_t* all_strides)
      : extents_(tag, lengths) {
    if constexpr (stored > 0) set_strides(all_strides, Slots());
  }
  /// `pitch` is the distance between rows, or dynamic_extent for the least that the layout allows.
  HEDDLE_FORCEINLINE_FUNCTION constexpr StridedMapping(Unchecked tag, const std::size_t* lengths, std::size_t pitch)
      : extents_(tag, lengths) {
    if constexpr (stored > 0) set_pitch(pitch, Slots());
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr const Extents& extents() const noexcept { return extents_; }

  template <NumberLike... Index>
  requires(sizeof...(Index) == count) HEDDLE_FORCEINLINE_FUNCTION constexpr index_type operator()(
      Index... index) const noexcept {
    const index_type at[] = {static_cast<index_type>(index)..., 0};
    return impl_offset<false>(at, Ranks());
  }

  /// Past the rank, a layout with an order goes on as if the extents were 1.
  HEDDLE_FORCEINLINE_FUNCTION constexpr index_type stride(rank_type r) const noexcept {
    return static_cast<index_type>(impl_stride<false>(r));
  }
  HEDDLE_FUNCTION constexpr auto strides() const noexcept {
    StrideList<index_type, count> all = {};
    for (std::size_t r = 0; r != count; ++r) all[r] = stride(r);
    return all;
  }

  /// From the first element to just past the last.
  HEDDLE_FORCEINLINE_FUNCTION constexpr index_type required_span_size() const noexcept {
    if constexpr (stored > 0)
      return static_cast<index_type>(impl_size() == 0 ? 0 : 1 + last_offset(Ranks()));
    else
      return static_cast<index_type>(impl_size());
  }

  HEDDLE_FUNCTION static constexpr bool is_always_unique() noexcept { return true; }
  HEDDLE_FUNCTION static constexpr bool is_always_exhaustive() noexcept { return stored == 0; }
  HEDDLE_FUNCTION static constexpr bool is_always_strided() noexcept { return true; }
  HEDDLE_FUNCTION static constexpr bool is_unique() noexcept { return true; }
  HEDDLE_FUNCTION constexpr bool is_exhaustive() const noexcept {
    return static_cast<std::size_t>(required_span_size()) == impl_size();
  }
  HEDDLE_FUNCTION static constexpr bool is_strided() noexcept { return true; }

  template <AlwaysStrided Other>
  HEDDLE_FUNCTION constexpr bool operator==(const Other& other) const noexcept {
    bool same = extents_ == other.extents();
    if constexpr (count > 0 && Other::extents_type::rank() == count) {
      for (std::size_t r = 0; r != count; ++r)
        same = same && impl_stride<false>(r) == static_cast<std::size_t>(other.stride(r));
    }
    return same;
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t impl_size() const { return product(0, count, Ranks()); }

  /// The stride of dimension r. A caller that knows that the rows have no gaps sets Gapless, so that static extents
  /// give constant strides.
  template <bool Gapless>
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t impl_stride(std::size_t r) const {
    if constexpr (stored == 0 || Gapless) {
      return left || any_order ? product(0, r, Ranks()) : product(r + 1, count, Ranks());
    } else if constexpr (left) {
      return r == 0      ? 1
             : r < count ? static_cast<std::size_t>(this->sizes[r - 1])
                         : static_cast<std::size_t>(this->sizes[stored - 1]) * length(stored);
    } else {
      return r < stored ? static_cast<std::size_t>(this->sizes[r]) : any_order ? 0 : 1;
    }
  }

  /// Up to rank 3 the fastest index is added last, so that neighbours along it share the rest of the sum. Above that,
  /// kernels loop over a slow index that picks a field, and g++ shares the sum over the fast ones only if it comes
  /// first.
  template <bool Gapless, class Offset, std::size_t... K>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Offset impl_offset(const Offset* at, std::index_sequence<K...>) const {
    if constexpr (count <= 1 && !any_order) {
      return at[0];
    } else if constexpr (count <= 3) {
      return static_cast<Offset>((Offset{0} + ... + term<Gapless, count - 1 - K>(at)));
    } else {
      return static_cast<Offset>(term<Gapless, count - 1>(at) +
                                 (Offset{0} + ... + (K + 1 < count ? term<Gapless, K>(at) : Offset{0})));
    }
  }

  /// The distance between rows under these strides, or dynamic_extent if they do not tell. Above rank 2, the stride of
  /// a dimension of extent 1 is ignored.
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t impl_pitch(const std::size_t* lengths,
                                                                      const std::size_t* all_strides) {
    if (count < 2) return dynamic_extent;
    std::size_t r = left ? 1 : count - 2;
    for (std::size_t k = 2; k < count && lengths[r] == 1; ++k) r = left ? k : count - 1 - k;
    return count == 2 || lengths[r] > 1 ? all_strides[r] : dynamic_extent;
  }

 private:
  /// What the K-th fastest index adds to an offset.
  template <bool Gapless, std::size_t K, class Offset>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Offset term(const Offset* at) const {
    constexpr std::size_t r = left ? K : count - 1 - K;
    if constexpr (K == 0 && !any_order)
      return at[r];
    else if constexpr (stored == 0 || (Gapless && has_static_stride(K)))
      return static_cast<Offset>(at[r] * static_cast<Offset>(impl_stride<true>(r)));
    else
      return static_cast<Offset>(at[r] * static_cast<Offset>(this->sizes[r - first]));
  }
  static constexpr bool has_static_stride(std::size_t k) {
    return k == 0 || (Extents::static_extent(left ? k - 1 : count - k) != dynamic_extent && has_static_stride(k - 1));
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t length(std::size_t r) const {
    return static_cast<std::size_t>(extents_.extent(r));
  }
  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t product([[maybe_unused]] std::size_t begin,
                                                            [[maybe_unused]] std::size_t end,
                                                            std::index_sequence<R...>) const {
    return (std::size_t{1} * ... * (begin < R + 1 && R < end ? static_cast<std::size_t>(extents_.extent(R)) : 1));
  }
  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t last_offset(std::index_sequence<R...>) const {
    return (std::size_t{0} + ... + ((static_cast<std::size_t>(extents_.extent(R)) - 1) * impl_stride<false>(R)));
  }
  template <std::size_t... K>
  HEDDLE_FORCEINLINE_FUNCTION constexpr void set_strides([[maybe_unused]] const std::size_t* all,
                                                         std::index_sequence<K...>) {
    ((this->sizes[K] = static_cast<typename StridedMapping::Size>(all[first + K])), ...);
  }
  template <std::size_t... K>
  HEDDLE_FORCEINLINE_FUNCTION constexpr void set_pitch([[maybe_unused]] std::size_t pitch, std::index_sequence<K...>) {
    if constexpr (any_order)
      pitch = 1;
    else if constexpr (Layout::impl_padding != dynamic_extent && Layout::impl_padding != 0)
      pitch = detail::round_up(length(fastest), Layout::impl_padding);
    else if (pitch == dynamic_extent)
      pitch = length(fastest);
    ((this->sizes[left ? K : stored - 1 - K] = static_cast<typename StridedMapping::Size>(pitch),
      pitch *= length(left ? K + 1 : stored - 1 - K)),
     ...);
  }

  Extents extents_;
};

}  // namespace heddle::detail
