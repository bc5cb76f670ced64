// Giving a View other extents. Other handles to it keep the old allocation.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/copy/deep_copy.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

template <class T>
concept ResizeOptions = IsAllocOptions<T> || ExecutionSpace<T> ||(flags_of<T> != 0);

/// The options, with the View's label.
template <class Options, class V>
auto options_for(const Options& options, const V& view) {
  auto chosen = [&] {
    if constexpr (IsAllocOptions<Options>)
      return options;
    else
      return heddle::view_alloc(options);
  }();
  chosen.label = view.impl_label();
  return chosen;
}

/// The mapping that `shape` asks for, once checked.
template <class V, class... Shape>
auto wanted_mapping(const V& view, const Shape&... shape) {
  using Dims = typename V::dimension;
  using Layout = typename V::array_layout;
  const Label label = view.impl_label();
  return Mapping<Dims, Layout>(detail::checked_layout(label, kind_of_view<typename V::value_type, Dims>,
                                                      detail::layout_from<Dims, Layout>(label, shape...), false));
}

template <class V, class Mapping>
bool has_shape(const V& view, const Mapping& wanted) {
  bool same = view.is_allocated() || wanted.size() == 0;
  for (std::size_t r = 0; r != V::rank(); ++r) {
    same = same && view.extent(r) == wanted.extent(r) && (!Mapping::strided || view.stride(r) == wanted.stride(r));
  }
  return same;
}

/// Elements that were made with SequentialHostInit are assigned the same way: a View that a device assigns owns
/// nothing.
template <class Options, class T>
concept AssignsInSequence = (Options::flags & sequential) != 0 && !std::is_trivial_v<T>;

/// Assigns the corner that both Views have, on the calling thread. No kernel may be using them.
template <class To, class From>
void copy_in_sequence(const To& to, const From& from) {
  detail::for_each_offset(
      detail::plan_common_corner(detail::strided_array(to), detail::strided_array(from)),
      [&](std::size_t at, std::size_t source) {
        HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((detail::assign_element(to.data()[at], from.data()[source]);))
      });
}

/// Gives each element a new value of its own, on the calling thread. No kernel may be using them.
template <class V>
void reset_in_sequence(const V& view) {
  detail::for_each_offset(detail::plan_fill(detail::strided_array(view)),
                          [&](std::size_t at, std::size_t /*source*/) { view.data()[at] = typename V::value_type(); });
}

}  // namespace detail

/// Keeps the elements that both shapes have, and initialises the rest. Equal extents change nothing. `options` is
/// WithoutInitializing, an instance or view_alloc(...); `shape` is extents or a layout.
template <detail::ResizeOptions Options, class Data, class... Properties, detail::ByValue... Shape>
void resize(const Options& options, View<Data, Properties...>& view, Shape... shape) {
  using V = View<Data, Properties...>;
  const auto wanted = detail::wanted_mapping(view, shape...);
  if (detail::has_shape(view, wanted)) return;
  const auto chosen = detail::options_for(options, view);
  auto space = chosen.template space_or<typename V::execution_space>();
  constexpr bool fenced = std::is_void_v<typename decltype(chosen)::given_execution_space>;

  V resized(chosen, wanted.layout());
  {
    using Memory = typename V::memory_space;
    const detail::StridedArray to = detail::strided_array(resized), from = detail::strided_array(view);
    const detail::CopyEvent event(Memory::name(), to, Memory::name(), from, fenced);
    if constexpr (detail::AssignsInSequence<decltype(chosen), typename V::value_type>) {
      if constexpr (!fenced) space.fence();
      detail::copy_in_sequence(resized, view);
    } else {
      detail::copy_elements<Memory, Memory>({"resize", from.label}, space, resized.data(), view.data(),
                                            detail::plan_common_corner(to, from));
    }
    if constexpr (fenced) space.fence(detail::CopyEvent::after);
  }
  view = std::move(resized);
}

/// Keeps no element, and frees the old allocation before it makes the new one. Equal extents keep the allocation.
template <detail::ResizeOptions Options, class Data, class... Properties, detail::ByValue... Shape>
void realloc(const Options& options, View<Data, Properties...>& view, Shape... shape) {
  using V = View<Data, Properties...>;
  using T = typename V::value_type;
  const auto wanted = detail::wanted_mapping(view, shape...);
  const auto chosen = detail::options_for(options, view);
  using Chosen = decltype(chosen);
  if (!detail::has_shape(view, wanted)) {
    // So that a request that cannot be met leaves the View as it was.
    V::memory_space::resource().require_room(view.impl_label(), wanted.span() * sizeof(T),
                                             view.use_count() == 1 ? view.span() * sizeof(T) : 0);
    view = V();
    view = V(chosen, wanted.layout());
  } else if constexpr (detail::AssignsInSequence<Chosen, T>) {
    heddle::fence();
    detail::reset_in_sequence(view);
  } else if constexpr ((Chosen::flags & detail::no_initialization) == 0) {
    if constexpr (std::is_void_v<typename Chosen::given_execution_space>)
      heddle::deep_copy(view, T());
    else
      heddle::deep_copy(chosen.space, view, T());
  }
}

template <class Data, class... Properties, detail::ByValue... Shape>
void resize(View<Data, Properties...>& view, Shape... shape) {
  heddle::resize(view_alloc(), view, shape...);
}

template <class Data, class... Properties, detail::ByValue... Shape>
void realloc(View<Data, Properties...>& view, Shape... shape) {
  heddle::realloc(view_alloc(), view, shape...);
}

template <class... Arguments>
requires(detail::Uncopyable<std::remove_cvref_t<Arguments>> || ...) void resize(Arguments&&... arguments) {
  resize(detail::by_value(arguments)...);  // ADL finds those of the containers.
}

template <class... Arguments>
requires(detail::Uncopyable<std::remove_cvref_t<Arguments>> || ...) void realloc(Arguments&&... arguments) {
  realloc(detail::by_value(arguments)...);  // ADL finds those of the containers.
}

}  // namespace heddle
