// The parts of a View that frameworks read to make another View on the same memory: its tracker and its mapping.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/core.hpp>
#include <heddle/memory/record.hpp>

namespace heddle::Impl {

/// The record of an allocation, as `view.impl_track().get_record<Memory>()` gives it.
template <class Memory = void, class Destroy = void>
class SharedAllocationRecord;

/// An allocation's address, size, label and count of owners. It is only ever used through a pointer, which is the
/// address of Heddle's own record.
template <>
class SharedAllocationRecord<void, void> {
 public:
  SharedAllocationRecord() = delete;
  SharedAllocationRecord(const SharedAllocationRecord&) = delete;

  void* data() const { return detail::RecordAccess::data(this); }
  /// In bytes.
  std::size_t size() const { return detail::RecordAccess::bytes(this); }
  int use_count() const { return detail::RecordAccess::use_count(this); }
  template <class Self = void>
  detail::StringFor<Self> get_label() const {
    const detail::Label label = detail::RecordAccess::label(this);
    return {label.data(), label.size()};
  }

  /// Adds an owner.
  static void increment(SharedAllocationRecord* record) { detail::RecordAccess::retain(record); }
  /// Removes an owner. Returns null if that freed the allocation, and otherwise the record.
  static SharedAllocationRecord* decrement(SharedAllocationRecord* record) {
    return detail::RecordAccess::release(record) ? nullptr : record;
  }
};

template <class Memory, class Destroy>
class SharedAllocationRecord : public SharedAllocationRecord<void, void> {};

}  // namespace heddle::Impl

namespace heddle::detail {

/// `mapping`, with `leading` as the stride that Kokkos stores: that of dimension 0 of a LayoutRight, or 1 of a
/// LayoutLeft.
template <class Traits, std::size_t... R>
HEDDLE_FUNCTION auto with_leading_stride(const typename Traits::mapping_type& mapping, std::size_t leading,
                                         std::index_sequence<R...>) {
  const std::size_t lengths[] = {static_cast<std::size_t>(mapping.extents().extent(R))...};
  std::size_t strides[] = {static_cast<std::size_t>(mapping.stride(R))...};
  constexpr bool left = Traits::layout_type::impl_order == IndexOrder::left;
  if (strides[left ? 1 : 0] != leading) {
    strides[left ? 1 : 0] = leading;
    for (std::size_t r = 2; left && r < sizeof...(R); ++r) strides[r] = strides[r - 1] * lengths[r - 1];
  }
  return StridedMapping<typename Traits::extents_type, layout_stride>(Unchecked(), lengths, strides);
}

namespace exposed {

/// Keeps an allocation alive. `impl_track()` reinterprets a View's own Allocation as one, so it adds no owner.
class Tracker {
 public:
  Tracker() = default;
  HEDDLE_FUNCTION Tracker(const Tracker& other, bool counts)
      : impl_allocation(counts ? other.impl_allocation : other.impl_allocation.borrow()) {}

  HEDDLE_FUNCTION int use_count() const { return impl_allocation.use_count(); }
  HEDDLE_FUNCTION bool has_record() const { return use_count() != 0; }
  template <class Memory>
  StringFor<Memory> get_label() const {
    return {impl_allocation.label().data(), impl_allocation.label().size()};
  }
  template <class Memory>
  Impl::SharedAllocationRecord<Memory, void>* get_record() const {
    return static_cast<Impl::SharedAllocationRecord<Memory, void>*>(RecordAccess::address(impl_allocation));
  }

  HEDDLE_FUNCTION void clear() { impl_allocation = {}; }
  HEDDLE_FUNCTION void assign(const Tracker& other, bool counts) { *this = Tracker(other, counts); }
  HEDDLE_FUNCTION void assign_direct(const Tracker& other) { *this = other; }

  detail::Allocation impl_allocation;
};

/// From indices to an offset. A program may change m_stride.
template <class Traits>
struct ViewOffsets {
  using Mapping = typename Traits::mapping_type;
  static constexpr bool has_leading_stride = [] {
    if constexpr (Traits::impl_has_strides)
      return Traits::rank > 1 && Traits::layout_type::impl_order != IndexOrder::any;
    return false;
  }();

  ViewOffsets() = default;
  HEDDLE_FUNCTION explicit ViewOffsets(const Mapping& mapping) : impl_given(mapping) {
    if constexpr (has_leading_stride)
      m_stride = static_cast<std::size_t>(mapping.stride(Traits::layout_type::impl_order == IndexOrder::left ? 1 : 0));
  }

  HEDDLE_FORCEINLINE_FUNCTION auto impl_mapping() const {
    if constexpr (has_leading_stride)
      return detail::with_leading_stride<Traits>(impl_given, m_stride, std::make_index_sequence<Traits::rank>());
    else
      return impl_given;
  }
  /// Indices past the rank must be 0.
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION std::size_t operator()(Indices... index) const {
    static_assert(sizeof...(Indices) >= Traits::rank, "heddle: an impl_map takes an index for each dimension");
    const std::size_t at[] = {static_cast<std::size_t>(index)..., 0};
    return static_cast<std::size_t>(detail::call_with(impl_mapping(), at, std::make_index_sequence<Traits::rank>()));
  }

