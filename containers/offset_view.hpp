// A View whose indices need not start at 0.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <heddle/containers/instance_of.hpp>
#include <heddle/copy/view_like.hpp>
#include <heddle/core.hpp>

namespace heddle {
namespace Experimental {
/// A list of indices in braces, for the constructors of `OffsetView`.
using index_list_type = std::initializer_list<std::int64_t>;
}  // namespace Experimental

namespace detail {

/// The first and last index of a dimension.
struct IndexRange {
  IndexRange() = default;
  IndexRange(Number from, Number to) : first(from.as<std::int64_t>()), last(to.as<std::int64_t>()), given(true) {}
  template <PairOfNumbers Pair>
  IndexRange(const Pair& pair) : IndexRange(pair.first, pair.second) {}
  template <std::integral Index>
  IndexRange(const Array<Index, 2>& ends) : IndexRange(ends[0], ends[1]) {}
  /// A template, so that braces choose the constructor above, which lets any integer narrow.
  template <std::same_as<Experimental::index_list_type> List>
  IndexRange(List list) {
    if (list.size() != 2) fail({"a range of an OffsetView is a first and a last index, not ", list.size(), " numbers"});
    *this = {list.begin()[0], list.begin()[1]};
  }

  std::int64_t first = 0, last = 0;
  bool given = false;
};

/// An index for each dimension, from braces or an Array.
template <std::size_t Rank>
struct Corner {
  HEDDLE_FUNCTION Corner(const Array<std::int64_t, Rank>& indices = {}) : at(indices) {}
  HEDDLE_FUNCTION Corner(Experimental::index_list_type list) {
    if (list.size() != Rank) fail({"an OffsetView of rank ", Rank, " was given a list of ", list.size(), " indices"});
    for (std::size_t r = 0; r != Rank; ++r) at[r] = list.begin()[r];
  }
  Array<std::int64_t, Rank> at = {};
};

}  // namespace detail

namespace Experimental {

/// A View whose indices need not start at 0. Its base class is a View of the same elements, indexed from 0.
template <class Data, class... Properties>
class OffsetView : public View<Data, Properties...> {
  using Base = View<Data, Properties...>;

 public:
  using traits = ViewTraits<Data, Properties...>;
  using typename Base::array_layout;
  using typename Base::pointer_type;
  using typename Base::reference_type;
  using view_type = typename View<Data, Properties...>::type;
  using begins_type = Array<std::int64_t, traits::rank>;

  using type = OffsetView<Data, array_layout, typename traits::device_type, typename traits::memory_traits>;
  using array_type = type;
  using const_type = OffsetView<typename traits::const_data_type, array_layout, typename traits::device_type,
                                typename traits::memory_traits>;
  using non_const_type = OffsetView<typename traits::non_const_data_type, array_layout, typename traits::device_type,
                                    typename traits::memory_traits>;
  using host_mirror_type =
      OffsetView<typename traits::non_const_data_type, array_layout, typename traits::host_mirror_space>;
  using HostMirror = host_mirror_type;

  using Base::rank;
  using impl_view_type = Base;

 private:
  using Range = detail::IndexRange;
  using Corner = detail::Corner<traits::rank>;
  template <class Name>
  static constexpr bool allocates =
      detail::IsAllocOptions<std::remove_cvref_t<Name>> || detail::ViewLabel<Name, pointer_type>;

 public:
  OffsetView() = default;

  /// Allocates. `name` is a label or view_alloc(...), and each range is {first, last}, both included.
  template <class Name>
  requires allocates<Name>
  explicit OffsetView(Name&& name,  // NOLINT(bugprone-forwarding-reference-overload)
                      Range r0 = {}, Range r1 = {}, Range r2 = {}, Range r3 = {}, Range r4 = {}, Range r5 = {},
                      Range r6 = {}, Range r7 = {}) {
    const auto options = as_options(name);
    const detail::Label label = options.label.label();
    const Range ranges[] = {r0, r1, r2, r3, r4, r5, r6, r7};
    std::size_t given = 0;
    for (const Range& range : ranges) given += range.given ? 1 : 0;
    if (given != rank())
      detail::fail({"OffsetView ", label, " has rank ", rank(), " but was given ", given, " ranges"});
    begins_type ends = {};
    for (std::size_t r = 0; r != rank(); ++r) {
      begins_[r] = ranges[r].first;
      if (__builtin_add_overflow(ranges[r].last, 1, &ends[r]))
        detail::fail({"OffsetView ", label, " cannot reach the index ", ranges[r].last, " in dimension ", r});
    }
    Base::operator=(Base(options, layout_between(label, begins_, ends)));
  }
  /// Allocates with a layout. `begins` has the first index of each dimension.
  template <class Name, std::same_as<array_layout> Layout>
  requires allocates<Name> OffsetView(Name&& name, const Layout& layout, const Corner& begins)
      : Base(as_options(name), layout), begins_(begins.at) {}

