// A View whose rank, up to 7, is chosen at run time.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/containers/dyn_rank_view/members.hpp>
#include <heddle/containers/dyn_rank_view/ranked_shape.hpp>
#include <heddle/containers/instance_of.hpp>
#include <heddle/copy/view_like.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// A View whose rank, up to 7, is chosen at run time. It has the members of a View, and `DownCast()` gives the
/// underlying View of rank 7, whose dimensions from `rank()` on have extent 1.
template <class T, class... Properties>
class DynRankView : public detail::DynRankMembers<ViewTraits<T, Properties...>, View<T*******, Properties...>>,
                    public detail::Resizable<DynRankView<T, Properties...>> {
  static_assert(ViewTraits<T, Properties...>::rank == 0, "heddle: a DynRankView's data type is its element type");
  static_assert(ViewTraits<T, Properties...>::ImplGiven::classic, "heddle: a DynRankView names no extents or accessor");

 public:
  using traits = ViewTraits<T*******, Properties...>;
  using drvtraits = ViewTraits<T, Properties...>;
  using view_type = View<T*******, Properties...>;
  using array_layout = typename traits::array_layout;
  using device_type = typename traits::device_type;
  using memory_traits = typename traits::memory_traits;
  using pointer_type = typename traits::pointer_type;
  using reference_type = typename traits::reference_type;

  using type = DynRankView<T, array_layout, device_type, memory_traits>;
  using array_type = type;
  using const_type = DynRankView<const T, array_layout, device_type, memory_traits>;
  using non_const_type = DynRankView<std::remove_const_t<T>, array_layout, device_type, memory_traits>;
  using host_mirror_type = DynRankView<std::remove_const_t<T>, array_layout, typename traits::host_mirror_space>;
  using HostMirror = host_mirror_type;
  using impl_view_type = view_type;

 private:
  using detail::DynRankMembers<drvtraits, view_type>::view_;
  using Ranked = detail::RankedShape<traits>;
  template <std::size_t Rank, class Layout = array_layout, class Traits = memory_traits>
  using OfRank = View<typename detail::DataOfRank<T, Rank>::type, Layout, device_type, Traits>;

 public:
  DynRankView() = default;
  /// A move copies, since in Kokkos a `DynRankView` that is moved from still owns its elements.
  DynRankView(const DynRankView&) = default;
  DynRankView& operator=(const DynRankView&) = default;

  /// As for a View, the first argument is a label, view_alloc(...), a pointer or a team's scratch, and `shape` is
  /// extents or a layout. The rank is the number of extents.
  template <detail::ViewLabel<pointer_type> Name, class... Shape>
  requires detail::RankedArguments<array_layout, Shape...>
  explicit DynRankView(Name&& name, Shape... shape)  // NOLINT(bugprone-forwarding-reference-overload)
      : DynRankView(heddle::view_alloc(name), shape...) {}
  template <detail::IsAllocOptions Options, class... Shape>
  requires detail::RankedArguments<array_layout, Shape...>
  explicit DynRankView(const Options& options, Shape... shape) {
    Ranked ranked(options.label.label(), options.accessor_argument, shape...);
    ranked.check((Options::flags & detail::padding) != 0);
    view_ = ranked.template make<view_type>(options);
    rank_ = ranked.rank;
  }
  template <class Source, class... Shape>
  requires(!detail::ViewLabel<Source, pointer_type> && detail::RankedArguments<array_layout, Shape...> &&
           (std::is_convertible_v<Source, pointer_type> || is_memory_space_v<std::remove_cvref_t<Source>>))
      HEDDLE_FUNCTION explicit DynRankView(Source&& source,
                                           Shape... shape) {  // NOLINT(bugprone-forwarding-reference-overload)
    std::size_t argument = detail::unset;
    if constexpr (requires { source.accessor_argument; }) argument = source.accessor_argument;
    const Ranked ranked("(unmanaged)", argument, shape...);
    view_ = ranked.template make<view_type>(source);
    rank_ = ranked.rank;
  }
  template <class First, class... Extents>
  requires(detail::Uncopyable<Extents> || ...) explicit DynRankView(First&& first, const Extents&... extents)
      : DynRankView(first, detail::by_value(extents)...) {}

  /// Another layout converts if its strides allow, which is checked now.
  template <class Other, class... OtherProperties>
  requires detail::Assignable<drvtraits, ViewTraits<Other, OtherProperties...>> HEDDLE_FUNCTION DynRankView(
      const DynRankView<Other, OtherProperties...>& other)
      : DynRankView(other.impl_view(), Rank{other.rank()}) {}

  /// Shares a View of rank 7, whose dimensions from `count` on must have extent 1.
  HEDDLE_FUNCTION DynRankView(const view_type& view, std::size_t count)
      : DynRankView(view, Rank{static_cast<unsigned>(count)}) {
    if (count > detail::max_dynamic_rank)
      detail::fail({"DynRankView ", view.impl_label(), " cannot have rank ", count});
    for (std::size_t r = count; r != detail::max_dynamic_rank && view.is_allocated(); ++r) {
      if (view.extent(r) != 1) detail::refuse_surplus_extent(view.impl_label(), r, view.extent(r), count);
    }
  }

  /// Shares the elements of a View, and takes its rank.
  template <class Data, class... Other>
  requires std::is_convertible_v<View<Data, Other...>, OfRank<ViewTraits<Data, Other...>::rank>> HEDDLE_FUNCTION
  DynRankView(const View<Data, Other...>& view)
      : DynRankView(view, Rank{ViewTraits<Data, Other...>::rank}) {}

  /// A subview of another DynRankView.
  template <class Other, class... OtherProperties, class Slice, class... Slices>
  HEDDLE_FUNCTION DynRankView(const DynRankView<Other, OtherProperties...>& other, Slice slice, Slices... slices)
      : DynRankView(other.impl_subview(slice, slices...)) {}

  HEDDLE_FORCEINLINE_FUNCTION constexpr unsigned rank() const { return rank_; }

  /// Takes an index for each dimension, which zeros may follow. It is as fast as a View whose rank is the number of
  /// indices.
  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Index... index) const {
    if constexpr (detail::bounds_checked) require_rank(sizeof...(Index), " indices");
    return leading<sizeof...(Index), array_layout, MemoryTraits<memory_traits::impl_value | Unmanaged>>()(index...);
  }
  /// Indices that are left out are 0.
  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type access(Index... index) const {
    return view_.access(index...);
  }
  /// Above rank 1, `index` counts the elements in memory, which must be contiguous.
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](Index index) const {
    using Flat = OfRank<1, array_layout, MemoryTraits<memory_traits::impl_value | Unmanaged>>;
    if constexpr (detail::bounds_checked) {
      if (rank_ > 1 && !view_.span_is_contiguous())
        detail::fail(
            {"operator[] of DynRankView ", view_.impl_label(), " of rank ", rank_, " needs contiguous elements"});
    }
    const std::size_t size = view_.size(), step = rank_ > 1 ? 1 : view_.stride(0);
    return Flat(view_.impl_allocation(), view_.impl_handle(), {detail::Unchecked(), &size, &step},
                view_.impl_slot())(index);
  }

  /// A layout with `rank()` extents, from which a `DynRankView` of the same shape can be made.
  HEDDLE_FUNCTION constexpr array_layout layout() const { return Ranked::layout_of(view_, rank_); }

  /// The bytes that these extents, or this layout, need.
  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t required_allocation_size(Shape... shape) {
    return Ranked("(unmanaged)", detail::unset, shape...).bytes();
  }
  /// The bytes of scratch memory to ask for, with room for alignment.
  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t shmem_size(Shape... shape) {
    return detail::round_up(required_allocation_size(shape...), 8) + view_type::impl_scratch_alignment();
  }

  // The rank may change.
  template <class Options, class... Shape>
  void impl_resize(const Options& options, const Shape&... shape) {
    impl_reshape(
        options, [&](const auto&... wanted) { heddle::resize(options, view_, wanted...); }, shape...);
  }
  template <class Options, class... Shape>
  void impl_realloc(const Options& options, const Shape&... shape) {
    impl_reshape(
        options, [&](const auto&... wanted) { heddle::realloc(options, view_, wanted...); }, shape...);
  }

  template <class V>
  auto impl_alias() const {
    return impl_around(V(view_));
  }
  template <class V, class Options>
  auto impl_mirror(const Options& options) const {
    return impl_around(detail::allocate_like<V>(options, view_));
  }
  template <detail::DynRankOperand To, detail::DynRankOperand From, class... Instance>
  static void impl_copy(const To& to, const From& from, const Instance&... instance) {
    heddle::deep_copy(instance..., impl_operand(to), impl_operand(from));
  }
  template <class... Instance>
  void impl_read(std::remove_const_t<T>& value, const Instance&... instance) const {
    if (rank_ != 0)
      detail::fail({"deep_copy to a value needs a rank of 0, but ", view_.impl_label(), " has rank ", rank_});
    heddle::deep_copy(instance..., value, leading<0, array_layout, memory_traits>());
  }

  /// As a View of its own rank.
  template <std::size_t Count>
  HEDDLE_FUNCTION OfRank<Count> impl_of_rank() const {
    if (Count != rank_) detail::fail({"DynRankView ", view_.impl_label(), " has rank ", rank_, ", not ", Count});
    return leading<Count, array_layout, memory_traits>();
  }

  template <class... Slices>
  HEDDLE_FUNCTION auto impl_subview(Slices... slices) const {
    using Result = DynRankView<T, LayoutStride, device_type, memory_traits>;
    require_rank(sizeof...(Slices), " slices");
    unsigned r = 0, kept = 0;
    ((kept += r++ < rank_ && detail::slice_kind<Slices> != detail::SliceKind::index ? 1 : 0), ...);
    return Result(heddle::subview(leading<sizeof...(Slices), LayoutStride, memory_traits>(), slices...),
                  typename Result::Rank{kept});
  }

 private:
  template <class, class...>
  friend class DynRankView;

  struct Rank {
    unsigned value;
  };

  template <class Data, class... Other>
  auto impl_around(const View<Data, Other...>& view) const {
    using Result =
        std::conditional_t<std::is_same_v<View<Data, Other...>, typename view_type::host_mirror_type>, host_mirror_type,
                           DynRankView<typename ViewTraits<Data, Other...>::value_type, Other...>>;
    return Result(view, typename Result::Rank{rank_});
  }
  template <class Operand>
  static auto impl_operand(const Operand& given) {
    if constexpr (requires { given.DownCast(); })
      return given.DownCast();
    else
      return DynRankView<typename Operand::value_type, LayoutStride, typename Operand::device_type>(given).DownCast();
  }

  template <class Options, class Action, class... Shape>
  void impl_reshape(const Options& options, const Action& action, const Shape&... shape) {
    const auto chosen = detail::options_for(options, view_);
    Ranked ranked(view_.impl_label(), chosen.accessor_argument, shape...);
    ranked.check((decltype(chosen)::flags & detail::padding) != 0);
    if constexpr (traits::impl_is_customized)
      action(ranked.mapping(), ranked.accessor());
    else
      action(ranked.mapping());
    set_rank(ranked.rank);
  }

  /// The dimensions of `view` from rank.value on have extent 1.
  template <class Data, class... Other>
  HEDDLE_FUNCTION DynRankView(const View<Data, Other...>& view, Rank rank) : rank_(rank.value) {
    static_assert(ViewTraits<Data, Other...>::rank <= detail::max_dynamic_rank,
                  "heddle: a DynRankView has at most 7 dimensions");
    const auto mapping = Ranked::mapping_like(view, rank_);
    view_ = view_type(detail::share_for<traits>(view.impl_allocation()), view.impl_handle(), mapping, view.impl_slot());
  }

  /// A resize that changes only the rank keeps the strides, which must suit the new one.
  void set_rank(unsigned rank) {
    Ranked::mapping_like(view_, rank);
    rank_ = rank;
  }

  /// The first Count dimensions, as a View.
  template <std::size_t Count, class Layout, class Traits>
  HEDDLE_FORCEINLINE_FUNCTION OfRank<Count, Layout, Traits> leading() const {
    return leading<Count, Layout, Traits>(std::make_index_sequence<Count>());
  }
  template <std::size_t Count, class Layout, class Traits, std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION OfRank<Count, Layout, Traits> leading(std::index_sequence<R...>) const {
    const std::size_t lengths[] = {static_cast<std::size_t>(view_.extent(R))..., 1};
    const std::size_t strides[] = {static_cast<std::size_t>(view_.stride(R))..., 1};
    return {view_.impl_allocation(), view_.impl_handle(), {detail::Unchecked(), lengths, strides}, view_.impl_slot()};
  }

  HEDDLE_FUNCTION void require_rank(std::size_t count, const char* what) const {
    if (count < rank_)
      detail::fail({"DynRankView ", view_.impl_label(), " has rank ", rank_, " but was given ", count, what});
  }

  unsigned rank_ = 0;
};

