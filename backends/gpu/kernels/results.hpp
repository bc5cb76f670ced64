// A Reduction on its way to a kernel, and its results on their way back.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/base/error.hpp>
#include <heddle/reduce/reduction.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {

/// A Reduction as a kernel's parameter. `bound` points it at the kernel's own copy of the functor or the reducer.
template <class Reduction, class Functor>
struct Carried {
  explicit Carried(const Reduction& given, const Functor& /*functor*/) : reduction(given) {}
  HEDDLE_FORCEINLINE_FUNCTION Reduction bound([[maybe_unused]] const Functor& functor) const {
    Reduction copy = reduction;
    if constexpr (requires { copy.owner; }) copy.owner = &functor;
    return copy;
  }
  Reduction reduction;
};

template <class Reduction>
using OwnerOf = std::remove_cvref_t<decltype(*Reduction::owner)>;

template <class Reduction, class Functor>
requires(!std::is_same_v<OwnerOf<Reduction>, Functor>) struct Carried<Reduction, Functor> {
  explicit Carried(const Reduction& given, const Functor& /*functor*/) : reduction(given), reducer(*given.owner) {}
  HEDDLE_FORCEINLINE_FUNCTION Reduction bound(const Functor& /*functor*/) const {
    Reduction copy = reduction;
    copy.owner = &reducer;
    return copy;
  }
  Reduction reduction;
  OwnerOf<Reduction> reducer;
};

template <class Functor, std::size_t... I, class... Parts>
struct Carried<CombinedReduction<std::index_sequence<I...>, Parts...>, Functor> {
  using Reduction = CombinedReduction<std::index_sequence<I...>, Parts...>;
  explicit Carried(const Reduction& given, const Functor& functor)
      : parts{{Carried<Parts, Functor>(detail::part<I>(given.parts), functor)}...} {}
  HEDDLE_FORCEINLINE_FUNCTION Reduction bound(const Functor& functor) const {
    return {{{detail::part<I>(parts).bound(functor)}...}};
  }
  Pack<std::index_sequence<I...>, Carried<Parts, Functor>...> parts;
};

/// The most bytes in an array value that a thread keeps for itself: in a scan, or in a nested reduction.
inline constexpr std::size_t most_private_array_bytes = 512;

/// An array Reduction as one of a single value of fixed size.
template <class Base>
struct FixedArray {
  using Element = typename Base::value_type;
  static constexpr std::size_t room =
      sizeof(Element) < most_private_array_bytes ? most_private_array_bytes / sizeof(Element) : 1;
  struct value_type {
    Element at[room];
  };

  HEDDLE_FUNCTION void init(value_type* value) const { base.init(value->at); }
  HEDDLE_FUNCTION void join(value_type* into, const value_type* from) const { base.join(into->at, from->at); }
  template <class At, class K, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void feed(const At& at, K k, value_type* value, More... more) {
    Base::feed(at, k, value->at, more...);
  }

  Base base;
};

/// The Reduction in a form whose value a thread can hold in a variable.
template <class Reduction>
HEDDLE_FORCEINLINE_FUNCTION auto as_single_value(const Reduction& reduction) {
  if constexpr (Reduction::is_array)
    return FixedArray<Reduction>{reduction};
  else
    return reduction;
}

template <class Reduction>
HEDDLE_FORCEINLINE_FUNCTION void require_single_value([[maybe_unused]] const Call& call,
                                                      [[maybe_unused]] const Reduction& reduction) {
  if constexpr (Reduction::is_array) {
    constexpr std::size_t room = FixedArray<Reduction>::room;
    if (reduction.count() > room)
      fail({call.name, " ", label_of(call), ": value_count is ", reduction.count(), ", but a device allows ", room});
  }
}

/// Calls action(reduction, value) for each of the results of a call.
template <class Reduction, class T, class Action>
HEDDLE_FORCEINLINE_FUNCTION void for_each_result(const Reduction& reduction, T* value, const Action& action) {
  action(reduction, value);
}
template <std::size_t... I, class... Parts, class T, class Action>
HEDDLE_FORCEINLINE_FUNCTION void for_each_result(
    const CombinedReduction<std::index_sequence<I...>, Parts...>& reduction, T* value, const Action& action) {
  (action(detail::part<I>(reduction.parts), &detail::part<I>(*value)), ...);
}

/// Run by one thread at the end of a kernel: stores the results that are on the device, and copies the value to the
/// mailbox, from which the host takes the others.
template <class Reduction, class T>
HEDDLE_FORCEINLINE_FUNCTION void finish_on_device(const Reduction& reduction, T* value, void* mailbox) {
  gpu::for_each_result(reduction, value, [](const auto& one, auto* own) {
    one.conclude(own);
    if (one.on_device) one.store(own);
  });
  if (mailbox == nullptr) return;
  for (std::size_t i = 0, n = reduction.count(); i < n; ++i) ::new (static_cast<T*>(mailbox) + i) T(value[i]);
}

template <class Reduction>
bool has_host_result(const Reduction& reduction) {
  return reduction.result != nullptr && !reduction.on_device;
}
template <std::size_t... I, class... Parts>
bool has_host_result(const CombinedReduction<std::index_sequence<I...>, Parts...>& reduction) {
  return (gpu::has_host_result(detail::part<I>(reduction.parts)) || ...);
}

template <class Reduction>
void deliver(const void* reduction, const void* value) {
  gpu::for_each_result(*static_cast<const Reduction*>(reduction),
                       static_cast<const typename Reduction::value_type*>(value), [](const auto& one, const auto* own) {
                         if (!one.on_device) one.store(own);
                       });
}

template <class Reduction>
GpuValues describe_values(const Reduction& reduction, std::size_t element_bytes) {
  using T = typename Reduction::value_type;
  GpuValues values{element_bytes, alignof(T), reduction.count(), Reduction::is_array, &reduction, nullptr};
  HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((if (gpu::has_host_result(reduction)) values.deliver = deliver<Reduction>;))
  return values;
}

}  // namespace heddle::detail::gpu
