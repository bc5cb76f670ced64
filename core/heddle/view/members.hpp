// The member types of a View, and the members that follow from its mapping.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/view/shape.hpp>
#include <heddle/view/traits.hpp>

namespace heddle {

// Defined in <heddle/interop/mdspan.hpp>.
template <class T, class Extents, class Layout = layout_right, class Accessor = default_accessor<T>>
class mdspan;

namespace detail {

/// `<heddle/interop/mdspan.hpp>` specialises these, to convert both ways between a View and an mdspan of any library.
template <class From, class To>
inline constexpr bool mdspan_converts = false;
template <class From, class To>
struct MdspanConversion;

// compat/ defines these, for frameworks that read a View's parts.
namespace exposed {
class Tracker;
template <class Traits, class... More>
class ViewMapping;
}  // namespace exposed
using exposed::Tracker;

/// A string literal is always a label. Any other `char*` is the data of a View of characters.
template <class Arg, class Pointer>
concept ViewLabel = LabelLike<std::remove_cvref_t<Arg>> &&
    (!ConvertsTo<Arg, Pointer> || std::is_same_v<std::remove_extent_t<std::remove_reference_t<Arg>>, const char>);

/// The allocation that a View with these traits shares with the View that it is made from. An Unmanaged View shares
/// none, since it may outlive the allocation.
template <class Traits>
HEDDLE_FORCEINLINE_FUNCTION decltype(auto) share_for([[maybe_unused]] const Allocation& allocation) {
  if constexpr (Traits::is_managed)
    return allocation;
  else
    return Allocation();
}

/// An extent for a View that wraps a pointer. In a kernel a negative one becomes 0 and is no error, because Kokkos
/// Kernels makes such Views and never reads them.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T wrapped_extent(T given) {
  if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
    HEDDLE_IF_ON_DEVICE((if (given < 0) given = 0;))
    HEDDLE_IF_ON_HOST((if (given < 0 && running_worker().in_kernel) given = 0;))
  }
  return given;
}

template <class Function, class Index, std::size_t... R>
HEDDLE_FORCEINLINE_FUNCTION constexpr decltype(auto) call_with(const Function& function,
                                                               [[maybe_unused]] const Index* at,
                                                               std::index_sequence<R...>) {
  return function(at[R]...);
}

/// Whether all extents are static, and the span of a View with no gaps fits an int.
template <class Traits>
constexpr bool fits_int() {
  if constexpr (Traits::impl_has_strides && Traits::rank_dynamic == 0) {
    const std::size_t size = typename Traits::mapping_type().required_span_size();
    return Traits::layout_type::impl_order != IndexOrder::any && size > 0 && size < (std::size_t{1} << 31);
  } else {
    return false;
  }
}

namespace exposed {

/// `stride_0()` to `stride_7()`, for a class Self that has `stride(r)`.
template <class Self>
struct NumberedStrides {
  HEDDLE_FUNCTION constexpr std::size_t stride_0() const { return static_cast<const Self&>(*this).stride(0); }
  HEDDLE_FUNCTION constexpr std::size_t stride_1() const { return static_cast<const Self&>(*this).stride(1); }
  HEDDLE_FUNCTION constexpr std::size_t stride_2() const { return static_cast<const Self&>(*this).stride(2); }
  HEDDLE_FUNCTION constexpr std::size_t stride_3() const { return static_cast<const Self&>(*this).stride(3); }
  HEDDLE_FUNCTION constexpr std::size_t stride_4() const { return static_cast<const Self&>(*this).stride(4); }
  HEDDLE_FUNCTION constexpr std::size_t stride_5() const { return static_cast<const Self&>(*this).stride(5); }
  HEDDLE_FUNCTION constexpr std::size_t stride_6() const { return static_cast<const Self&>(*this).stride(6); }
  HEDDLE_FUNCTION constexpr std::size_t stride_7() const { return static_cast<const Self&>(*this).stride(7); }
};

/// The base of View. Private names have a prefix, so that they hide none of a program's own names in a class that
/// derives from a View.
template <class Self, class Traits>
class ViewMembers : public Traits, public NumberedStrides<Self> {
  using ImplIndex = typename Traits::index_type;
  using ImplLayout = typename Traits::array_layout;
  using ImplData = typename Traits::data_type;
  using ImplConstData = typename Traits::const_data_type;
  template <class D>
  using ImplLike = Respelled<Traits, D, typename Traits::device_type, typename Traits::memory_traits>;
  template <class D, class Memory = typename Traits::memory_space>
  using ImplUniform =
      View<D,
           std::conditional_t<Traits::rank == 0 || (Traits::rank == 1 && std::is_same_v<ImplLayout, LayoutRight>),
                              LayoutLeft, ImplLayout>,
           Device<typename Traits::execution_space, Memory>, MemoryTraits<>>;
  using ImplRuntimeData = typename DataOfRank<typename Traits::value_type, Traits::rank>::type;
  using ImplRuntimeConstData = typename DataOfRank<typename Traits::const_value_type, Traits::rank>::type;

