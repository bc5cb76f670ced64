// Mirrors, copies and resizing for the containers that wrap a View. Each function does what it does for a View.
//
// A container takes part by having some of these members:
//
// - `impl_view_type`: the View that it wraps, which decides the types of its mirrors
// - `impl_label()`
// - `impl_alias<V>()`: the same elements, as the container that wraps a `V`
// - `impl_mirror<V>(options)`: a new container of the same shape, which wraps a `V`
// - `impl_copy(to, from, instance...)`, static: one of the two is such a container, and the other may be a View
// - `impl_fill(value, instance...)` and `impl_read(value, instance...)`
// - `impl_resize(options, shape...)` and `impl_realloc`, in a class that derives from `Resizable`
#pragma once

#include <type_traits>

#include <heddle/copy/deep_copy.hpp>
#include <heddle/copy/mirror.hpp>
#include <heddle/copy/resize.hpp>

namespace heddle {
namespace detail {

template <class T>
concept ViewLike = requires {
  typename T::impl_view_type;
};

template <class To, class From>
concept ViewLikeCopy = CopiesItself<To, To, From> || CopiesItself<From, To, From>;

template <class T>
concept ResizesItself = requires {
  typename T::impl_resizable;
};

namespace exposed {
template <class Self>
class Resizable {
 public:
  using impl_resizable = Self;

  /// `shape` is extents or a layout, and may follow WithoutInitializing, an instance or view_alloc(...).
  template <ByValue... Shape>
  void resize(Shape... shape) {
    impl_run(std::true_type(), shape...);
  }
  template <ByValue... Shape>
  void realloc(Shape... shape) {
    impl_run(std::false_type(), shape...);
  }
  template <class... Arguments>
  requires(Uncopyable<Arguments> || ...) void resize(const Arguments&... arguments) {
    resize(detail::by_value(arguments)...);
  }
  template <class... Arguments>
  requires(Uncopyable<Arguments> || ...) void realloc(const Arguments&... arguments) {
    realloc(detail::by_value(arguments)...);
  }

 private:
  template <class Keeps, ResizeOptions Options, class... Shape>
  void impl_run(Keeps /*keeps*/, const Options& options, const Shape&... shape) {
    if constexpr (Keeps::value)
      static_cast<Self&>(*this).impl_resize(options, shape...);
    else
      static_cast<Self&>(*this).impl_realloc(options, shape...);
  }
  template <class Keeps, class... Shape>
  requires(!ResizeOptions<Shape> && ...) void impl_run(Keeps keeps, const Shape&... shape) {
    impl_run(keeps, heddle::view_alloc(), shape...);
  }
};
}  // namespace exposed
using exposed::Resizable;

template <Mirroring Kind, class Container, class... Options>
auto mirror_container(const Container& container, Label label, const Options&... options) {
  return detail::mirror<Kind, typename Container::impl_view_type>(detail::mirror_options(options...), container, label);
}

}  // namespace detail

/// `deep_copy` for containers that wrap a View, such as `OffsetView` and `DynRankView`, with the same overloads.
template <class To, class From>
requires detail::ViewLikeCopy<To, From>
void deep_copy(const To& to, const From& from) { detail::copy_any(to, from); }
template <detail::ExecutionSpace Space, class To, class From>
requires detail::ViewLikeCopy<To, From>
void deep_copy(const Space& space, const To& to, const From& from) { detail::copy_any(to, from, space); }

template <detail::ViewLike To>
auto deep_copy(const To& to, typename To::const_value_type& value) -> decltype(to.impl_fill(value)) {
  to.impl_fill(value);
}
template <detail::ExecutionSpace Space, detail::ViewLike To>
auto deep_copy(const Space& space, const To& to, typename To::const_value_type& value)
    -> decltype(to.impl_fill(value)) {
  to.impl_fill(value, space);
}

template <detail::ViewLike From>
auto deep_copy(typename From::non_const_value_type& value, const From& from) -> decltype(from.impl_read(value)) {
  from.impl_read(value);
}
template <detail::ExecutionSpace Space, detail::ViewLike From>
auto deep_copy(const Space& space, typename From::non_const_value_type& value, const From& from)
    -> decltype(from.impl_read(value)) {
  from.impl_read(value, space);
}

// These are separate from the overloads for a View. Those must name `View<...>`, so that they are preferred to a
// program's generic overloads, but not to its overloads for a class that derives from a View.

/// `create_mirror` for a container that wraps a View.
template <detail::ViewLike Container>
auto create_mirror(const Container& container) {
  return detail::mirror_container<detail::Mirroring::always>(container, {});
}
template <detail::MirrorOptions Options, detail::ViewLike Container>
auto create_mirror(const Options& options, const Container& container) {
  return detail::mirror_container<detail::Mirroring::always>(container, {}, options);
}
template <unsigned Flags, detail::Space Space, detail::ViewLike Container>
auto create_mirror(detail::AllocFlag<Flags> flag, const Space& space, const Container& container) {
  return detail::mirror_container<detail::Mirroring::always>(container, {}, flag, space);
}

/// `create_mirror_view` for a container that wraps a View.
template <detail::ViewLike Container>
auto create_mirror_view(const Container& container) {
  return detail::mirror_container<detail::Mirroring::if_needed>(container, {});
}
template <detail::MirrorOptions Options, detail::ViewLike Container>
auto create_mirror_view(const Options& options, const Container& container) {
  return detail::mirror_container<detail::Mirroring::if_needed>(container, {}, options);
}
template <unsigned Flags, detail::Space Space, detail::ViewLike Container>
auto create_mirror_view(detail::AllocFlag<Flags> flag, const Space& space, const Container& container) {
  return detail::mirror_container<detail::Mirroring::if_needed>(container, {}, flag, space);
}

/// `create_mirror_view_and_copy` for a container that wraps a View.
template <detail::ViewLike Container>
auto create_mirror_view_and_copy(const Container& container) {
  return detail::mirror_container<detail::Mirroring::with_copy>(
      container, {}, detail::HostSideOptions<typename Container::impl_view_type>());
}
template <detail::MirrorOptions Options, detail::ViewLike Container>
auto create_mirror_view_and_copy(const Options& options, const Container& container, detail::Label label = {}) {
  return detail::mirror_container<detail::Mirroring::with_copy>(container, label, options);
}

// The casts reach the container's own member, even if a derived class hides it with one that calls these functions.

/// `resize` for a container that wraps a View.
template <detail::ResizesItself Container, detail::ByValue... Shape>
void resize(Container& container, Shape... shape) {
  static_cast<typename Container::impl_resizable&>(container).resize(shape...);
}
template <detail::ResizeOptions Options, detail::ResizesItself Container, detail::ByValue... Shape>
void resize(const Options& options, Container& container, Shape... shape) {
  static_cast<typename Container::impl_resizable&>(container).resize(options, shape...);
}

/// `realloc` for a container that wraps a View.
template <detail::ResizesItself Container, detail::ByValue... Shape>
void realloc(Container& container, Shape... shape) {
  static_cast<typename Container::impl_resizable&>(container).realloc(shape...);
}
template <detail::ResizeOptions Options, detail::ResizesItself Container, detail::ByValue... Shape>
void realloc(const Options& options, Container& container, Shape... shape) {
  static_cast<typename Container::impl_resizable&>(container).realloc(options, shape...);
}

}  // namespace heddle
