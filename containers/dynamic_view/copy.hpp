// Copies and mirrors of a DynamicView.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/containers/dynamic_view/view.hpp>

namespace heddle {
namespace detail {

template <class To, class From>
struct AssignByIndex {
  HEDDLE_FUNCTION void operator()(std::size_t i) const { to(i) = from(i); }
  To to;
  From from;
};

template <class T>
struct SameEverywhere {
  HEDDLE_FUNCTION const T& operator()(std::size_t /*i*/) const { return value; }
  T value;
};

/// Waits for all earlier work, and is complete on return.
template <class Space, class To, class From>
void assign_by_index(const To& to, const From& from, std::size_t count) {
  heddle::fence();
  heddle::parallel_for("heddle::deep_copy of a DynamicView", RangePolicy<Space, IndexType<std::size_t>>(0, count),
                       AssignByIndex<To, From>{to, from});
  Space().fence();
}

template <class T>
concept IsDynamicView = is_dynamic_view_v<T>;

/// Room for `count` elements of a DynamicView, in one block of its memory.
template <class Dynamic>
auto block_for(const Dynamic& view, std::size_t count) {
  return View<typename Dynamic::non_const_value_type*, typename Dynamic::device_type>(
      heddle::view_alloc(view.impl_label()), count);
}

template <class Memory, class Dynamic>
auto dynamic_mirror(Label label, const Dynamic& view) {
  Experimental::DynamicView<typename Dynamic::non_const_data_type, Memory> mirror(label, view.chunk_size(),
                                                                                  view.chunk_max() * view.chunk_size());
  mirror.resize_serial(view.size());
  return mirror;
}

/// The space of the mirror that the options ask for.
template <class Options, class Dynamic,
          class Given =
              typename std::remove_cvref_t<decltype(mirror_options(std::declval<Options>()))>::given_memory_space>
using DynamicMirrorSpace = std::conditional_t<std::is_void_v<Given>, typename Dynamic::host_mirror_space, Given>;

}  // namespace detail

/// Between two DynamicViews, or one and a View of rank 1. It copies as many elements as both have.
template <class To, class From>
requires(is_dynamic_view_v<To>
             ? is_dynamic_view_v<From> || is_view_v<From>
             : is_view_v<To>&& is_dynamic_view_v<From>) void deep_copy(const To& to, const From& from) {
  static_assert(To::rank == 1 && From::rank == 1, "heddle: a DynamicView is copied to or from a View of rank 1");
  using Space = typename To::execution_space;
  const std::size_t count = heddle::min(to.size(), from.size());
  const pair<std::size_t, std::size_t> common(0, count);
  if constexpr (detail::Reaches<Space, typename From::memory_space>) {
    detail::assign_by_index<Space>(to, from, count);
  } else if constexpr (is_dynamic_view_v<From>) {
    const auto block = detail::block_for(from, count);
    detail::assign_by_index<typename From::execution_space>(block, from, count);
    if constexpr (is_view_v<To>)
      heddle::deep_copy(heddle::subview(to, common), block);
    else
      heddle::deep_copy(to, block);
  } else {
    const auto block = detail::block_for(to, count);
    heddle::deep_copy(block, heddle::subview(from, common));
    detail::assign_by_index<Space>(to, block, count);
  }
}

template <detail::IsDynamicView To>
void deep_copy(const To& to, typename To::const_value_type& value) {
  detail::assign_by_index<typename To::execution_space>(to, detail::SameEverywhere<typename To::value_type>{value},
                                                        to.size());
}

// Each does what it does for a View. A mirror has the same chunks and size, and its elements are always initialised.

template <detail::MirrorOptions Options, detail::IsDynamicView Dynamic>
auto create_mirror(const Options& /*options*/, const Dynamic& view) {
  return detail::dynamic_mirror<detail::DynamicMirrorSpace<Options, Dynamic>>(
      detail::Text(view.impl_label(), "_mirror").label(), view);
}
template <detail::MirrorOptions Options, detail::IsDynamicView Dynamic>
auto create_mirror_view(const Options& options, const Dynamic& view) {
  using Memory = typename detail::DynamicMirrorSpace<Options, Dynamic>::memory_space;
  if constexpr (std::is_same_v<Memory, typename Dynamic::memory_space>)
    return view;
  else
    return heddle::create_mirror(options, view);
}
template <detail::MirrorOptions Options, detail::IsDynamicView Dynamic>
auto create_mirror_view_and_copy(const Options& /*options*/, const Dynamic& view, detail::Label label = {}) {
  using Space = detail::DynamicMirrorSpace<Options, Dynamic>;
  if constexpr (std::is_same_v<typename Space::memory_space, typename Dynamic::memory_space>) {
    heddle::fence();
    return view;
  } else {
    auto mirror = detail::dynamic_mirror<Space>(label.size() != 0 ? label : view.impl_label(), view);
    heddle::deep_copy(mirror, view);
    return mirror;
  }
}

#define HEDDLE_DETAIL_MIRRORS(name)                                                       \
  template <detail::IsDynamicView Dynamic>                                                \
  auto name(const Dynamic& view) {                                                        \
    return heddle::name(view_alloc(), view);                                              \
  }                                                                                       \
  template <unsigned Flags, detail::Space Space, detail::IsDynamicView Dynamic>           \
  auto name(detail::AllocFlag<Flags> /*flag*/, const Space& space, const Dynamic& view) { \
    return heddle::name(space, view);                                                     \
  }
HEDDLE_DETAIL_MIRRORS(create_mirror)
HEDDLE_DETAIL_MIRRORS(create_mirror_view)
HEDDLE_DETAIL_MIRRORS(create_mirror_view_and_copy)
#undef HEDDLE_DETAIL_MIRRORS

}  // namespace heddle
