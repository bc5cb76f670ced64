// The hooks by which a library gives Views its own accessor or layout, or follows their copies.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/core.hpp>

namespace heddle {
namespace Impl {

using heddle::AccessorArg_t, heddle::AccessorTypeTag;
/// A View's data handle: a pointer that shares its allocation.
template <class T, class Memory>
using ReferenceCountedDataHandle = detail::SharedHandle<T, Memory>;
/// A View's usual accessor.
template <class T, class Memory>
using CheckedReferenceCountedAccessor = detail::ViewAccessor<T, Memory>;

/// `customize_view_arguments(ViewArguments<...>)`, found by ADL, may return the ViewCustomArguments of such Views.
template <class T, class Layout, class Device, class Traits>
struct ViewArguments {};
/// The index type and the accessor that a library chooses for some Views.
template <class Index, class Accessor>
struct ViewCustomArguments {
  using index_type = Index;
  using accessor_type = Accessor;
};

/// A library specialises this to name the mdspan layout behind an array layout of its own.
template <class Layout>
struct LayoutFromArrayLayout {
  using type = typename detail::DefaultMappingLayout<Layout>::type;
};

/// Wraps an accessor with a memory space. An access from code that cannot touch that space is an error.
template <class Memory, class Nested>
struct SpaceAwareAccessor : private Nested {
  using element_type = typename Nested::element_type;
  using reference = typename Nested::reference;
  using data_handle_type = typename Nested::data_handle_type;
  using offset_policy = SpaceAwareAccessor<Memory, typename Nested::offset_policy>;
  using memory_space = Memory;
  using nested_accessor_type = Nested;
  template <class T, class To>
  using rebind = SpaceAwareAccessor<To, typename detail::Rebound<Nested, T, Memory, To>::type>;

  constexpr SpaceAwareAccessor() = default;
  HEDDLE_FUNCTION constexpr SpaceAwareAccessor(const Nested& nested) : Nested(nested) {}
  template <class OtherMemory, class Other>
  requires(detail::MemoryAccess<Memory, OtherMemory>::assignable&& std::is_constructible_v<Nested, Other>)
      HEDDLE_FUNCTION constexpr SpaceAwareAccessor(const SpaceAwareAccessor<OtherMemory, Other>& other)
      : Nested(other.nested_accessor()) {}
  template <class T, class OtherMemory, unsigned Flags>
  requires(detail::MemoryAccess<Memory, OtherMemory>::assignable&&
               std::is_convertible_v<detail::ViewAccessor<T, OtherMemory, Flags>, Nested>)
      HEDDLE_FUNCTION constexpr SpaceAwareAccessor(detail::ViewAccessor<T, OtherMemory, Flags> /*other*/) {}

  HEDDLE_FORCEINLINE_FUNCTION constexpr reference access(const data_handle_type& data, std::size_t i) const {
    if constexpr (detail::has_device)
      detail::require_access<Memory>("an mdspan ", detail::Allocation(), "use a mirror and deep_copy");
    return Nested::access(data, i);
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr auto offset(const data_handle_type& data, std::size_t i) const {
    return Nested::offset(data, i);
  }
  HEDDLE_FUNCTION constexpr const Nested& nested_accessor() const { return *this; }
};

}  // namespace Impl

namespace Experimental {

/// The property of a View that has no subscribers. It changes nothing.
struct EmptyViewHooks {
  using hooks_policy = EmptyViewHooks;
};
/// As a property of a View, it has each copy and move call the subscribers' static `copy_constructed`,
/// `move_constructed`, `copy_assigned` or `move_assigned`.
template <class... Subscribers>
struct SubscribableViewHooks {
  using hooks_policy = SubscribableViewHooks;
};
/// Whether `T` is a View's hooks property, such as `SubscribableViewHooks`.
template <class T>
inline constexpr bool is_hooks_policy_v = requires {
  requires std::is_same_v<T, typename T::hooks_policy>;
};
/// `is_hooks_policy_v` as a type.
template <class T>
struct is_hooks_policy : std::bool_constant<is_hooks_policy_v<T>> {};

}  // namespace Experimental

namespace detail {

template <class T, class Layout, class Device, class Traits>
using CustomArguments = decltype(customize_view_arguments(Impl::ViewArguments<T, Layout, Device, Traits>()));
template <class T, class Layout, class Device, class Traits>
requires requires { typename CustomArguments<T, Layout, Device, Traits>::accessor_type; }
struct ViewDefaults<T, Layout, Device, Traits> : CustomArguments<T, Layout, Device, Traits> {};

template <class Layout>
requires(is_array_layout_v<Layout> && !std::is_same_v<Layout, LayoutLeft> && !std::is_same_v<Layout, LayoutRight> &&
         !std::is_same_v<Layout, LayoutStride>) struct MappingLayout<Layout> : Impl::LayoutFromArrayLayout<Layout> {
};

template <class P>
requires Experimental::is_hooks_policy_v<P>
inline constexpr ViewProperty view_property<P> = ViewProperty::ignored;

template <class P>
inline constexpr bool subscribes = false;
template <class... Subscribers>
inline constexpr bool subscribes<Experimental::SubscribableViewHooks<Subscribers...>> = true;

template <class Hooks>
struct SubscribersOf;
template <class... Subscribers>
struct SubscribersOf<Experimental::SubscribableViewHooks<Subscribers...>> {
  template <class Tell>
  static void each(const Tell& tell) {
    (tell(static_cast<Subscribers*>(nullptr)), ...);
  }
};

}  // namespace detail

/// A View with subscribers, which derives from the View without them. Only copies and moves on the host are reported.
template <class Data, class... Properties>
requires(detail::subscribes<Properties> || ...) class View<Data, Properties...>
    : public View<Data, std::conditional_t<detail::subscribes<Properties>, void, Properties>...> {
  using Base = View<Data, std::conditional_t<detail::subscribes<Properties>, void, Properties>...>;
  using Hooks = detail::first_of<void, detail::When<detail::subscribes<Properties>, Properties>...>;
  using Subscribers = detail::SubscribersOf<Hooks>;
  template <class D>
  using Like = View<D, typename Base::array_layout, typename Base::device_type, Hooks, typename Base::memory_traits>;

 public:
  using hooks_policy = Hooks;
  using type = Like<Data>;
  using const_type = Like<typename Base::const_data_type>;
  using non_const_type = Like<typename Base::non_const_data_type>;

  using Base::Base;
  View() = default;
  HEDDLE_FUNCTION View(const Base& other) : Base(other) {}
  HEDDLE_FUNCTION View(const View& other) : Base(static_cast<const Base&>(other)) {
    HEDDLE_IF_ON_HOST((Subscribers::each([&]<class S>(S*) { S::copy_constructed(*this, other); });))
  }
  HEDDLE_FUNCTION View(View&& other) noexcept : Base(static_cast<Base&&>(other)) {
    HEDDLE_IF_ON_HOST((Subscribers::each([&]<class S>(S*) { S::move_constructed(*this, other); });))
  }
  HEDDLE_FUNCTION View& operator=(const View& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    Base::operator=(static_cast<const Base&>(other));
    HEDDLE_IF_ON_HOST((Subscribers::each([&]<class S>(S*) { S::copy_assigned(*this, other); });))
    return *this;
  }
  HEDDLE_FUNCTION View& operator=(View&& other) noexcept {
    Base::operator=(static_cast<Base&&>(other));
    HEDDLE_IF_ON_HOST((Subscribers::each([&]<class S>(S*) { S::move_assigned(*this, other); });))
    return *this;
  }
};

}  // namespace heddle
