// A View whose rank, up to 7, is chosen at run time.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <type_traits>

#include <heddle/containers/dyn_rank_view/ranked_layout.hpp>
#include <heddle/containers/instance_of.hpp>
#include <heddle/containers/resize_members.hpp>
#include <heddle/containers/view_wrapper.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// It stands on a View of rank 7, whose dimensions past rank() have extent 1.
template <class T, class... Properties>
class DynRankView : public ViewTraits<T, Properties...>, public detail::ViewWrapper<View<T*******, Properties...>> {
  static_assert(ViewTraits<T, Properties...>::rank == 0, "heddle: a DynRankView's data type is its element type");

 public:
  using traits = ViewTraits<T*******, Properties...>;
  using drvtraits = ViewTraits<T, Properties...>;
  using view_type = View<T*******, Properties...>;
  using typename drvtraits::array_layout;
  using typename drvtraits::device_type;
  using typename drvtraits::memory_traits;
  using typename drvtraits::pointer_type;
  using typename drvtraits::reference_type;

  using type = DynRankView<T, array_layout, device_type, memory_traits>;
  using array_type = type;
  using const_type = DynRankView<const T, array_layout, device_type, memory_traits>;
  using non_const_type = DynRankView<std::remove_const_t<T>, array_layout, device_type, memory_traits>;
  using host_mirror_type = DynRankView<std::remove_const_t<T>, array_layout, typename traits::host_mirror_space>;
  using HostMirror = host_mirror_type;
  using impl_resizes_itself = void;

 private:
  using Base = detail::ViewWrapper<view_type>;
  using Base::view_;
  using Ranked = detail::RankedLayout<array_layout>;
  template <std::size_t Rank, class Layout = array_layout, class Traits = memory_traits>
  using OfRank = View<typename detail::DataOfRank<T, Rank>::type, Layout, device_type, Traits>;

 public:
  DynRankView() = default;
  /// With no moves, since in Kokkos one that is moved from stays an owner.
  DynRankView(const DynRankView&) = default;
  DynRankView& operator=(const DynRankView&) = default;

  /// As for a View, the first argument is a label, view_alloc(...), a pointer or a team's scratch, and `shape` is
  /// extents or a layout. The rank is the number of extents.
  template <detail::ViewLabel<pointer_type> Name, class... Shape>
  requires detail::ShapeArguments<array_layout, Shape...>
  explicit DynRankView(Name&& name, Shape... shape)  // NOLINT(bugprone-forwarding-reference-overload)
      : DynRankView(heddle::view_alloc(name), shape...) {}
  template <detail::IsAllocOptions Options, class... Shape>
  requires detail::ShapeArguments<array_layout, Shape...>
  explicit DynRankView(const Options& options, Shape... shape) {
    const Ranked ranked(options.label.label(), shape...);
    view_ = view_type(options, ranked.layout);
    set_rank(ranked.rank);
  }
  template <class Source, class... Shape>
  requires(!detail::ViewLabel<Source, pointer_type> && detail::ShapeArguments<array_layout, Shape...> &&
           (std::is_convertible_v<Source, pointer_type> || is_memory_space_v<std::remove_cvref_t<Source>>))
      HEDDLE_FUNCTION explicit DynRankView(Source&& source,
                                           Shape... shape) {  // NOLINT(bugprone-forwarding-reference-overload)
    const Ranked ranked("(unmanaged)", shape...);
    view_ = view_type(source, ranked.layout);
    set_rank(ranked.rank);
  }
  template <class First, class... Extents>
  requires(detail::Uncopyable<Extents> || ...) explicit DynRankView(First&& first, const Extents&... extents)
      : DynRankView(first, detail::by_value(extents)...) {}

  /// Another layout converts if its strides allow, which is checked now.
  template <class Other, class... OtherProperties>
  requires detail::Assignable<drvtraits, ViewTraits<Other, OtherProperties...>> HEDDLE_FUNCTION DynRankView(
      const DynRankView<Other, OtherProperties...>& other)
      : DynRankView(other.impl_view(), Rank{other.rank()}) {}

  template <class Data, class... Other>
  requires std::is_convertible_v<View<Data, Other...>, OfRank<ViewTraits<Data, Other...>::rank>> HEDDLE_FUNCTION
  DynRankView(const View<Data, Other...>& view)
      : DynRankView(view, Rank{ViewTraits<Data, Other...>::rank}) {}

  /// A subview of another DynRankView.
  template <class Other, class... OtherProperties, class Slice, class... Slices>
  HEDDLE_FUNCTION DynRankView(const DynRankView<Other, OtherProperties...>& other, Slice slice, Slices... slices)
      : DynRankView(other.impl_subview(slice, slices...)) {}

  HEDDLE_FORCEINLINE_FUNCTION constexpr unsigned rank() const { return rank_; }

