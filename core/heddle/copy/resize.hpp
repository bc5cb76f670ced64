// `resize` and `realloc`: giving a View other extents. Copies of the View keep the old allocation.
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
  const Label label = view.impl_label();
  return detail::checked_mapping<typename V::traits>(label, detail::shape_from<typename V::traits>(label, shape...),
                                                     false);
}

/// Whether the View already has the wanted shape. The padding of a left or right layout is ignored.
template <class V>
bool has_shape(const V& view, const typename V::mapping_type& wanted) {
  if (!view.is_allocated() && wanted.required_span_size() != 0) return false;
  if constexpr (std::is_same_v<CarrierOf<typename V::traits>, LayoutStride> || !V::traits::impl_has_strides)
    return view.mapping() == wanted;
  else
    return view.extents() == wanted.extents();
}

/// Elements that are constructed with SequentialHostInit are also assigned on the calling thread, because an inner View
/// that a device kernel assigned would not count as an owner.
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

template <class Options, class V, class... Shape>
void resize_plain(const Options& options, V& view, const Shape&... shape) {
  if (detail::has_shape(view, detail::wanted_mapping(view, shape...))) return;
  const auto chosen = detail::options_for(options, view);
  auto space = chosen.template space_or<typename V::execution_space>();
  constexpr bool fenced = std::is_void_v<typename decltype(chosen)::given_execution_space>;

  V resized(chosen, shape...);
  {
    using Where = typename V::memory_space;
    const StridedArray to = detail::strided_array(resized), from = detail::strided_array(view);
    const CopyEvent event(Where::name(), to, Where::name(), from, fenced);
    if constexpr (AssignsInSequence<decltype(chosen), typename V::value_type>) {
      if constexpr (!fenced) space.fence();
      detail::copy_in_sequence(resized, view);
    } else {
      detail::copy_elements<Where, Where>({"resize", from.label}, space, resized.data(), view.data(),
                                          detail::plan_common_corner(to, from));
    }
    if constexpr (fenced) space.fence(CopyEvent::after);
  }
  view = std::move(resized);
}

template <class Options, class V, class... Shape>
void realloc_plain(const Options& options, V& view, const Shape&... shape) {
  using T = typename V::value_type;
  const auto wanted = detail::wanted_mapping(view, shape...);
  if (!detail::has_shape(view, wanted)) {
    // Check before freeing, so that a request that cannot be met leaves the View as it was.
    Allocator<typename V::memory_space>::resource().require_room(
        view.impl_label(), static_cast<std::size_t>(wanted.required_span_size()) * sizeof(T),
        view.use_count() == 1 ? view.span() * sizeof(T) : 0);
    view = V();
    view = V(options, shape...);
  } else if constexpr (AssignsInSequence<Options, T>) {
    heddle::fence();
    detail::reset_in_sequence(view);
  } else if constexpr ((Options::flags & no_initialization) == 0) {
    if constexpr (std::is_void_v<typename Options::given_execution_space>)
      heddle::deep_copy(view, T());
    else
      heddle::deep_copy(options.space, view, T());
  }
}

}  // namespace detail

/// Gives `view` a new allocation of another shape, keeps the elements whose indices are in both, and initialises the
/// rest. Equal extents change nothing. `shape` is as for the View's constructor. `options`, which may be left out, is
/// `WithoutInitializing`, an instance or `view_alloc(...)`. Copies of the View keep the old allocation.
template <detail::ResizeOptions Options, class Data, class... Properties, detail::ByValue... Shape>
void resize(const Options& options, View<Data, Properties...>& view, Shape... shape) {
  if constexpr (detail::PlainView<ViewTraits<Data, Properties...>>)
    detail::resize_plain(options, view, shape...);
  else
    detail::resize_outside<true>(detail::options_for(options, view), view, shape...);
}

/// As `resize`, but keeps no element, and releases the old allocation before it makes the new one. With equal extents
/// it keeps the allocation and initialises the elements again, unless it is given `WithoutInitializing`.
template <detail::ResizeOptions Options, class Data, class... Properties, detail::ByValue... Shape>
void realloc(const Options& options, View<Data, Properties...>& view, Shape... shape) {
  if constexpr (detail::PlainView<ViewTraits<Data, Properties...>>)
    detail::realloc_plain(detail::options_for(options, view), view, shape...);
  else
    detail::resize_outside<false>(detail::options_for(options, view), view, shape...);
}

template <class Data, class... Properties, detail::ByValue... Shape>
void resize(View<Data, Properties...>& view, Shape... shape) {
  heddle::resize(view_alloc(), view, shape...);
}

template <class Data, class... Properties, detail::ByValue... Shape>
void realloc(View<Data, Properties...>& view, Shape... shape) {
  heddle::realloc(view_alloc(), view, shape...);
}

/// Takes extents that cannot be copied, such as a `std::atomic`, by reading their values.
template <class... Arguments>
requires(detail::Uncopyable<std::remove_cvref_t<Arguments>> || ...) void resize(Arguments&&... arguments) {
  resize(detail::by_value(arguments)...);  // ADL finds those of the containers.
}

/// Takes extents that cannot be copied, such as a `std::atomic`, by reading their values.
template <class... Arguments>
requires(detail::Uncopyable<std::remove_cvref_t<Arguments>> || ...) void realloc(Arguments&&... arguments) {
  realloc(detail::by_value(arguments)...);  // ADL finds those of the containers.
}

}  // namespace heddle
