// Copies between Views, and between a View and a value.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/copy/by_index.hpp>
#include <heddle/copy/transfer.hpp>
#include <heddle/runtime/runtime.hpp>
#include <heddle/space/copy_plan.hpp>
#include <heddle/tools/copy_event.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

/// Out of line, to be compiled once for each type and not at every copy.
template <class V>
[[gnu::noinline]] StridedArray strided_array(const V& view) {
  StridedArray array{view.impl_label(), detail::plain_data(view), sizeof(typename V::value_type), V::rank(), {}, {}};
  for (std::size_t r = 0; r != V::rank(); ++r) {
    array.extent[r] = static_cast<std::size_t>(view.extent(r));
    array.stride[r] = static_cast<std::size_t>(view.stride(r));
  }
  return array;
}

/// The execution space that copies between two Views when none is named.
template <class To, class From>
using CopySpace = std::conditional_t<Reaches<typename To::execution_space, typename From::memory_space> ||
                                         !Reaches<DefaultHostExecutionSpace, typename To::memory_space>,
                                     typename To::execution_space, typename From::execution_space>;

template <class To>
constexpr bool check_writable() {
  constexpr bool writable = !std::is_const_v<typename To::value_type>;
  static_assert(writable, "heddle: deep_copy cannot write to a View of const elements");
  return writable;
}

template <class To, class From>
constexpr bool check_copyable() {
  using T = typename To::value_type;
  using U = typename From::const_value_type;
  constexpr bool converts = std::is_assignable_v<std::remove_const_t<T>&, U&> || requires(U & from) {
    static_cast<T>(from);
  };
  static_assert(To::rank == From::rank, "heddle: deep_copy needs Views of the same rank");
  static_assert(converts, "heddle: deep_copy cannot convert the source's elements to the destination's");
  return detail::check_writable<To>() && converts && To::rank == From::rank;
}

/// Whether the View From is the source of a copy, and not a value with which to fill a View of Views.
template <class From, class To>
concept CopySource =
    !std::is_convertible_v<const From&, typename To::value_type> || !is_view_v<typename To::value_type>;

/// A `fenced` copy or fill waits for all earlier work, and is complete when it returns.
template <class Space, class To, class From>
void copy_view(const Space& space, const To& to, const From& from, bool fenced) {
  if constexpr (!detail::check_copyable<typename To::traits, typename From::traits>()) {
    return;
  } else if constexpr (!PlainView<typename To::traits> || !PlainView<typename From::traits>) {
    detail::copy_outside(space, to, from, fenced);
  } else {
    using ToMemory = typename To::memory_space;
    using FromMemory = typename From::memory_space;
    constexpr bool same_type = std::is_same_v<typename To::const_value_type, typename From::const_value_type>;
    const StridedArray target = detail::strided_array(to), source = detail::strided_array(from);
    const CopyPlan plan = plan_copy(target, source, same_type);
    const CopyEvent event(ToMemory::name(), target, FromMemory::name(), source, fenced);
    const Call call{"deep_copy to", target.label};
    bool as_bytes = false;
    if constexpr (same_type && !std::is_trivially_copyable_v<typename To::value_type>) {
      // Assigning to an element that was never constructed would read garbage, so such a run gets the bytes, as in
      // Kokkos.
      using Raw = RawElement<typename To::value_type>;
      as_bytes = is_one_run(plan) && to.impl_allocation().is_unconstructed(to.data());
      if (as_bytes) {
        detail::copy_elements<ToMemory, FromMemory>(call, space, reinterpret_cast<Raw*>(to.data()),
                                                    reinterpret_cast<const Raw*>(from.data()), plan);
      }
    }
    if (!as_bytes) detail::copy_elements<ToMemory, FromMemory>(call, space, to.data(), from.data(), plan);
    if (fenced) space.fence(CopyEvent::after);
  }
}