  /// Takes an index for each dimension, and then any zeros. Their count, known when compiling, makes this as fast as
  /// a View of that rank.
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
    return Flat(view_.impl_allocation(), view_.data(), {&size, &step})(index);
  }

  HEDDLE_FUNCTION constexpr array_layout layout() const {
    array_layout result = view_.layout();
    for (std::size_t r = rank_; r != detail::max_dynamic_rank; ++r) result.dimension[r] = detail::unset;
    return result;
  }

  /// The View of rank 7.
  HEDDLE_FUNCTION view_type& DownCast() { return view_; }
  HEDDLE_FUNCTION const view_type& DownCast() const { return view_; }
  HEDDLE_FUNCTION const view_type& ConstDownCast() const { return view_; }

  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t required_allocation_size(Shape... shape) {
    return view_type::required_allocation_size(Ranked("(unmanaged)", shape...).layout);
  }
  template <class... Shape>
  HEDDLE_FUNCTION static constexpr std::size_t shmem_size(Shape... shape) {
    return view_type::shmem_size(Ranked("(scratch)", shape...).layout);
  }

  /// As for a View. The rank may change.
  template <detail::ResizeOptions Options, detail::ByValue... Shape>
  void resize(const Options& options, Shape... shape) {
    const Ranked ranked(view_.impl_label(), shape...);
    heddle::resize(options, view_, ranked.layout);
    set_rank(ranked.rank);
  }
  template <detail::ResizeOptions Options, detail::ByValue... Shape>
  void realloc(const Options& options, Shape... shape) {
    const Ranked ranked(view_.impl_label(), shape...);
    heddle::realloc(options, view_, ranked.layout);
    set_rank(ranked.rank);
  }

  template <class Data, class... Other>
  auto impl_around(const View<Data, Other...>& view) const {
    using Result = DynRankView<typename ViewTraits<Data, Other...>::value_type, Other...>;
    return Result(view, typename Result::Rank{rank_});
  }
  template <class Operand>
  static auto impl_operand(const Operand& operand) {
    if constexpr (is_view_v<Operand>)
      return DynRankView<typename Operand::value_type, LayoutStride, typename Operand::device_type>(operand)
          .impl_view();
    else
      return operand.impl_view();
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

  /// The dimensions of `view` from rank.value on have extent 1.
  template <class Data, class... Other>
  HEDDLE_FUNCTION DynRankView(const View<Data, Other...>& view, Rank rank) : rank_(rank.value) {
    static_assert(ViewTraits<Data, Other...>::rank <= detail::max_dynamic_rank,
                  "heddle: a DynRankView has at most 7 dimensions");
    if constexpr (std::is_convertible_v<View<Data, Other...>, view_type> &&
                  std::is_same_v<typename ViewTraits<Data, Other...>::array_layout, array_layout>) {
      view_ = view;
    } else {
      constexpr bool left = std::is_same_v<array_layout, LayoutLeft>;
      LayoutStride strides;
      for (std::size_t r = 0; r != detail::max_dynamic_rank; ++r) {
        strides.dimension[r] = view.extent(r);
        strides.stride[r] = r < rank_ ? view.stride(r) : left ? view.span() : 1;
      }
      view_ = OfRank<detail::max_dynamic_rank, LayoutStride>(
          detail::if_managed<traits>(view.impl_allocation()), view.data(),
          detail::Mapping<typename traits::dimension, LayoutStride>(strides));
      set_rank(rank_);
    }
  }

  /// LayoutRight of rank 7 allows any first stride, but operator() takes that of rank 1 to be 1.
  HEDDLE_FORCEINLINE_FUNCTION void set_rank(unsigned rank) {
    if (std::is_same_v<array_layout, LayoutRight> && rank == 1 && view_.extent(0) > 1 && view_.stride(0) != 1)
      detail::refuse_stride(view_.impl_label(), 0, view_.stride(0), 1);
    rank_ = rank;
  }

  /// The first Count dimensions, as a View.
  template <std::size_t Count, class Layout, class Traits>
  HEDDLE_FORCEINLINE_FUNCTION OfRank<Count, Layout, Traits> leading() const {
    const std::size_t extents[] = {view_.extent(0), view_.extent(1), view_.extent(2), view_.extent(3),
                                   view_.extent(4), view_.extent(5), view_.extent(6), 1};
    const std::size_t strides[] = {view_.stride(0), view_.stride(1), view_.stride(2), view_.stride(3),
                                   view_.stride(4), view_.stride(5), view_.stride(6), 1};
    return {view_.impl_allocation(), view_.data(), {extents, strides}};
  }

  HEDDLE_FUNCTION void require_rank(std::size_t count, const char* what) const {
    if (count < rank_)
      detail::fail({"DynRankView ", view_.impl_label(), " has rank ", rank_, " but was given ", count, what});
  }

  unsigned rank_ = 0;
};

template <class T>
inline constexpr bool is_dyn_rank_view_v = detail::is_instance_of<DynRankView, T>;
template <class T>
struct is_dyn_rank_view : std::bool_constant<is_dyn_rank_view_v<T>> {};

template <class T, class... Properties>
HEDDLE_FUNCTION constexpr unsigned rank(const DynRankView<T, Properties...>& view) {
  return view.rank();
}

template <class A, class... AProperties, class B, class... BProperties>
HEDDLE_FUNCTION bool operator==(const DynRankView<A, AProperties...>& a, const DynRankView<B, BProperties...>& b) {
  return a.rank() == b.rank() && a.impl_view() == b.impl_view();
}

/// Takes a slice for each dimension, and then any that select the one element of a further dimension. The result has
/// LayoutStride.
template <class T, class... Properties, class... Slices>
HEDDLE_FUNCTION auto subview(const DynRankView<T, Properties...>& view, Slices... slices) {
  return view.impl_subview(slices...);
}
template <class T, class... Properties, class... Slices>
HEDDLE_FUNCTION auto subdynrankview(const DynRankView<T, Properties...>& view, Slices... slices) {
  return view.impl_subview(slices...);
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