 public:
  using type = ImplLike<ImplData>;
  using array_type = type;
  using const_type = ImplLike<ImplConstData>;
  using non_const_type = ImplLike<typename Traits::non_const_data_type>;
  /// The type that `create_mirror` returns: the same shape and layout in host-accessible memory, with mutable elements.
  using host_mirror_type =
      Respelled<Traits, typename Traits::non_const_data_type,
                Device<DefaultHostExecutionSpace, typename Traits::host_mirror_space::memory_space>>;
  using HostMirror = host_mirror_type;
  using mdspan_type = mdspan<typename Traits::element_type, typename Traits::extents_type, typename Traits::layout_type,
                             typename Traits::accessor_type>;

  /// One spelling for Views that differ only in how they were written, or in their MemoryTraits, so that a function
  /// is compiled once for all of them. `runtime` also forgets static extents, and `nomemspace` the memory space.
  using uniform_type = ImplUniform<ImplData>;
  using uniform_const_type = ImplUniform<ImplConstData>;
  using uniform_runtime_type = ImplUniform<ImplRuntimeData>;
  using uniform_runtime_const_type = ImplUniform<ImplRuntimeConstData>;
  using uniform_nomemspace_type = ImplUniform<ImplData, AnonymousSpace>;
  using uniform_const_nomemspace_type = ImplUniform<ImplConstData, AnonymousSpace>;
  using uniform_runtime_nomemspace_type = ImplUniform<ImplRuntimeData, AnonymousSpace>;
  using uniform_runtime_const_nomemspace_type = ImplUniform<ImplRuntimeConstData, AnonymousSpace>;

  /// Objects, so that both `V::rank` and `v.rank()` work.
  static constexpr std::integral_constant<std::size_t, Traits::rank> rank = {};
  static constexpr std::integral_constant<std::size_t, Traits::rank_dynamic> rank_dynamic = {};
  static constexpr int Rank = Traits::rank;

  HEDDLE_FORCEINLINE_FUNCTION constexpr const typename Traits::extents_type& extents() const {
    return impl_self().mapping().extents();
  }
  /// The length of dimension `r`, or 1 if `r` is past the rank.
  HEDDLE_FORCEINLINE_FUNCTION constexpr ImplIndex extent(Number r) const {
    return static_cast<const Self&>(*this).mapping().extents().extent(r.as());
  }
  /// `extent(r)` as an `int`.
  HEDDLE_FORCEINLINE_FUNCTION constexpr int extent_int(Number r) const {
    return detail::narrow<int>(extent(r), "extent_int of View ", [this] { return impl_self().impl_label(); });
  }
  /// The extent that the type fixes for dimension `r`, or 0 if that is dynamic.
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t static_extent(Number r) {
    const std::size_t fixed = Traits::extents_type::static_extent(r.as());
    return fixed == dynamic_extent ? 0 : fixed;
  }

  /// The distance, in elements, between neighbours along dimension `r`.
  template <NumberLike R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr ImplIndex stride(R r) const {
    const auto& mapping = static_cast<const Self&>(*this).mapping();
    if constexpr (Traits::impl_has_strides) {
      return static_cast<ImplIndex>(mapping.template impl_stride<Traits::impl_gapless>(static_cast<std::size_t>(r)));
    } else {
      static_assert(
          requires { mapping.stride(0); }, "heddle: this View's layout has no strides");
      return mapping.stride(static_cast<std::size_t>(r));
    }
  }
  /// Writes every stride, and then the span, so `strides` needs room for `rank + 1` numbers.
  template <class Integer>
  HEDDLE_FUNCTION void stride(Integer* strides) const {
    for (std::size_t r = 0; r <= Traits::rank; ++r) {
      strides[r] = detail::narrow<Integer>(r == Traits::rank ? span() : static_cast<std::size_t>(stride(r)),
                                           "a stride of View ", [this] { return impl_self().impl_label(); });
    }
  }

