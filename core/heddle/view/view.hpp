// A multidimensional array with shared ownership.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/layout/mapping.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/memory/scratch_space.hpp>
#include <heddle/tools/profiling.hpp>
#include <heddle/view/elements.hpp>
#include <heddle/view/geometry.hpp>
#include <heddle/view/traits.hpp>
#include <heddle/view/view_alloc.hpp>

namespace heddle {
namespace detail {

template <class To, class From>
constexpr bool static_extents_agree() {
  for (std::size_t r = 0; r < max_rank; ++r) {
    if (To::static_extent(r) != 0 && From::static_extent(r) != 0 && To::static_extent(r) != From::static_extent(r))
      return false;
  }
  return true;
}

/// What can be known from the two ViewTraits. Extents and strides are checked when the assignment runs.
template <class To, class From>
concept Assignable = requires {
  requires(To::rank == From::rank);
  requires std::is_same_v<typename To::value_type, typename From::value_type> ||
      std::is_same_v<typename To::value_type, typename From::const_value_type>;
  requires MemoryAccess<typename To::memory_space, typename From::memory_space>::assignable;
  requires(To::rank <= 1) || std::is_same_v<typename To::array_layout, typename From::array_layout> ||
      std::is_same_v<typename To::array_layout, LayoutStride> ||
      std::is_same_v<typename From::array_layout, LayoutStride>;
  requires(detail::static_extents_agree<typename To::dimension, typename From::dimension>());
};

/// A string literal is always a label. Any other `char*` is the data of a View of characters.
template <class Arg, class Pointer>
concept ViewLabel = LabelLike<std::remove_cvref_t<Arg>> &&
    (!ConvertsTo<Arg, Pointer> || std::is_same_v<std::remove_extent_t<std::remove_reference_t<Arg>>, const char>);

}  // namespace detail

template <class Data, class... Properties, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto subview(const View<Data, Properties...>& view, Slices... slices);

/// Copies of a View share its elements, and the last one frees them. A const View still gives mutable elements.
template <class Data, class... Properties>
class View : public ViewTraits<Data, Properties...> {
 public:
  using traits = ViewTraits<Data, Properties...>;
  using typename traits::array_layout;
  using typename traits::device_type;
  using typename traits::memory_traits;
  using typename traits::pointer_type;
  using typename traits::reference_type;
  using typename traits::value_type;

  using type = View<Data, array_layout, device_type, memory_traits>;
  using array_type = type;
  using const_type = View<typename traits::const_data_type, array_layout, device_type, memory_traits>;
  using non_const_type = View<typename traits::non_const_data_type, array_layout, device_type, memory_traits>;
  using host_mirror_type = View<typename traits::non_const_data_type, array_layout,
                                Device<DefaultHostExecutionSpace, typename traits::host_mirror_space::memory_space>>;
  using HostMirror = host_mirror_type;

  /// Objects, so that both `V::rank` and `v.rank()` work.
  static constexpr std::integral_constant<std::size_t, traits::rank> rank = {};
  static constexpr std::integral_constant<std::size_t, traits::rank_dynamic> rank_dynamic = {};
  static constexpr int Rank = traits::rank;

 private:
  using Dimensions = typename traits::dimension;
  using Mapping = detail::Mapping<Dimensions, array_layout>;
  using Ranks = std::make_index_sequence<traits::rank>;

  template <class D, class Memory = typename traits::memory_space>
  using Uniform = View<D,
                       std::conditional_t<traits::rank <= (std::is_same_v<array_layout, LayoutStride> ? 0 : 1),
                                          LayoutLeft, array_layout>,
                       Device<typename traits::execution_space, Memory>, MemoryTraits<>>;
  template <class T>
  using AllDynamic = typename detail::DataOfRank<T, traits::rank>::type;

 public:
  /// One spelling for Views that differ only in how they were written, or in their MemoryTraits, so that a function
  /// is compiled once for all of them. `runtime` also forgets static extents, and `nomemspace` the memory space.
  using uniform_type = Uniform<Data>;
  using uniform_const_type = Uniform<typename traits::const_data_type>;
  using uniform_runtime_type = Uniform<AllDynamic<value_type>>;
  using uniform_runtime_const_type = Uniform<AllDynamic<const value_type>>;
  using uniform_nomemspace_type = Uniform<Data, AnonymousSpace>;
  using uniform_const_nomemspace_type = Uniform<typename traits::const_data_type, AnonymousSpace>;
  using uniform_runtime_nomemspace_type = Uniform<AllDynamic<value_type>, AnonymousSpace>;
  using uniform_runtime_const_nomemspace_type = Uniform<AllDynamic<const value_type>, AnonymousSpace>;

  View() = default;

