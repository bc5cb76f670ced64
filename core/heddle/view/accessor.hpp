// Memory traits and accessors: how a View turns an offset into an element. Accessors follow mdspan's protocol.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/atomic_ref.hpp>
#include <heddle/base/label.hpp>
#include <heddle/layout/layout.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {

/// The flags of `MemoryTraits`, which combine with `|`.
enum MemoryTraitsFlags : unsigned { Unmanaged = 1, RandomAccess = 2, Atomic = 4, Restrict = 8, Aligned = 16 };

/// A View's template argument for how it uses its memory. `Unmanaged`: it does not own the elements. `Atomic`: every
/// access is atomic. `RandomAccess`, `Restrict` and `Aligned` are promises that a back end may use or ignore.
template <unsigned Flags = 0>
struct MemoryTraits {
  using memory_traits = MemoryTraits;
  static constexpr unsigned impl_value = Flags;
  static constexpr bool is_unmanaged = (Flags & Unmanaged) != 0;
  static constexpr bool is_random_access = (Flags & RandomAccess) != 0;
  static constexpr bool is_atomic = (Flags & Atomic) != 0;
  static constexpr bool is_restrict = (Flags & Restrict) != 0;
  static constexpr bool is_aligned = (Flags & Aligned) != 0;
};
/// The traits of a View that does not own its elements.
using MemoryUnmanaged = MemoryTraits<Unmanaged>;

namespace detail {
/// The same type, with or without a further const or volatile.
template <class From, class To>
concept AddsConst = std::is_same_v<To, From> || std::is_same_v<To, const From> || std::is_same_v<To, volatile From> ||
    std::is_same_v<To, const volatile From>;
}  // namespace detail

/// The accessor that reads elements through a plain pointer, like `std::default_accessor`.
template <class T>
struct default_accessor {
  using offset_policy = default_accessor;
  using element_type = T;
  using reference = T&;
  using data_handle_type = T*;

  constexpr default_accessor() = default;
  template <detail::AddsConst<T> Other>
  HEDDLE_FUNCTION constexpr default_accessor(default_accessor<Other> /*other*/) noexcept {}

  /// The element at offset `i`.
  HEDDLE_FORCEINLINE_FUNCTION constexpr T& access(T* data, std::size_t i) const noexcept { return data[i]; }
  /// The data handle of the elements that start at offset `i`.
  HEDDLE_FORCEINLINE_FUNCTION constexpr T* offset(T* data, std::size_t i) const noexcept { return data + i; }
};

namespace detail::exposed {

/// A pointer that shares the ownership of a View's allocation.
template <class T, class Memory>
class SharedHandle {
 public:
  using value_type = T;
  using pointer = T*;
  using reference = T&;
  using memory_space = Memory;

  SharedHandle() = default;
  /// Owns nothing.
  HEDDLE_FORCEINLINE_FUNCTION SharedHandle(T* data) : data_(data) {}
  HEDDLE_FORCEINLINE_FUNCTION SharedHandle(const detail::Allocation& owner, T* data) : data_(data), owner_(owner) {}
  /// Another address in the same allocation.
  template <class Other, class OtherMemory>
  HEDDLE_FORCEINLINE_FUNCTION SharedHandle(const SharedHandle<Other, OtherMemory>& other, T* data)
      : SharedHandle(other.impl_allocation(), data) {}
  template <detail::AddsConst<T> Other, class OtherMemory>
  requires detail::MemoryAccess<Memory, OtherMemory>::assignable HEDDLE_FORCEINLINE_FUNCTION SharedHandle(
      const SharedHandle<Other, OtherMemory>& other)
      : SharedHandle(other, other.get()) {}

  HEDDLE_FORCEINLINE_FUNCTION T* get() const noexcept { return data_; }
  HEDDLE_FORCEINLINE_FUNCTION explicit operator T*() const noexcept { return data_; }
  HEDDLE_FORCEINLINE_FUNCTION T& operator*() const { return *data_; }
  HEDDLE_FORCEINLINE_FUNCTION SharedHandle operator+(std::size_t i) const { return {owner_, data_ + i}; }

  int use_count() const { return owner_.use_count(); }
  bool has_record() const { return use_count() != 0; }
  detail::StringFor<T> get_label() const { return {owner_.label().data(), owner_.label().size()}; }
  HEDDLE_FORCEINLINE_FUNCTION const detail::Allocation& impl_allocation() const { return owner_; }

 private:
  T* data_ = nullptr;
  detail::Allocation owner_;
};

/// The accessor of a View that names none. Flags holds Unmanaged and Atomic.
template <class T, class Memory, unsigned Flags = 0>
struct ViewAccessor {
  using offset_policy = ViewAccessor;
  using element_type = T;
  using reference = std::conditional_t<(Flags & Atomic) != 0, detail::AtomicRef<T>, T&>;
  using data_handle_type = std::conditional_t<(Flags & Unmanaged) != 0, T*, SharedHandle<T, Memory>>;
  using memory_space = Memory;