  /// The number of elements: the product of the extents.
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t size() const {
    if constexpr (Traits::impl_has_strides)
      return static_cast<const Self&>(*this).mapping().impl_size();
    else
      return StridedMapping<typename Traits::extents_type, layout_right>(extents()).impl_size();
  }
  HEDDLE_FUNCTION constexpr bool empty() const { return size() == 0; }
  /// The distance from the first element to just past the last, gaps included.
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t span() const {
    return static_cast<std::size_t>(impl_self().mapping().required_span_size());
  }
  /// Whether there are no gaps between the elements.
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return impl_self().mapping().is_exhaustive(); }
  /// A layout object with this View's extents and strides, from which another View can be made.
  HEDDLE_FUNCTION constexpr ImplLayout layout() const {
    static_assert(Traits::impl_has_strides, "heddle: a layout from outside has no layout object; use mapping()");
    return detail::layout_of<Traits>(impl_self().mapping());
  }
  /// Whether `data()` is not null. That includes a View that wraps a pointer.
  HEDDLE_FUNCTION constexpr bool is_allocated() const {
    if constexpr (std::is_pointer_v<typename Traits::pointer_type>)
      return impl_self().data() != nullptr;
    else
      return true;
  }
  /// The label of the allocation as a `std::string`, or an empty one if there is none. Needs `<string>`.
  StringFor<Self> label() const {
    return StringFor<Self>(impl_self().impl_label().data(), impl_self().impl_label().size());
  }

  /// An `mdspan` of the same elements, which does not own them. Needs `<heddle/interop/mdspan.hpp>`, as does the
  /// implicit conversion.
  template <class Accessor = ViewAccessor<typename Traits::element_type, typename Traits::memory_space,
                                          Unmanaged | (Traits::memory_traits::impl_value & Atomic)>>
  requires(!Traits::impl_is_customized) HEDDLE_FUNCTION auto to_mdspan(const Accessor& accessor = {}) const {
    return mdspan<typename Accessor::element_type, typename Traits::extents_type, typename Traits::layout_type,
                  Accessor>(impl_self().data(), impl_self().mapping(), accessor);
  }
  HEDDLE_FUNCTION auto to_mdspan() const requires Traits::impl_is_customized {
    return mdspan_type(typename Traits::data_handle_type(impl_self().impl_handle()), impl_self().mapping(),
                       impl_self().accessor());
  }
  template <template <class, class, class, class> class Mdspan, class T, class Extents, class Policy, class Accessor>
  requires mdspan_converts<Self, Mdspan<T, Extents, Policy, Accessor>> HEDDLE_FUNCTION
  operator Mdspan<T, Extents, Policy, Accessor>() const {
    return MdspanConversion<Self, Mdspan<T, Extents, Policy, Accessor>>::convert(impl_self());
  }

  HEDDLE_FUNCTION const Tracker& impl_track() const {
    return reinterpret_cast<const Tracker&>(impl_self().impl_allocation());
  }
  HEDDLE_FUNCTION auto impl_map() const { return ViewMapping<Traits, void>(impl_self().data(), impl_self().mapping()); }

  /// The bytes that a View of these extents, or of this layout, needs.
  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t required_allocation_size(Shape... shape) {
    return detail::bytes_for<Traits>(shape...);
  }
  /// The bytes of scratch memory to ask for a View of this shape, with room to align it.
  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t shmem_size(Shape... shape) {
    return detail::round_up(detail::bytes_for<Traits>(shape...), 8) + impl_scratch_alignment();
  }
  HEDDLE_FUNCTION static constexpr std::size_t impl_scratch_alignment() {
    constexpr std::size_t own = sizeof(std::remove_pointer_t<typename Traits::pointer_type>);
    return own > 8 ? own : 8;
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION constexpr const Self& impl_self() const { return static_cast<const Self&>(*this); }
};

}  // namespace exposed
using exposed::NumberedStrides;
using exposed::ViewMembers;

}  // namespace detail
}  // namespace heddle
