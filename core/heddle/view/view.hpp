// A multidimensional array with shared ownership.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/memory/scratch_space.hpp>
#include <heddle/view/access_checks.hpp>
#include <heddle/view/elements.hpp>
#include <heddle/view/members.hpp>
#include <heddle/view/shape.hpp>
#include <heddle/view/view_alloc.hpp>

namespace heddle {

template <class Data, class... Properties, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto subview(const View<Data, Properties...>& view, Slices... slices);

/// A reference-counted multidimensional array. `Data` is the element type with a `*` for each dynamic extent and an
/// `[N]` for each static one, as in `double**[3]`; `Properties` may be a layout, a space and `MemoryTraits`. Copies
/// share the elements, and the last one frees them. A `const View` still gives mutable elements.
template <class Data, class... Properties>
class View : public detail::ViewMembers<View<Data, Properties...>, ViewTraits<Data, Properties...>>,
             detail::AccessorSlot<typename ViewTraits<Data, Properties...>::impl_held_accessor> {
 public:
  using traits = ViewTraits<Data, Properties...>;
  using array_layout = typename traits::array_layout;
  using mapping_type = typename traits::mapping_type;
  using pointer_type = typename traits::pointer_type;
  using reference_type = typename traits::reference;

 private:
  using ImplIndex = typename traits::index_type;
  using ImplHandle = typename detail::AccessorTraits<typename traits::accessor_type>::type;
  using ImplSlot = detail::AccessorSlot<typename traits::impl_held_accessor>;
  using ImplRanks = std::make_index_sequence<traits::rank>;
  static constexpr bool impl_custom = traits::impl_is_customized;

 public:
#ifdef HEDDLE_DETAIL_WATCHED
  // In a watched build every memory access becomes a call, so inlining these would make a class with many Views slow to
  // compile.
  [[gnu::noinline]] View() = default;
  [[gnu::noinline]] View(const View&) = default;
  [[gnu::noinline]] View(View&&) = default;  // NOLINT(performance-noexcept-move-constructor)
  [[gnu::noinline]] View& operator=(const View&) = default;
  [[gnu::noinline]] View& operator=(View&&) = default;  // NOLINT(performance-noexcept-move-constructor)
  [[gnu::noinline]] ~View() = default;
#else
  View() = default;
#endif

  /// Allocates value-initialised elements under a label. `shape` is the dynamic extents, or all extents; or a layout,
  /// `extents` or a mapping, and perhaps an accessor. With no shape, each dynamic extent is 1. Throws
  /// `std::runtime_error` if an extent is invalid or memory runs out.
  template <detail::ViewLabel<pointer_type> Name, class... Shape>
  requires detail::ShapeArguments<traits, Shape...>
  explicit View(Name&& name, Shape... shape) {  // NOLINT(bugprone-forwarding-reference-overload)
    if constexpr (impl_custom)
      *this = View(heddle::view_alloc(name), shape...);
    else
      impl_allocate<0>(name, typename traits::execution_space(), nullptr, true,
                       detail::shape_from<traits>(name, shape...));
  }

  /// Allocates with the options of `view_alloc`. If those name an instance, the elements are initialised on it, with no
  /// fence.
  template <detail::IsAllocOptions Options, class... Shape>
  requires detail::ShapeArguments<traits, Shape...>
  explicit View(const Options& options, Shape... shape) {
    const detail::Label name = options.label.label();
    const auto space = options.template space_or<typename traits::execution_space>();
    constexpr bool fenced = std::is_void_v<typename Options::given_execution_space>;
    const void* const object =
        std::is_same_v<decltype(options.memory), typename traits::memory_space> ? &options.memory : nullptr;
    if constexpr (impl_custom) {
      impl_allocate<Options::flags>(name, space, object, fenced, detail::shape_from<traits>(name, shape...),
                                    options.accessor_argument, shape...);
    } else {
      impl_allocate<Options::flags>(name, space, object, fenced, detail::shape_from<traits>(name, shape...));
    }
  }

  /// Takes extents that cannot be copied, such as a `std::atomic`, by reading their values.
  template <class First, class... Extents>
  requires(detail::Uncopyable<Extents> || ...) explicit View(First&& first, const Extents&... given)
      : View(first, detail::by_value(given)...) {}

  /// Wraps memory that something else owns. It must hold `required_allocation_size(shape...)` bytes, and outlive every
  /// use of the View.
  template <class Pointer, class... Shape>
  requires(detail::ShapeArguments<traits, Shape...> && !detail::ViewLabel<Pointer, pointer_type> &&
           (detail::ConvertsTo<Pointer, pointer_type> || detail::ConvertsTo<Pointer, ImplHandle>))
      HEDDLE_FORCEINLINE_FUNCTION explicit View(Pointer&& data,
                                                Shape... shape)  // NOLINT(bugprone-forwarding-reference-overload)
      : data_(data),
        mapping_(detail::wrapped_mapping<traits>(
            "(unmanaged)", detail::shape_from<traits>("(unmanaged)", detail::wrapped_extent(shape)...))) {
    impl_check_offsets();
    if constexpr (impl_custom) {
      std::size_t argument = detail::unset;
      if constexpr (requires { data.accessor_argument; }) argument = data.accessor_argument;
      this->impl_accessor = detail::accessor_from<traits>("(unmanaged)", mapping_, argument, shape...);
    }
  }

  /// The same for `NULL`, which is no pointer once its type is deduced.
  template <class... Shape>
  requires detail::ShapeArguments<traits, Shape...> HEDDLE_FUNCTION explicit View(std::nullptr_t, Shape... shape)
      : View(pointer_type(), shape...) {}

  /// Shares the allocation behind another View's `data_handle()`, under a new shape.
  template <class T, class Memory, class... Shape>
  requires detail::is_shape_object<traits, Shape...> HEDDLE_FUNCTION View(const detail::SharedHandle<T, Memory>& handle,
                                                                          Shape... shape)
      : View(handle.get(), shape...) {
    allocation_ = detail::share_for<traits>(handle.impl_allocation());
  }

  /// Takes the next free bytes of a team's scratch memory. If too few are left, `data()` is null.
  template <class Space, class... Shape>
  requires detail::ShapeArguments<traits, Shape...> HEDDLE_FORCEINLINE_FUNCTION explicit View(
      const ScratchMemorySpace<Space>& scratch, Shape... shape)
      : mapping_(detail::wrapped_mapping<traits>("(scratch)", detail::shape_from<traits>("(scratch)", shape...))) {
    impl_check_offsets();
    if constexpr (impl_custom)
      this->impl_accessor = detail::accessor_from<traits>("(scratch)", mapping_, detail::unset, shape...);
    using Scalar = std::remove_pointer_t<pointer_type>;
    data_ = ImplHandle(scratch.template impl_take<Scalar>(impl_scalars() * sizeof(Scalar)));
  }

  /// Shares the elements of a View of a compatible type, such as one whose elements are not const. It is an error if
  /// the extents differ from this type's static ones, or if this layout cannot represent the strides.
  template <class OtherData, class... OtherProperties>
  requires detail::Assignable<traits, ViewTraits<OtherData, OtherProperties...>> HEDDLE_FORCEINLINE_FUNCTION View(
      const View<OtherData, OtherProperties...>& other)
      : View(detail::share_for<traits>(other.allocation_), other.data_, impl_mapping_from(other), other.impl_slot()) {}

  /// The same as `subview(other, slices...)`, converted to this type.
  template <class OtherData, class... OtherProperties, class Slice, class... Slices>
  HEDDLE_FORCEINLINE_FUNCTION View(const View<OtherData, OtherProperties...>& other, Slice slice, Slices... slices)
      : View(heddle::subview(other, slice, slices...)) {}

  /// Wraps the elements of an mdspan, Heddle's or the standard library's.
  template <class Mdspan>
  requires detail::mdspan_converts<Mdspan, View> HEDDLE_FUNCTION View(const Mdspan& other)
      : View(detail::MdspanConversion<Mdspan, View>::convert(other)) {}

  /// From the `impl_track()` and `impl_map()` of a View, for frameworks that take Views apart. Needs
  /// `<Kokkos_Core.hpp>`.
  template <class Map>
  HEDDLE_FUNCTION View(const detail::Tracker& tracker, const Map& map) : View(map.template impl_view<View>(tracker)) {}

  /// For the library's own use: a View of an existing allocation. An Unmanaged View borrows the label in builds whose
  /// access errors need it.
  HEDDLE_FORCEINLINE_FUNCTION View(const detail::Allocation& allocation, ImplHandle data, const mapping_type& mapping,
                                   const ImplSlot& slot = {})
      : ImplSlot(slot),
        data_(data),
        mapping_(mapping),
        allocation_(traits::is_managed
                        ? allocation
                        : (detail::bounds_checked || detail::has_device ? allocation.borrow() : detail::Allocation())) {
    impl_check_offsets();
  }

  /// The element at these indices, one for each dimension. The caller must be able to access the memory space. Indices
  /// are checked only in a build with bounds checks.
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Indices... index) const {
    static_assert(sizeof...(Indices) == traits::rank, "heddle: a View takes one index for each of its dimensions");
    return impl_element(index...);
  }