/// Whether `T` is a `DynRankView`, const or not.
template <class T>
inline constexpr bool is_dyn_rank_view_v = detail::is_instance_of<DynRankView, T>;
/// `is_dyn_rank_view_v` as a type.
template <class T>
struct is_dyn_rank_view : std::bool_constant<is_dyn_rank_view_v<T>> {};

/// `view.rank()`.
template <class T, class... Properties>
HEDDLE_FUNCTION constexpr unsigned rank(const DynRankView<T, Properties...>& view) {
  return view.rank();
}

/// Whether both have the same rank and their underlying Views are equal. It compares no values.
template <class A, class... AProperties, class B, class... BProperties>
HEDDLE_FUNCTION bool operator==(const DynRankView<A, AProperties...>& a, const DynRankView<B, BProperties...>& b) {
  return a.rank() == b.rank() && a.impl_view() == b.impl_view();
}

/// A `DynRankView` in `LayoutStride` of some of the elements. It takes a slice for each dimension, and any further
/// slices must select index 0. Too few slices are an error.
template <class T, class... Properties, class... Slices>
HEDDLE_FUNCTION auto subview(const DynRankView<T, Properties...>& view, Slices... slices) {
  return view.impl_subview(slices...);
}
/// Another name for `subview` of a `DynRankView`.
template <class T, class... Properties, class... Slices>
HEDDLE_FUNCTION auto subdynrankview(const DynRankView<T, Properties...>& view, Slices... slices) {
  return view.impl_subview(slices...);
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
