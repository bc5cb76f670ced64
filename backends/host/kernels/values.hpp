// A Reduction's values in the drivers' untyped slots.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include <heddle/backends/host/kernels/accumulate.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/scratch.hpp>

namespace heddle::detail::host {

template <class Reduction>
void fold_slots(const void* reduction, char* into, const char* slots, std::size_t count, std::size_t step);

/// Whether a scan's values may round, so that their grouping would show. A type whose value fixes its bytes holds no
/// floating point, unless it is a number made of bits, as a half is.
template <class Reduction, class T = typename Reduction::value_type>
inline constexpr bool scans_in_order = Reduction::algebra != Algebra::exact &&
                                       (!std::has_unique_object_representations_v<T> ||
                                        (std::is_class_v<T> && std::is_constructible_v<float, T>));

template <class Reduction>
struct ValuesOf {
  using T = typename Reduction::value_type;

  /// Slots of such values are constructed before a launch and destroyed after it.
  static constexpr bool managed = !std::is_trivially_destructible_v<T>;
  /// Such a value is worked on in a local variable. Any other stays in its slot, which is then padded.
  static constexpr bool local = !Reduction::is_array && !managed && sizeof(T) <= 256;

  HEDDLE_DETAIL_INLINE static const Reduction& typed(const void* reduction) {
    return *static_cast<const Reduction*>(reduction);
  }
  HEDDLE_DETAIL_INLINE static T* value_in(char* slot) { return reinterpret_cast<T*>(slot); }
  HEDDLE_DETAIL_INLINE static const T* value_in(const char* slot) { return reinterpret_cast<const T*>(slot); }

  static void construct(const void* reduction, char* slot) {
    for (std::size_t i = 0, n = typed(reduction).count(); i < n; ++i) {
      if constexpr (Reduction::is_array)
        new (value_in(slot) + i) T;
      else
        new (slot) T();
    }
  }
  static void destroy(const void* reduction, char* slot) {
    for (std::size_t i = 0, n = typed(reduction).count(); i < n; ++i) value_in(slot)[i].~T();
  }

  /// The value in a slot that is about to be overwritten.
  HEDDLE_DETAIL_INLINE static T* fresh(const void* reduction, char* slot) {
    if constexpr (!managed) construct(reduction, slot);
    return value_in(slot);
  }

  static void finish(const void* reduction, char* slot) { typed(reduction).finish(value_in(slot)); }
  static void start(const void* reduction, char* slot) { typed(reduction).init(fresh(reduction, slot)); }

  HEDDLE_DETAIL_INLINE static void copy(const Reduction& reduction, T* to, const T* from) {
    for (std::size_t i = 0, n = reduction.count(); i < n; ++i) to[i] = from[i];
  }
  static void assign(const void* reduction, char* to, const char* from) {
    copy(typed(reduction), value_in(to), value_in(from));
  }

  static void chain(const void* erased, char* carry, const char* slots, std::size_t count, std::size_t step) {
    const Reduction& reduction = typed(erased);
    const auto run = [&](T* sum) HEDDLE_DETAIL_INLINE {
      for (std::size_t i = 0; i < count; ++i) reduction.join(sum, value_in(slots + i * step));
    };
    if constexpr (local) {
      T sum(*value_in(carry));
      run(&sum);
      *value_in(carry) = sum;
    } else {
      run(value_in(carry));
    }
  }

  HEDDLE_DETAIL_INLINE static Values describe(const Reduction& reduction) {
    static constexpr Values::Operations operations = [] {
      Values::Operations all{
          fold_slots<Reduction>, start, finish, nullptr, nullptr, alignof(T), Reduction::algebra == Algebra::exact,
          has_lanes<Reduction>};
      if constexpr (managed) {
        all.construct = construct;
        all.destroy = destroy;
      }
      return all;
    }();
    const std::size_t bytes = sizeof(T) * (reduction.count() > 0 ? reduction.count() : 1);
    return {operations, &reduction, local ? bytes : round_up(bytes, memory_alignment)};
  }
};

/// The reduction whose "iterations" are an array of values.
template <class Reduction, class T = typename Reduction::value_type>
struct SlotJoiner {
  using value_type = T;
  static constexpr bool is_array = false;
  static constexpr Algebra algebra = Reduction::algebra;
  HEDDLE_DETAIL_INLINE void init(T* value) const { reduction.init(value); }
  HEDDLE_DETAIL_INLINE void join(T* into, const T* from) const { reduction.join(into, from); }
  HEDDLE_DETAIL_INLINE void feed(const T* parts, std::size_t k, T* value) const { reduction.join(value, parts + k); }
  const Reduction& reduction;
};

template <class Reduction>
void fold_slots(const void* reduction, char* into, const char* slots, std::size_t count, std::size_t step) {
  using Slot = ValuesOf<Reduction>;
  const Reduction& typed = Slot::typed(reduction);
  if constexpr (Slot::local) {
    typename Slot::T total(*Slot::value_in(into));
    host::accumulate<true>(SlotJoiner<Reduction>{typed}, &total, count, Slot::value_in(slots), count >= lane_count);
    *Slot::value_in(into) = total;
  } else {
    for (std::size_t i = 0; i < count; ++i) typed.join(Slot::value_in(into), Slot::value_in(slots + i * step));
  }
}

// The library holds the commonest folds, so that users' files need not compile them.
#define HEDDLE_DETAIL_FOLD(storage, Operation)                                                                \
  storage template void fold_slots<BuiltInReduction<Operation>>(const void*, char*, const char*, std::size_t, \
                                                                std::size_t);
#define HEDDLE_DETAIL_FOLDS_OF(storage, T)     \
  HEDDLE_DETAIL_FOLD(storage, PlainSum<T>)     \
  HEDDLE_DETAIL_FOLD(storage, SumOperation<T>) \
  HEDDLE_DETAIL_FOLD(storage, MinOperation<T>) HEDDLE_DETAIL_FOLD(storage, MaxOperation<T>)
#define HEDDLE_DETAIL_COMMON_FOLDS(storage) \
  HEDDLE_DETAIL_FOLDS_OF(storage, double)   \
  HEDDLE_DETAIL_FOLDS_OF(storage, float) HEDDLE_DETAIL_FOLDS_OF(storage, int) HEDDLE_DETAIL_FOLDS_OF(storage, long)
HEDDLE_DETAIL_COMMON_FOLDS(extern)

}  // namespace heddle::detail::host