  /// Wraps memory that something else owns. The ends are not included.
  template <class Pointer>
  requires(std::is_convertible_v<Pointer, pointer_type> && !allocates<Pointer>)
      HEDDLE_FUNCTION OffsetView(Pointer&& data, const Corner& begins, const Corner& ends)
      : Base(pointer_type{data}, layout_between("(unmanaged)", begins.at, ends.at)), begins_(begins.at) {}

  /// Shares the elements of a View. `begins` has the first index of each dimension.
  template <class OtherData, class... Other>
  requires std::is_convertible_v<View<OtherData, Other...>, view_type> HEDDLE_FUNCTION OffsetView(
      const View<OtherData, Other...>& view, const Corner& begins = Corner())
      : Base(view), begins_(begins.at) {}

  template <class OtherData, class... Other>
  requires std::is_convertible_v<View<OtherData, Other...>, view_type> HEDDLE_FUNCTION OffsetView(
      const OffsetView<OtherData, Other...>& other)
      : Base(other.impl_view()), begins_(other.begins()) {}

  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Index... index) const {
    static_assert(sizeof...(Index) == traits::rank && !(std::is_floating_point_v<Index> || ...),
                  "heddle: an OffsetView takes one integer for each of its dimensions");
    return element(std::index_sequence_for<Index...>(), index...);
  }
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](Index index) const {
    return (*this)(index);
  }
  template <class... Index>
  reference_type access(Index... index) const = delete;

  /// The first index of each dimension.
  HEDDLE_FUNCTION begins_type begins() const { return begins_; }
  /// The first index of dimension `r`, or 0 past the rank.
  HEDDLE_FORCEINLINE_FUNCTION std::int64_t begin(detail::Number r) const {
    return r < traits::rank && !(r < 0) ? begins_[r.as()] : 0;
  }
  /// One more than the last index of dimension `r`.
  HEDDLE_FORCEINLINE_FUNCTION std::int64_t end(detail::Number r) const {
    return begin(r) + static_cast<std::int64_t>(this->extent(r));
  }

  /// The same elements, indexed from 0.
  HEDDLE_FUNCTION view_type view() const { return impl_view(); }
  HEDDLE_FORCEINLINE_FUNCTION const Base& impl_view() const { return *this; }

  template <class V>
  auto impl_alias() const {
    return impl_around(V(impl_view()));
  }
  template <class V, class Options>
  auto impl_mirror(const Options& options) const {
    return impl_around(detail::allocate_like<V>(options, impl_view()));
  }

  /// The slice of view() that stands for a slice of dimension r.
  template <class Slice>
  HEDDLE_FUNCTION auto impl_shifted(std::size_t r, const Slice& slice) const {
    if constexpr (detail::slice_kind<Slice> == detail::SliceKind::index) {
      check_index(r, static_cast<std::int64_t>(slice));
      return static_cast<std::int64_t>(slice) - begin(r);
    } else if constexpr (detail::slice_kind<Slice> == detail::SliceKind::range) {
      const auto first = static_cast<std::int64_t>(slice.first), last = static_cast<std::int64_t>(slice.second);
      if (first < begin(r) || last < first || last > end(r)) {
        detail::fail({"subview of OffsetView ", this->impl_label(), ": [", first, ", ", last, ") is not within [",
                      begin(r), ", ", end(r), ") in dimension ", r});
      }
      return pair(first - begin(r), last - begin(r));
    } else {
      return slice;
    }
  }

 private:
  template <class OtherData, class... Other>
  auto impl_around(const View<OtherData, Other...>& view) const {
    constexpr bool is_mirror = std::is_same_v<View<OtherData, Other...>, typename Base::host_mirror_type>;
    return std::conditional_t<is_mirror, host_mirror_type, OffsetView<OtherData, Other...>>(view, begins_);
  }