template <class Space, class To>
void fill_view(const Space& space, const To& to, typename To::const_value_type& value, bool fenced) {
  if constexpr (!detail::check_writable<typename To::traits>()) {
    return;
  } else if constexpr (!PlainView<typename To::traits>) {
    detail::fill_outside(space, to, value, fenced);
  } else {
    const StridedArray target = detail::strided_array(to);
    const CopyEvent event(To::memory_space::name(), target, __builtin_addressof(value), fenced);
    detail::where_reached<typename To::memory_space>(space, [&]<class S>(const S& runner) {
      Backend<S>::fill({"deep_copy to", target.label}, runner, to.data(), value, plan_fill(target));
    });
    if (fenced) space.fence(CopyEvent::after);
  }
}

template <class Space, class From>
void read_view(const Space& space, typename From::non_const_value_type& value, const From& from, bool fenced) {
  static_assert(From::traits::rank == 0, "heddle: deep_copy to a value needs a View of rank 0");
  if constexpr (From::traits::rank == 0)
    detail::copy_view(space, View<typename From::non_const_value_type, HostSpace>(&value), from, fenced);
}

}  // namespace detail

/// Copies the elements of `from` to `to`, in the order of the work on `space`, and may return before it is done. Memory
/// spaces, layouts and element types may differ. Throws `std::runtime_error` if the extents differ, or if the two
/// overlap without being the same.
template <detail::ExecutionSpace Space, class ToData, class... ToProperties, class FromData, class... FromProperties>
requires detail::CopySource<View<FromData, FromProperties...>, ViewTraits<ToData, ToProperties...>>
void deep_copy(const Space& space, const View<ToData, ToProperties...>& to,
               const View<FromData, FromProperties...>& from) {
  detail::copy_view(space, to, from, false);
}

/// Sets every element of `to` to `value`, in the order of the work on `space`.
template <detail::ExecutionSpace Space, class Data, class... Properties>
void deep_copy(const Space& space, const View<Data, Properties...>& to,
               typename ViewTraits<Data, Properties...>::const_value_type& value) {
  detail::fill_view(space, to, value, false);
}

/// Reads a View of rank 0 into `value`, in the order of the work on `space`. Fence `space` before using `value`.
template <detail::ExecutionSpace Space, class Data, class... Properties>
void deep_copy(const Space& space, typename ViewTraits<Data, Properties...>::non_const_value_type& value,
               const View<Data, Properties...>& from) {
  detail::read_view(space, value, from, false);
}

/// Waits for all earlier work, copies the elements of `from` to `to`, and returns when that is done. Memory spaces,
/// layouts and element types may differ. Throws `std::runtime_error` if the extents differ, or if the two overlap
/// without being the same.
template <class ToData, class... ToProperties, class FromData, class... FromProperties>
requires detail::CopySource<View<FromData, FromProperties...>, ViewTraits<ToData, ToProperties...>>
void deep_copy(const View<ToData, ToProperties...>& to, const View<FromData, FromProperties...>& from) {
  const detail::CopySpace<ViewTraits<ToData, ToProperties...>, ViewTraits<FromData, FromProperties...>> space;
  detail::copy_view(space, to, from, true);
}

/// Waits for all earlier work, sets every element of `to` to `value`, and returns when that is done.
template <class Data, class... Properties>
void deep_copy(const View<Data, Properties...>& to, typename ViewTraits<Data, Properties...>::const_value_type& value) {
  const typename ViewTraits<Data, Properties...>::execution_space space;
  detail::fill_view(space, to, value, true);
}

/// Waits for all earlier work, and reads a View of rank 0 into `value`.
template <class Data, class... Properties>
void deep_copy(typename ViewTraits<Data, Properties...>::non_const_value_type& value,
               const View<Data, Properties...>& from) {
  const typename ViewTraits<Data, Properties...>::execution_space space;
  detail::read_view(space, value, from, true);
}

namespace detail {

template <class Container, class To, class From>
concept CopiesItself = requires(const To& to, const From& from) {
  Container::impl_copy(to, from);
};

/// deep_copy of Views, or of containers that have an impl_copy.
template <class To, class From, class... Instance>
void copy_any(const To& to, const From& from, const Instance&... instance) {
  if constexpr (CopiesItself<To, To, From>)
    To::impl_copy(to, from, instance...);
  else if constexpr (CopiesItself<From, To, From>)
    From::impl_copy(to, from, instance...);
  else
    heddle::deep_copy(instance..., to, from);
}

}  // namespace detail

}  // namespace heddle