  /// The element of a View of rank 1.
  template <class Only>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](Only index) const {
    static_assert(traits::rank == 1, "heddle: operator[] is for Views of rank 1");
    return impl_element(index);
  }

  /// As `operator()`, with up to 8 indices whatever the rank. Those past the rank must be 0, and missing ones count as
  /// 0.
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION reference_type access(Indices... index) const {
    return impl_element(index...);
  }

  /// The mapping from indices to offsets, as in an mdspan.
  HEDDLE_FORCEINLINE_FUNCTION constexpr const mapping_type& mapping() const { return mapping_; }
  /// The accessor, which turns an offset into an element, as in an mdspan.
  HEDDLE_FORCEINLINE_FUNCTION constexpr decltype(auto) accessor() const {
    if constexpr (impl_custom)
      return (this->impl_accessor);
    else
      return typename traits::accessor_type();
  }
  /// The accessor's handle to the elements. That of a managed View with the built-in accessor shares their ownership.
  HEDDLE_FORCEINLINE_FUNCTION typename traits::data_handle_type data_handle() const {
    if constexpr (std::is_same_v<ImplHandle, typename traits::data_handle_type>)
      return data_;
    else
      return {allocation_, data_};
  }
  /// The address of the first element, or null if there is no memory.
  HEDDLE_FORCEINLINE_FUNCTION constexpr pointer_type data() const {
    if constexpr (std::is_same_v<ImplHandle, pointer_type>)
      return data_;
    else
      return data_.get();
  }

  /// How many Views own the allocation, or 0 if the memory is only wrapped.
  HEDDLE_FUNCTION int use_count() const { return allocation_.use_count(); }

  /// Gives up this View's share of its allocation, and wraps `data` with the same extents.
  HEDDLE_FUNCTION void assign_data(pointer_type data) {
    allocation_ = detail::Allocation();
    data_ = ImplHandle(data);
  }

  HEDDLE_FORCEINLINE_FUNCTION const detail::Allocation& impl_allocation() const { return allocation_; }
  HEDDLE_FORCEINLINE_FUNCTION const ImplHandle& impl_handle() const { return data_; }
  HEDDLE_FORCEINLINE_FUNCTION const ImplSlot& impl_slot() const { return *this; }
  HEDDLE_FORCEINLINE_FUNCTION detail::Label impl_label() const { return allocation_.label(); }
  /// How many objects `data()` points to.
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t impl_scalars() const {
    if constexpr (impl_custom)
      return detail::scalars_for(mapping_, this->impl_accessor);
    else
      return static_cast<std::size_t>(mapping_.required_span_size());
  }

 private:
  template <class, class...>
  friend class View;

  /// Whether every offset is known, when compiling, to fit an int. At rank 2 that takes a check of the one stride.
  static constexpr bool impl_int_suffices = detail::fits_int<traits>();
  HEDDLE_FORCEINLINE_FUNCTION void impl_check_offsets() const {
    if constexpr (impl_int_suffices && traits::rank == 2) {
      const std::size_t r = traits::layout_type::impl_order == detail::IndexOrder::left ? 1 : 0;
      if (this->stride(r) > (std::size_t{1} << 31) / this->extent(r))
        detail::fail(
            {"a View with two static extents cannot have the stride ", this->stride(r), "; make an extent dynamic"});
    }
  }

  template <class Other>
  HEDDLE_FORCEINLINE_FUNCTION static mapping_type impl_mapping_from(const Other& other) {
    if constexpr (traits::impl_has_strides && !std::is_same_v<mapping_type, typename Other::mapping_type>) {
      return detail::convert_mapping<mapping_type, traits::impl_gapless>(
          other.mapping_, [&]() HEDDLE_DETAIL_INLINE { return other.impl_label(); }, ImplRanks());
    } else {
      return mapping_type(other.mapping_);
    }
  }

  /// Out of line, to be compiled once for each type and not at every use.
  template <unsigned Flags, class Space, class Shape, class... ForAccessor>
  [[gnu::noinline]] void impl_allocate(detail::Label name, const Space& space, const void* object, bool fenced,
                                       const Shape& shape, const ForAccessor&... for_accessor) {
    static_assert(traits::is_managed, "heddle: an Unmanaged View cannot allocate; give it a pointer or another View");
    using Scalar = std::remove_const_t<std::remove_pointer_t<pointer_type>>;
    mapping_ = detail::checked_mapping<traits>(name, shape, (Flags & detail::padding) != 0);
    impl_check_offsets();
    if constexpr (impl_custom) this->impl_accessor = detail::accessor_from<traits>(name, mapping_, for_accessor...);
    if constexpr (!detail::PlainView<traits>)
      detail::check_scalars(name, this->span(), detail::scalars_per_element(accessor()), sizeof(Scalar));
    using Memory = typename traits::memory_space;
    detail::where_reached<Memory>(space, [&](const auto& runner) {
      data_ = ImplHandle(
          detail::allocate_elements<Scalar, Flags, Memory>(allocation_, name, runner, impl_scalars(), object));
    });
    if constexpr (detail::watched) detail::watch_elements(*this);
    // On the host there is nothing to wait for, but tools expect the fence.
    const bool shown = (Flags & detail::no_initialization) == 0 && detail::tools::listening();
    if (fenced && (shown || !detail::Backend<Space>::is_synchronous)) space.fence("Kokkos::View::initialization");
  }

  template <class... Indices>
  HEDDLE_DETAIL_ACCESS_FUNCTION reference_type impl_element(Indices... index) const {
    static_assert(((detail::NumberLike<Indices> && detail::may_index<Indices>)&&...),
                  "heddle: a View's indices are integers");
    if constexpr (detail::bounds_checked) {
      [[maybe_unused]] std::size_t r = 0;
      (impl_check_index(r++, index), ...);
      if (!this->is_allocated()) detail::refuse_no_data(impl_label());
    }
    // In int, a compiler can see that `tile(e / 16, e % 16)` is element e, and vectorise.
    using Offset = std::conditional_t<impl_int_suffices && (std::is_same_v<Indices, int> && ...), int, ImplIndex>;
    const Offset at[(sizeof...(Indices) > traits::rank ? sizeof...(Indices) : traits::rank) + (traits::rank == 0)] = {
        static_cast<Offset>(index)...};
    Offset offset = 0;
    if constexpr (traits::impl_has_strides)
      offset = mapping_.template impl_offset<traits::impl_gapless>(at, ImplRanks());
    else
      offset = detail::call_with(mapping_, at, ImplRanks());
    if constexpr (detail::has_device) {
      const void* address = nullptr;
      if constexpr (!impl_custom) address = const_cast<const typename traits::non_const_value_type*>(data_ + offset);
      detail::require_access<typename traits::memory_space>("View ", allocation_, "use a mirror and deep_copy",
                                                            address);
    }
#ifdef HEDDLE_DETAIL_DEVICE_PASS
    if constexpr (detail::is_read_only<traits>) return detail::read_only(data_, offset);
#endif
    // What the built-in accessor does, with one call less for the compiler to inline.
    if constexpr (!impl_custom && !traits::memory_traits::is_atomic)
      return data_[offset];
    else
      return accessor().access(typename traits::data_handle_type(data_), static_cast<std::size_t>(offset));
  }

  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION void impl_check_index(std::size_t r, Index index) const {
    const auto length = static_cast<std::size_t>(this->extent(r));
    if (detail::Number(index).as() >= length) detail::refuse_index(impl_label(), r, index, length);
  }

  ImplHandle data_{};
  mapping_type mapping_;  ///< Not [[no_unique_address]]: see Sizes. As a base it would slow the copies in kernels.
  /// Assigned last, because letting go of the old allocation may destroy the source: `node = node(0).next`.
  detail::Allocation allocation_;
};

}  // namespace heddle
