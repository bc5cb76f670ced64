// Views of the same shape in another memory space.
#pragma once

#include <type_traits>

#include <heddle/copy/deep_copy.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

/// A mirror function's leading arguments, as the options of an allocation. A space there names only the memory.
template <IsAllocOptions Options>
const Options& mirror_options(const Options& options) {
  return options;
}
template <unsigned Flags>
AllocOptions<Flags> mirror_options(AllocFlag<Flags> /*flag*/) {
  return {};
}
template <Space S>
AllocOptions<0, void, typename S::memory_space> mirror_options(const S& /*space*/) {
  return {};
}

template <class T>
concept MirrorOptions = requires(const T& options) {
  detail::mirror_options(options);
};

/// The mirror of V that the options ask for: in the memory space that they name, or else on the host.
template <class V, class Options, class Memory = typename Options::given_memory_space>
struct Mirror {
  using type = View<typename V::non_const_data_type, typename V::array_layout, Memory>;
  static constexpr bool is_needed = !std::is_same_v<Memory, typename V::memory_space>;
  using alias = V;
};
template <class V, class Options>
struct Mirror<V, Options, void> {
  using type = typename V::host_mirror_type;
  static constexpr bool is_needed =
      !std::is_same_v<typename type::memory_space, typename V::memory_space> || std::is_const_v<typename V::value_type>;
  using alias = type;
};

/// Whether a copy between the Views gives the destination only the bytes of objects, which it must not destroy.
template <class To, class From>
concept CopiesBytesOfObjects = !std::is_trivially_copyable_v<typename To::value_type> &&
                               !Reaches<typename To::memory_space::execution_space, typename From::memory_space> &&
                               !Reaches<typename From::memory_space::execution_space, typename To::memory_space>;

}  // namespace detail

/// Always allocates, and does not copy. `options` is a space, WithoutInitializing, or view_alloc(...).
template <detail::MirrorOptions Options, class Data, class... Properties>
auto create_mirror(const Options& options, const View<Data, Properties...>& view) {
  auto chosen = detail::mirror_options(options);
  if (chosen.label.label().size() == 0) chosen.label = detail::Text(view.impl_label(), "_mirror");
  return typename detail::Mirror<View<Data, Properties...>, decltype(chosen)>::type(chosen, view.layout());
}

/// The View itself if it is in the memory that is asked for; else create_mirror.
template <detail::MirrorOptions Options, class Data, class... Properties>
auto create_mirror_view(const Options& options, const View<Data, Properties...>& view) {
  using Mirror =
      detail::Mirror<View<Data, Properties...>, std::remove_cvref_t<decltype(detail::mirror_options(options))>>;
  if constexpr (Mirror::is_needed)
    return heddle::create_mirror(options, view);
  else
    return typename Mirror::alias(view);
}

template <class Data, class... Properties>
auto create_mirror(const View<Data, Properties...>& view) {
  return heddle::create_mirror(view_alloc(), view);
}
template <class Data, class... Properties>
auto create_mirror_view(const View<Data, Properties...>& view) {
  return heddle::create_mirror_view(view_alloc(), view);
}

template <unsigned Flags, detail::Space Space, class Data, class... Properties>
auto create_mirror(detail::AllocFlag<Flags> flag, const Space& /*space*/, const View<Data, Properties...>& view) {
  return heddle::create_mirror(heddle::view_alloc(flag, typename Space::memory_space()), view);
}
template <unsigned Flags, detail::Space Space, class Data, class... Properties>
auto create_mirror_view(detail::AllocFlag<Flags> flag, const Space& /*space*/, const View<Data, Properties...>& view) {
  return heddle::create_mirror_view(heddle::view_alloc(flag, typename Space::memory_space()), view);
}

/// create_mirror_view, and deep_copy if that allocated. An instance in view_alloc(...) makes the copy, unfenced.
template <detail::MirrorOptions Options, class Data, class... Properties>
auto create_mirror_view_and_copy(const Options& options, const View<Data, Properties...>& view,
                                 detail::Label label = {}) {
  auto chosen = detail::mirror_options(options);
  using Chosen = decltype(chosen);
  using Mirror = detail::Mirror<View<Data, Properties...>, Chosen>;
  constexpr bool fenced = std::is_void_v<typename Chosen::given_execution_space>;
  if constexpr (Mirror::is_needed) {
    if (chosen.label.label().size() == 0) chosen.label = label.size() != 0 ? label : view.impl_label();
    constexpr bool as_bytes = detail::CopiesBytesOfObjects<typename Mirror::type, View<Data, Properties...>>;
    constexpr unsigned add = as_bytes ? detail::no_initialization : 0U, drop = as_bytes ? detail::sequential : 0U;
    typename Mirror::type mirror(detail::with_flags<add, drop>(chosen), view.layout());
    if constexpr (fenced)
      heddle::deep_copy(mirror, view);
    else
      heddle::deep_copy(chosen.space, mirror, view);
    return mirror;
  } else {
    if constexpr (fenced) fence();
    return typename Mirror::alias(view);
  }
}
template <class Data, class... Properties>
auto create_mirror_view_and_copy(const View<Data, Properties...>& view) {
  return heddle::create_mirror_view_and_copy(
      typename ViewTraits<Data, Properties...>::host_mirror_space::memory_space(), view);
}

}  // namespace heddle