  template <class Name>
  static auto as_options(const Name& name) {
    if constexpr (detail::IsAllocOptions<Name>)
      return name;
    else
      return heddle::view_alloc(name);
  }

  HEDDLE_FUNCTION static array_layout layout_between(detail::Label label, const begins_type& begins,
                                                     const begins_type& ends) {
    static_assert(array_layout::is_extent_constructible, "heddle: a strided OffsetView needs a LayoutStride or a View");
    array_layout layout;
    for (std::size_t r = 0; r != traits::rank; ++r) {
      if (ends[r] < begins[r])
        detail::fail(
            {"OffsetView ", label, " ends at ", ends[r], " before it begins at ", begins[r], " in dimension ", r});
      layout.dimension[r] = static_cast<std::size_t>(ends[r]) - static_cast<std::size_t>(begins[r]);
    }
    return layout;
  }

  template <std::size_t... R, class... Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type element(std::index_sequence<R...>, Index... index) const {
    if constexpr (detail::bounds_checked) (check_index(R, with_sign(R, index)), ...);
    return impl_view()((with_sign(R, index) - begins_[R])...);
  }

  /// A device's default index type is unsigned, so a generic functor's negative index arrives wrapped around.
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION std::int64_t with_sign([[maybe_unused]] std::size_t r, Index index) const {
    if constexpr (std::is_same_v<Index, unsigned>) {
      if (begins_[r] < 0) return static_cast<int>(index);
    }
    return static_cast<std::int64_t>(index);
  }

  HEDDLE_FUNCTION void check_index(std::size_t r, std::int64_t index) const {
    if (index >= begin(r) && index < end(r)) return;
    detail::fail({"OffsetView ", this->impl_label(), ": index ", index, " is outside [", begin(r), ", ", end(r),
                  ") in dimension ", r});
  }

  begins_type begins_ = {};
};

/// Whether `T` is an `OffsetView`, const or not.
template <class T>
inline constexpr bool is_offset_view_v = detail::is_instance_of<OffsetView, T>;
/// `is_offset_view_v` as a type.
template <class T>
struct is_offset_view : std::bool_constant<is_offset_view_v<T>> {};

/// Whether both have equal Views and the same first indices. It compares no values.
template <class AData, class... A, class BData, class... B>
HEDDLE_FUNCTION bool operator==(const OffsetView<AData, A...>& a, const OffsetView<BData, B...>& b) {
  bool same = a.impl_view() == b.impl_view();
  for (int r = 0; r != a.Rank; ++r) same = same && a.begin(r) == b.begin(r);
  return same;
}
/// Ignores where the indices begin.
template <class AData, class... A, class BData, class... B>
HEDDLE_FUNCTION bool operator==(const OffsetView<AData, A...>& a, const View<BData, B...>& b) {
  return a.impl_view() == b;
}

}  // namespace Experimental

namespace detail {

template <class Offset, std::size_t... R, class... Slices>
HEDDLE_FUNCTION auto offset_subview(const Offset& whole, std::index_sequence<R...>, Slices... slices) {
  const auto view = heddle::subview(whole.impl_view(), whole.impl_shifted(R, slices)...);
  using V = decltype(view);
  using Result = Experimental::OffsetView<typename V::data_type, typename V::array_layout, typename V::device_type,
                                          typename V::memory_traits>;
  const SliceKind kinds[] = {slice_kind<Slices>..., SliceKind::index};
  typename Result::begins_type begins = {};
  for (std::size_t r = 0, kept = 0; r != sizeof...(R); ++r) {
    if (kinds[r] != SliceKind::index) begins[kept++] = kinds[r] == SliceKind::all ? whole.begin(r) : 0;
  }
  return Result(view, begins);
}

}  // namespace detail

/// An `OffsetView` of some of the elements. The slices are in the indices of `whole`. In the result, a dimension taken
/// with `ALL` keeps its first index, and one taken with a range starts at 0.
template <class Data, class... Properties, class... Slices>
HEDDLE_FUNCTION auto subview(const Experimental::OffsetView<Data, Properties...>& whole, Slices... slices) {
  return detail::offset_subview(whole, std::index_sequence_for<Slices...>(), slices...);
}

/// The number of dimensions.
template <class Data, class... Properties>
HEDDLE_FUNCTION constexpr unsigned rank(const Experimental::OffsetView<Data, Properties...>& /*view*/) {
  return ViewTraits<Data, Properties...>::rank;
}

namespace Experimental {
using heddle::subview;
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
