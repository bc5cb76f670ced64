// Allocating, constructing and destroying a View's elements.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/memory/reach.hpp>
#include <heddle/parallel/dispatch.hpp>
#include <heddle/space/watch.hpp>
#include <heddle/tools/profiling.hpp>
#include <heddle/view/traits.hpp>
#include <heddle/view/view_alloc.hpp>

namespace heddle::detail {

/// Whether T() is zero in every byte.
template <class T>
inline constexpr bool starts_as_zeros = std::is_scalar_v<T> && !std::is_member_pointer_v<T>;
template <class T>
inline constexpr bool starts_as_zeros<complex<T>> = starts_as_zeros<T>;

template <class T>
struct ConstructElements {
  using impl_element_type = T;  ///< A device checks that it lays this out as the host does.
  HEDDLE_FUNCTION void operator()(std::size_t i) const { ::new (static_cast<void*>(data + i)) T(); }
  T* data;
};

template <class T>
struct DestroyElements {
  HEDDLE_FUNCTION void operator()(std::size_t i) const { data[i].~T(); }
  T* data;
};

template <bool Sequential, class Space, class Functor>
void for_elements(const Call& call, const Space& space, std::size_t count, const Functor& functor) {
  if constexpr (Sequential) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((for (std::size_t i = 0; i < count; ++i) functor(i);))
  } else {
    detail::launch_for(call.name, call.label, RangePolicy<Space, IndexType<std::size_t>>(space, 0, count), functor);
  }
}

/// Points `owner` at new memory, which `space` zeroes if asked. It does not depend on the element type, so that it is
/// compiled once.
template <class MemorySpace, class Space>
void* allocate_bytes(Allocation& owner, Label label, const Space& space, std::size_t bytes, std::size_t alignment,
                     bool zeroed, const void* object) {
  Memory memory{};
  owner = Allocator<MemorySpace>::allocate(label, bytes, alignment, memory, space, object);
  if (zeroed) Backend<Space>::zero({"View", label}, space, memory.data, bytes, memory.untouched);
  return memory.data;
}
extern template void* allocate_bytes<HostSpace>(Allocation&, Label, const DefaultHostExecutionSpace&, std::size_t,
                                                std::size_t, bool, const void*);

/// Points `owner` at `count` new elements, which are value-initialised on `space` unless Flags say otherwise.
template <class T, unsigned Flags, class MemorySpace, class Space>
T* allocate_elements(Allocation& owner, Label label, const Space& space, std::size_t count,
                     const void* object = nullptr) {
  static_assert((Flags & sequential) == 0 || MemoryAccess<HostSpace, MemorySpace>::accessible,
                "heddle: SequentialHostInit needs memory that the host can touch");
  constexpr bool initializes = (Flags & no_initialization) == 0;
  static_assert(initializes || (Flags & sequential) == 0,
                "heddle: SequentialHostInit and WithoutInitializing exclude each other");
  if constexpr (!initializes || starts_as_zeros<T>) {
    void* const data =
        detail::allocate_bytes<MemorySpace>(owner, label, space, count * sizeof(T), alignof(T), initializes, object);
    if constexpr (!initializes && !std::is_trivially_copyable_v<T>) owner.mark_unconstructed();
    return static_cast<T*>(data);
  } else {
    Memory memory{};
    owner = Allocator<MemorySpace>::allocate(label, count * sizeof(T), alignof(T), memory, space, object);
    T* const data = static_cast<T*>(memory.data);
    constexpr bool one_by_one = (Flags & sequential) != 0;
    // A user's constructor may write nothing, so only a trivial one is sure to touch every page.
    if constexpr (std::is_trivially_default_constructible_v<T>) memory.will_fill(count * sizeof(T));
    detail::for_elements<one_by_one>({"View", label}, space, count, ConstructElements<T>{data});
    if constexpr (!std::is_trivially_destructible_v<T>) {
      owner.destroy_with(
          [](Label name, void* elements, std::size_t n) {
            const Call call{"~View", name};
            Space where;
            if constexpr (!Backend<Space>::is_synchronous) where = Backend<Space>::instance_for(call, elements);
            detail::for_elements<one_by_one>(call, where, n, DestroyElements<T>{static_cast<T*>(elements)});
            where.fence("Kokkos::View::destruction");
          },
          count);
    }
    return data;
  }
}

/// Gives a back end that watches accesses the View's label and strides, for its reports. A View with a user's layout or
/// accessor is described as one-dimensional.
template <class V>
void watch_elements(const V& view) {
  constexpr std::size_t rank = PlainView<typename V::traits> ? V::traits::rank : 1;
  std::size_t strides[rank + 1] = {1};
  if constexpr (PlainView<typename V::traits>) view.stride(strides);
  strides[rank] = view.impl_scalars();
  detail::watch_view(view.impl_label(), view.data(), sizeof(*view.data()), strides, rank);
}

}  // namespace heddle::detail