  constexpr ViewAccessor() = default;
  template <detail::AddsConst<T> Other, class OtherMemory, unsigned OtherFlags>
  requires detail::MemoryAccess<Memory, OtherMemory>::assignable HEDDLE_FUNCTION constexpr ViewAccessor(
      ViewAccessor<Other, OtherMemory, OtherFlags> /*other*/) noexcept {}
  template <detail::AddsConst<T> Other>
  HEDDLE_FUNCTION constexpr ViewAccessor(default_accessor<Other> /*other*/) noexcept {}
  template <class Other>
  requires detail::AddsConst<T, Other> HEDDLE_FUNCTION constexpr explicit((Flags & Atomic) != 0)
  operator default_accessor<Other>() const noexcept {
    return {};
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr reference access(const data_handle_type& data, std::size_t i) const {
    if constexpr ((Flags & Atomic) != 0)
      return reference(static_cast<T*>(data) + i);
    else
      return static_cast<T*>(data)[i];
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr data_handle_type offset(const data_handle_type& data, std::size_t i) const {
    return data + i;
  }
};

}  // namespace detail::exposed

/// A number from which a View makes its accessor: how many scalars an element takes.
struct AccessorArg_t {
  std::size_t value;
};
/// Names the accessor that `accessor_from_mapping_and_accessor_arg` is to make.
template <class Accessor>
struct AccessorTypeTag {};

namespace detail {

using exposed::SharedHandle, exposed::ViewAccessor;

template <class A>
concept AccessorLike = requires {
  typename A::offset_policy;
  typename A::data_handle_type;
};

/// How a View stores an accessor's data handle. The View holds its allocation separately, so it stores only the pointer
/// of a SharedHandle.
template <class Handle>
struct StoredHandle {
  using type = Handle;
  using pointer = Handle;
};
template <class Handle>
requires requires(const Handle& handle) { handle.get(); }
struct StoredHandle<Handle> {
  using type = Handle;
  using pointer = decltype(std::declval<const Handle&>().get());
};
template <class T, class Memory>
struct StoredHandle<SharedHandle<T, Memory>> {
  using type = T*;
  using pointer = T*;
};

/// `handle` as a To, which is a pointer or a handle.
template <class To, class Handle>
HEDDLE_FORCEINLINE_FUNCTION constexpr To handle_as(const Handle& handle) {
  if constexpr (std::is_pointer_v<To> && requires { handle.get(); })
    return handle.get();
  else
    return To(handle);
}

namespace exposed {
/// The base of a View that holds its accessor, unless that is built in.
template <class Accessor>
struct AccessorSlot {
  AccessorSlot() = default;
  HEDDLE_FORCEINLINE_FUNCTION AccessorSlot(const Accessor& given) : impl_accessor(given) {}
  template <class Other>
  HEDDLE_FORCEINLINE_FUNCTION AccessorSlot(const AccessorSlot<Other>& other) : impl_accessor(other.impl_accessor) {}
  Accessor impl_accessor{};
};
template <>
struct AccessorSlot<void> {};
}  // namespace exposed
using exposed::AccessorSlot;

/// What a View needs to know of its accessor.
template <class Accessor>
struct AccessorTraits : StoredHandle<typename Accessor::data_handle_type> {
  static constexpr bool built_in = false;
  using reference = typename Accessor::reference;
  using handle = typename Accessor::data_handle_type;
  using held = Accessor;
};
template <class T, class Memory, unsigned Flags>
struct AccessorTraits<ViewAccessor<T, Memory, Flags>> {
  static constexpr bool built_in = true;
  using type = T*;
  using pointer = T*;
  using reference = std::conditional_t<(Flags & Atomic) != 0, AtomicRef<T>, T&>;
  using handle = std::conditional_t<(Flags & Unmanaged) != 0, T*, SharedHandle<T, Memory>>;
  using held = void;
};

// An accessor may supply `allocation_size_from_mapping_and_accessor` and `accessor_from_mapping_and_accessor_arg`,
// which are found by argument-dependent lookup.

/// How many scalars to allocate for the elements of a mapping.
template <class Mapping, class Accessor>
HEDDLE_FUNCTION constexpr std::size_t scalars_for(const Mapping& mapping, [[maybe_unused]] const Accessor& accessor) {
  if constexpr (requires { allocation_size_from_mapping_and_accessor(mapping, accessor); })
    return allocation_size_from_mapping_and_accessor(mapping, accessor);
  else
    return static_cast<std::size_t>(mapping.required_span_size());
}
template <class Accessor>
HEDDLE_FUNCTION constexpr std::size_t scalars_per_element(const Accessor& accessor) {
  return detail::scalars_for(layout_right::mapping<extents<std::size_t>>(), accessor);
}

template <class Accessor, class Mapping>
concept MadeFromMapping = requires(const Mapping& mapping) {
  accessor_from_mapping_and_accessor_arg(AccessorTypeTag<Accessor>(), mapping, AccessorArg_t{});
};

template <class Accessor, class Mapping>
HEDDLE_FUNCTION constexpr Accessor make_accessor(Label label, [[maybe_unused]] const Mapping& mapping,
                                                 std::size_t argument) {
  if (argument == unset) return Accessor();
  if constexpr (MadeFromMapping<Accessor, Mapping>)
    return accessor_from_mapping_and_accessor_arg(AccessorTypeTag<Accessor>(), mapping, AccessorArg_t{argument});
  else if constexpr (std::is_constructible_v<Accessor, std::size_t>)
    return Accessor(argument);
  else
    fail({"View ", label, " was given the argument ", argument, " for an accessor that takes none"});
}

/// The accessor for other elements in another memory space: its member `rebind`, or else its template with those
/// arguments changed.
template <class Accessor, class T, class From, class To>
struct Rebound {
  using type = Accessor;
};
template <template <class...> class Accessor, class... Arguments, class T, class From, class To>
requires(!requires {
  typename Accessor<Arguments...>::template rebind<T, To>;
}) struct Rebound<Accessor<Arguments...>, T, From, To> {
  using Old = typename Accessor<Arguments...>::element_type;
  using type = Accessor<
      first_of<Arguments, When<std::is_same_v<Arguments, Old>, T>, When<std::is_same_v<Arguments, From>, To>>...>;
};
template <class Accessor, class T, class From, class To>
requires requires { typename Accessor::template rebind<T, To>; }
struct Rebound<Accessor, T, From, To> {
  using type = typename Accessor::template rebind<T, To>;
};

}  // namespace detail
}  // namespace heddle
