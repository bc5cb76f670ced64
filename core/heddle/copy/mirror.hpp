// Mirrors: Views of the same shape in another memory space, by default the host's.
#pragma once

#include <type_traits>

#include <heddle/copy/deep_copy.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

/// A mirror function's leading arguments, as the options of an allocation. A space there names only the memory.
inline AllocOptions<0> mirror_options() { return {}; }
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
template <unsigned Flags, Space S>
AllocOptions<Flags, void, typename S::memory_space> mirror_options(AllocFlag<Flags> /*flag*/, const S& /*space*/) {
  return {};
}

template <class T>
concept MirrorOptions = requires(const T& options) {
  detail::mirror_options(options);
};

/// The mirror of V in Memory, or on the host if that is void.
template <class V, class Memory>
struct Mirror {
  using type = Respelled<typename V::traits, typename V::non_const_data_type, Memory>;
  static constexpr bool is_needed = !std::is_same_v<Memory, typename V::memory_space>;
  using alias = V;
};
template <class V>
struct Mirror<V, void> {
  using type = typename V::host_mirror_type;
  static constexpr bool is_needed =
      !std::is_same_v<typename type::memory_space, typename V::memory_space> || std::is_const_v<typename V::value_type>;
  using alias = type;
};

/// Whether a copy between the Views gives the destination only the bytes of objects, which it must not destroy.
template <class To, class From>
concept CopiesBytesOfObjects =
    !std::is_trivially_copyable_v<typename To::value_type> && PlainView<typename To::traits> &&
    !Reaches<typename To::memory_space::execution_space, typename From::memory_space> &&
    !Reaches<typename From::memory_space::execution_space, typename To::memory_space>;

enum class Mirroring { always, if_needed, with_copy };

/// Implements every mirror function. Source is the View V, or a ViewLike container (see view_like.hpp) that wraps a V.
template <Mirroring Kind, class V, class Options, class Source>
auto mirror(Options options, const Source& source, [[maybe_unused]] Label label = {}) {
  using Types = Mirror<V, typename Options::given_memory_space>;
  constexpr bool fenced = std::is_void_v<typename Options::given_execution_space>;
  if constexpr (Kind != Mirroring::always && !Types::is_needed) {
    if constexpr (Kind == Mirroring::with_copy && fenced) heddle::fence();
    if constexpr (is_view_v<Source>)
      return typename Types::alias(source);
    else
      return source.template impl_alias<typename Types::alias>();
  } else {
    constexpr bool copies = Kind == Mirroring::with_copy;
    if (options.label.label().size() == 0)
      options.label = label.size() != 0 ? Text(label) : Text(source.impl_label(), copies ? "" : "_mirror");
    constexpr bool as_bytes = copies && CopiesBytesOfObjects<typename Types::type, V>;
    const auto chosen = detail::with_flags<(as_bytes ? no_initialization : 0U), (as_bytes ? sequential : 0U)>(options);
    auto result = [&] {
      if constexpr (is_view_v<Source>)
        return detail::allocate_like<typename Types::type>(chosen, source);
      else
        return source.template impl_mirror<typename Types::type>(chosen);
    }();
    if constexpr (copies && fenced) detail::copy_any(result, source);
    if constexpr (copies && !fenced) detail::copy_any(result, source, options.space);
    return result;
  }
}

/// With no space named, a View that the host can read is its own copy, even if its elements are const.
template <class V>
using HostSideOptions = AllocOptions<0, void, typename V::host_mirror_space::memory_space>;

}  // namespace detail

/// Allocates a View with the extents and layout of `view`, by default in memory that the host can access. It does not
/// copy the elements. A space, `WithoutInitializing`, both, or `view_alloc(...)` may come before the View.
template <class Data, class... Properties>
auto create_mirror(const View<Data, Properties...>& view) {
  return detail::mirror<detail::Mirroring::always, View<Data, Properties...>>(detail::mirror_options(), view);
}
template <detail::MirrorOptions Options, class Data, class... Properties>
auto create_mirror(const Options& options, const View<Data, Properties...>& view) {
  return detail::mirror<detail::Mirroring::always, View<Data, Properties...>>(detail::mirror_options(options), view);
}
template <unsigned Flags, detail::Space Space, class Data, class... Properties>
auto create_mirror(detail::AllocFlag<Flags> flag, const Space& space, const View<Data, Properties...>& view) {
  return heddle::create_mirror(detail::mirror_options(flag, space), view);
}

/// As `create_mirror`, but returns a View of the same elements if they are already in the memory that is asked for.
/// With no space named, const elements always get a new, writable View. It never copies the elements.
template <class Data, class... Properties>
auto create_mirror_view(const View<Data, Properties...>& view) {
  return detail::mirror<detail::Mirroring::if_needed, View<Data, Properties...>>(detail::mirror_options(), view);
}
template <detail::MirrorOptions Options, class Data, class... Properties>
auto create_mirror_view(const Options& options, const View<Data, Properties...>& view) {
  return detail::mirror<detail::Mirroring::if_needed, View<Data, Properties...>>(detail::mirror_options(options), view);
}
template <unsigned Flags, detail::Space Space, class Data, class... Properties>
auto create_mirror_view(detail::AllocFlag<Flags> flag, const Space& space, const View<Data, Properties...>& view) {
  return heddle::create_mirror_view(detail::mirror_options(flag, space), view);
}

/// Returns `view` if it is already in the memory that is asked for, by default memory that the host can access; or else
/// a mirror with a copy of its elements. It waits, unless `view_alloc(...)` names an instance to make the copy.
template <class Data, class... Properties>
auto create_mirror_view_and_copy(const View<Data, Properties...>& view) {
  using V = View<Data, Properties...>;
  return detail::mirror<detail::Mirroring::with_copy, V>(detail::HostSideOptions<V>(), view);
}
template <detail::MirrorOptions Options, class Data, class... Properties>
auto create_mirror_view_and_copy(const Options& options, const View<Data, Properties...>& view,
                                 detail::Label label = {}) {
  using V = View<Data, Properties...>;
  return detail::mirror<detail::Mirroring::with_copy, V>(detail::mirror_options(options), view, label);
}

}  // namespace heddle