  Mapping impl_given{};
  std::size_t m_stride = 0;
};

/// A copy of a View's pointer and mapping. It owns nothing, and checks no index.
template <class Traits, class... More>
class ViewMapping : public NumberedStrides<ViewMapping<Traits, More...>> {
 public:
  using handle_type = typename Traits::pointer_type;
  using pointer_type = handle_type;
  using reference_type = std::remove_pointer_t<pointer_type>&;
  using offset_type = ViewOffsets<Traits>;
  static constexpr unsigned Rank = Traits::rank;

  ViewMapping() = default;
  HEDDLE_FUNCTION ViewMapping(pointer_type start, const typename Traits::mapping_type& mapping)
      : m_impl_handle(start), m_impl_offset(mapping) {
    static_assert(
        !Traits::impl_is_customized,
        "heddle: a View with an accessor of its own has no impl_map; use data_handle(), mapping() and accessor()");
  }

  HEDDLE_FUNCTION pointer_type data() const { return m_impl_handle; }
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION reference_type reference(Indices... index) const {
    return m_impl_handle[m_impl_offset(index...)];
  }

  HEDDLE_FUNCTION std::size_t extent(std::size_t r) const {
    return static_cast<std::size_t>(m_impl_offset.impl_given.extents().extent(r));
  }
  HEDDLE_FUNCTION std::size_t dimension_0() const { return extent(0); }
  HEDDLE_FUNCTION std::size_t dimension_1() const { return extent(1); }
  HEDDLE_FUNCTION std::size_t dimension_2() const { return extent(2); }
  HEDDLE_FUNCTION std::size_t dimension_3() const { return extent(3); }
  HEDDLE_FUNCTION std::size_t dimension_4() const { return extent(4); }
  HEDDLE_FUNCTION std::size_t dimension_5() const { return extent(5); }
  HEDDLE_FUNCTION std::size_t dimension_6() const { return extent(6); }
  HEDDLE_FUNCTION std::size_t dimension_7() const { return extent(7); }
  HEDDLE_FUNCTION std::size_t stride(std::size_t r) const {
    return static_cast<std::size_t>(r < Rank ? m_impl_offset.impl_mapping().stride(r)
                                             : m_impl_offset.impl_given.stride(r));
  }
  HEDDLE_FUNCTION std::size_t span() const {
    return static_cast<std::size_t>(m_impl_offset.impl_mapping().required_span_size());
  }
  HEDDLE_FUNCTION bool span_is_contiguous() const { return m_impl_offset.impl_mapping().is_exhaustive(); }

  /// The View V of these elements, as an owner of the tracker's allocation unless it is Unmanaged.
  template <class V>
  HEDDLE_FUNCTION V impl_view(const Tracker& tracker) const {
    using To = typename V::traits;
    static_assert(Assignable<To, Traits>, "heddle: this View cannot be assigned the View that the impl_map came from");
    const auto mapping = m_impl_offset.impl_mapping();
    if constexpr (offset_type::has_leading_stride) {
      return V(detail::share_for<To>(tracker.impl_allocation), m_impl_handle,
               impl_keep_strides<To>(mapping, tracker, std::make_index_sequence<Rank>()));
    } else {
      using Same = Respelled<Traits, typename Traits::data_type, typename Traits::device_type>;
      return V(Same(detail::share_for<To>(tracker.impl_allocation), m_impl_handle, mapping));
    }
  }

  handle_type m_impl_handle{};
  offset_type m_impl_offset;

 private:
  /// Converts a mapping with all its strides, or fails. An ordinary conversion keeps only the leading stride, although
  /// a padded mapping can store them all.
  template <class To, class From, std::size_t... R>
  HEDDLE_FUNCTION static auto impl_keep_strides(const From& from, const Tracker& tracker, std::index_sequence<R...>) {
    const std::size_t lengths[] = {static_cast<std::size_t>(from.extents().extent(R))...};
    const std::size_t strides[] = {static_cast<std::size_t>(from.stride(R))...};
    const typename To::mapping_type to(Unchecked(), lengths, strides);
    for (std::size_t r = 0; r != Rank; ++r) {
      const auto length = static_cast<std::size_t>(to.extents().extent(r));
      const std::size_t kept = to.template impl_stride<To::impl_gapless>(r);
      if (length != lengths[r]) detail::refuse_static_extent(tracker.impl_allocation.label(), r, lengths[r], length);
      if (kept != strides[r] && length > 1 && to.impl_size() > 0)
        detail::refuse_stride(tracker.impl_allocation.label(), r, strides[r], kept);
    }
    return to;
  }
};

/// What is known, from the types alone, of assigning a View with the traits From to one with the traits To.
template <class To, class From>
class ViewMapping<To, From, void> {
 public:
  static constexpr bool is_assignable = Assignable<To, From>;
  static constexpr bool is_assignable_data_type =
      AddsConst<typename From::value_type, typename To::value_type> &&
      detail::extents_agree<typename To::extents_type, typename From::extents_type>();
};

}  // namespace exposed

static_assert(std::is_standard_layout_v<Tracker> && sizeof(Tracker) == sizeof(Allocation));

}  // namespace heddle::detail

namespace heddle::Impl {
/// What `view.impl_track()` refers to: a handle that keeps the View's allocation alive.
using SharedAllocationTracker = detail::Tracker;
using detail::exposed::ViewMapping;
}  // namespace heddle::Impl