  /// Allocates. `shape` is a layout, or the extents: the dynamic ones, or all. With none, each dynamic extent is 1.
  template <detail::ViewLabel<pointer_type> Name, class... Shape>
  requires detail::ShapeArguments<array_layout, Shape...>
  explicit View(Name&& name, Shape... shape) {  // NOLINT(bugprone-forwarding-reference-overload)
    allocate<0>(name, typename traits::execution_space(), layout_from(name, shape...), true);
  }

  /// Allocates with the options of view_alloc. If those name an instance, it initialises the elements unfenced.
  template <detail::IsAllocOptions Options, class... Shape>
  requires detail::ShapeArguments<array_layout, Shape...>
  explicit View(const Options& options, Shape... shape) {
    const detail::Label name = options.label.label();
    allocate<Options::flags>(name, options.template space_or<typename traits::execution_space>(),
                             layout_from(name, shape...), std::is_void_v<typename Options::given_execution_space>);
  }

  template <class First, class... Extents>
  requires(detail::Uncopyable<Extents> || ...) explicit View(First&& first, const Extents&... extents)
      : View(first, detail::by_value(extents)...) {}

  /// Wraps memory that something else owns.
  template <class Pointer, class... Shape>
  requires(detail::ShapeArguments<array_layout, Shape...>&& detail::ConvertsTo<Pointer, pointer_type> &&
           !detail::ViewLabel<Pointer, pointer_type>)
      HEDDLE_FORCEINLINE_FUNCTION explicit View(Pointer&& data,
                                                Shape... shape)  // NOLINT(bugprone-forwarding-reference-overload)
      : data_(data), mapping_(layout_from("(unmanaged)", shape...)) {}

  /// The same for NULL, which is no pointer once its type is deduced.
  template <class... Shape>
  requires detail::ShapeArguments<array_layout, Shape...> HEDDLE_FUNCTION explicit View(std::nullptr_t, Shape... shape)
      : View(pointer_type(), shape...) {}

  /// Takes the next free bytes of a team's scratch. If too few are left, data() is null.
  template <class Space, class... Shape>
  requires detail::ShapeArguments<array_layout, Shape...> HEDDLE_FORCEINLINE_FUNCTION explicit View(
      const ScratchMemorySpace<Space>& scratch, Shape... shape)
      : mapping_(layout_from("(scratch)", shape...)) {
    data_ = static_cast<pointer_type>(scratch.get_shmem_aligned(span() * sizeof(value_type), scratch_alignment()));
  }

  template <class OtherData, class... OtherProperties>
  requires detail::Assignable<traits, ViewTraits<OtherData, OtherProperties...>> HEDDLE_FORCEINLINE_FUNCTION View(
      const View<OtherData, OtherProperties...>& other)
      : View(detail::if_managed<traits>(other.impl_allocation()), other.data(),
             detail::convert_mapping<Mapping>(
                 other.impl_mapping(), [&]() HEDDLE_DETAIL_INLINE { return other.impl_label(); }, Ranks())) {}

  /// A subview of another View.
  template <class OtherData, class... OtherProperties, class Slice, class... Slices>
  HEDDLE_FORCEINLINE_FUNCTION View(const View<OtherData, OtherProperties...>& other, Slice slice, Slices... slices)
      : View(heddle::subview(other, slice, slices...)) {}

  /// For the library: another look at an allocation.
  HEDDLE_FORCEINLINE_FUNCTION View(const detail::Allocation& allocation, pointer_type data, const Mapping& mapping)
      : data_(data), mapping_(mapping), allocation_(traits::is_managed ? allocation : detail::for_errors(allocation)) {}

  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Index... index) const {
    static_assert(sizeof...(Index) == traits::rank, "heddle: a View takes one index for each of its dimensions");
    return element(index...);
  }

  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](Index index) const {
    static_assert(traits::rank == 1, "heddle: operator[] is for Views of rank 1");
    return element(index);
  }

  /// Takes up to 8 indices. Those past the rank must be 0, and those left out are.
  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type access(Index... index) const {
    return element(index...);
  }

  /// 1 from the rank up to 7.
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t extent(detail::Number r) const { return mapping_.extent(r.as()); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr int extent_int(detail::Number r) const {
    return detail::narrow<int>(extent(r), "extent_int of View ", [this] { return impl_label(); });
  }
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t static_extent(detail::Number r) {
    return Dimensions::static_extent(r.as());
  }

  template <detail::NumberLike R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t stride(R r) const {
    return mapping_.stride(static_cast<std::size_t>(r));
  }
  /// Writes every stride, and then the span.
  template <class Integer>
  HEDDLE_FUNCTION void stride(Integer* strides) const {
    for (std::size_t r = 0; r <= traits::rank; ++r) {
      strides[r] = detail::narrow<Integer>(r == traits::rank ? span() : stride(r), "a stride of View ",
                                           [this] { return impl_label(); });
    }
  }
  HEDDLE_DETAIL_NUMBERED_STRIDES

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t size() const { return mapping_.size(); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t span() const { return mapping_.span(); }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return span() == size(); }
  HEDDLE_FUNCTION constexpr array_layout layout() const { return mapping_.layout(); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr pointer_type data() const { return data_; }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return data_ != nullptr; }

  /// The owners of the allocation; 0 for memory that is only wrapped.
  HEDDLE_FUNCTION int use_count() const { return allocation_.use_count(); }
  /// Needs <string>.
  detail::StringFor<Data> label() const { return detail::StringFor<Data>(impl_label().data(), impl_label().size()); }

  /// Lets go of the allocation, and wraps `data` with the same extents.
  HEDDLE_FUNCTION void assign_data(pointer_type data) {
    allocation_ = detail::Allocation();
    data_ = data;
  }

  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t required_allocation_size(Shape... shape) {
    return Mapping(layout_from("(unmanaged)", shape...)).span() * sizeof(value_type);
  }
  /// The scratch to ask for, with room to align the View.
  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t shmem_size(Shape... shape) {
    return detail::round_up(required_allocation_size(shape...), 8) + scratch_alignment();
  }

  HEDDLE_FORCEINLINE_FUNCTION const detail::Allocation& impl_allocation() const { return allocation_; }
  HEDDLE_FORCEINLINE_FUNCTION const Mapping& impl_mapping() const { return mapping_; }
  HEDDLE_FORCEINLINE_FUNCTION detail::Label impl_label() const { return allocation_.label(); }

 private:
  HEDDLE_FUNCTION static constexpr std::size_t scratch_alignment() {
    return sizeof(value_type) > 8 ? sizeof(value_type) : 8;
  }

  template <class... Shape>
  HEDDLE_FORCEINLINE_FUNCTION static constexpr array_layout layout_from(detail::Label name, const Shape&... shape) {
    return detail::layout_from<Dimensions, array_layout>(name, shape...);
  }

  /// Out of line, to be compiled once for each type and not at every use.
  template <unsigned Flags, class Space>
  [[gnu::noinline]] void allocate(detail::Label name, const Space& space, const array_layout& layout, bool fenced) {
    static_assert(traits::is_managed, "heddle: an Unmanaged View cannot allocate; give it a pointer or another View");
    mapping_ = Mapping(detail::checked_layout(name, detail::kind_of_view<value_type, Dimensions>, layout,
                                              (Flags & detail::padding) != 0));
    using Memory = typename traits::memory_space;
    detail::where_reached<Memory>(space, [&](const auto& runner) {
      data_ = detail::allocate_elements<typename traits::non_const_value_type, Flags, Memory>(allocation_, name, runner,
                                                                                              span());
    });
    if constexpr (detail::watched) {
      std::size_t strides[traits::rank + 1];
      stride(strides);
      detail::watch_view(name, data_, sizeof(value_type), strides, traits::rank);
    }
    // On the host there is nothing to wait for, but tools expect the fence.
    const bool shown = (Flags & detail::no_initialization) == 0 && detail::tools::listening();
    if (fenced && (shown || !detail::Backend<Space>::is_synchronous)) space.fence("Kokkos::View::initialization");
  }

  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type element(Index... index) const {
    static_assert(((detail::NumberLike<Index> && !std::is_floating_point_v<Index>)&&...),
                  "heddle: a View's indices are integers");
    if constexpr (detail::bounds_checked) {
      [[maybe_unused]] std::size_t r = 0;
      (check_index(r++, index), ...);
      if (data_ == nullptr) detail::refuse_no_data(impl_label());
    }
    // In int, a compiler can see that `tile(e / 16, e % 16)` is element e, and vectorise.
    using Offset = std::conditional_t<Mapping::int_suffices() && (std::is_same_v<Index, int> && ...), int, std::size_t>;
    const Offset at[(sizeof...(Index) > traits::rank ? sizeof...(Index) : traits::rank) + (traits::rank == 0)] = {
        static_cast<Offset>(index)...};
    if constexpr (detail::has_device) {
      detail::require_access<typename traits::memory_space>("View ", allocation_, "use a mirror and deep_copy",
                                                            data_ + mapping_.offset(at));
    }
    if constexpr (memory_traits::is_atomic)
      return reference_type(data_ + mapping_.offset(at));
    else
      return data_[mapping_.offset(at)];
  }

  HEDDLE_FORCEINLINE_FUNCTION void check_index(std::size_t r, detail::Number index) const {
    if (index.as() >= extent(r)) detail::refuse_index(impl_label(), r, index, extent(r));
  }

  pointer_type data_ = nullptr;
  Mapping mapping_;  ///< Not [[no_unique_address]]: see Mapping. As a base it would slow the copies in kernels.
  /// Assigned last, because letting go of the old allocation may destroy the source: `node = node(0).next`.
  detail::Allocation allocation_;
};

}  // namespace heddle
