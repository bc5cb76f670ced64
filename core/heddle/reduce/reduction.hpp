// The one form in which back ends see every reduction and scan.
//
// A Reduction has:
//
//     value_type, is_array, count()   a value is count() consecutive value_type; count() is 1 unless is_array
//     algebra                         what may be assumed of join
//     Arguments                       the accumulator arguments of the user's functor, as a TypeList
//     init(value)                     sets the value to the identity
//     join(into, from)                into is the earlier operand
//     feed(at, k, value, more...)     calls at(k, the accumulator arguments..., more...)
//     finish(value)                   conclude(value), which runs the user's final, and then store(value)
//     result, on_device               where store writes, if anywhere, and whether a device can write there
//
// A reduction with several results has `parts` in place of `conclude`, `store`, `result` and `on_device`.
// Values are passed by pointer, and are already constructed.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/macros.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/reduce/reducer_base.hpp>

namespace heddle::detail {

/// A plain sum: it starts from T() and needs only +=.
template <class T>
struct PlainSum {
  using value_type = T;
  static constexpr Algebra algebra = algebra_of<T>;
  HEDDLE_FORCEINLINE_FUNCTION static void start(T& value) { value = T(); }
  template <Nans = Nans::keep>
  HEDDLE_FORCEINLINE_FUNCTION static void join(T& into, const T& from) {
    static_assert(
        requires { into += from; }, "heddle: the reduced type needs operator+=, or else a join or a reducer");
    if constexpr (requires { into += from; }) into += from;
  }
};

/// A reduction whose operation is built in. It does not depend on the functor, so kernels share its code.
template <class Operation>
struct BuiltInReduction {
  using value_type = typename Operation::value_type;
  using Arguments = TypeList<value_type>;
  static constexpr bool is_array = false;
  static constexpr Algebra algebra = Operation::algebra;

  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t count() { return 1; }
  HEDDLE_FORCEINLINE_FUNCTION static void init(value_type* value) { Operation::start(*value); }
  HEDDLE_FORCEINLINE_FUNCTION static void join(value_type* into, const value_type* from) {
    Operation::template join<Nans::keep>(*into, *from);
  }
  template <class At, class K, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void feed(const At& at, K k, value_type* value, More... more) {
    at(k, *value, more...);
  }
  HEDDLE_FORCEINLINE_FUNCTION static void conclude(value_type* /*value*/) {}
  HEDDLE_FORCEINLINE_FUNCTION void store(const value_type* value) const {
    if (result != nullptr) *result = *value;
  }
  HEDDLE_FORCEINLINE_FUNCTION void finish(value_type* value) const { store(value); }

  value_type* result;
  bool on_device;
};

// has_NAME says whether Owner has that member for this accumulator; call_NAME calls it. Under a work tag it must take
// that tag, since one with none belongs to the functor's untagged operator. A member that could take a temporary, such
// as an unrelated init(int), is not one.
#define HEDDLE_DETAIL_HOOK(name)                                                                            \
  template <class Owner, class... Args>                                                                     \
  concept can_##name = requires(Owner & owner, Args && ... args) {                                          \
    owner.name(std::forward<Args>(args)...);                                                                \
  };                                                                                                        \
  template <class Owner, class Tag, class Value, class... Rest>                                             \
  concept accepts_##name =                                                                                  \
      (std::is_void_v<Tag> && can_##name<Owner, Value, Rest...>) || can_##name<Owner, Tag, Value, Rest...>; \
  template <class Owner, class Tag, class Value, class... Rest>                                             \
  concept has_##name =                                                                                      \
      accepts_##name<Owner, Tag, Value, Rest...> &&                                                         \
      (std::is_pointer_v<Value> || !accepts_##name<Owner, Tag, std::remove_reference_t<Value>, Rest...>);   \
  template <class Tag, class Owner, class... Args>                                                          \
  HEDDLE_FORCEINLINE_FUNCTION void call_##name(const Owner& owner, Args&&... args) {                        \
    if constexpr (!std::is_void_v<Tag>) {                                                                   \
      owner.name(Tag{}, args...);                                                                           \
    } else {                                                                                                \
      owner.name(args...);                                                                                  \
    }                                                                                                       \
  }
HEDDLE_DETAIL_HOOK(init)
HEDDLE_DETAIL_HOOK(join)
HEDDLE_DETAIL_HOOK(final)
#undef HEDDLE_DETAIL_HOOK

/// Which of init, join and final a functor or a user's reducer has.
template <class Owner, class Tag, class T, bool IsArray>
struct Hooks {
  using Value = std::conditional_t<IsArray, T*, T&>;
  using ConstValue = std::conditional_t<IsArray, const T*, const T&>;
  static constexpr bool init = has_init<const Owner, Tag, Value>;
  static constexpr bool join_takes_const = has_join<const Owner, Tag, Value, ConstValue>;
  static constexpr bool join = join_takes_const || has_join<const Owner, Tag, Value, Value>;
  static constexpr bool final = has_final<const Owner, Tag, Value>;
  static constexpr bool join_is_not_const = !join && has_join<Owner, Tag, Value, Value>;
};

/// A reduction by the members of a functor or of a user's reducer. A member that Owner lacks acts as in a plain sum. A
/// scan does not run `final`, which a functor may have for its use in parallel_reduce.
template <class Owner, class Tag, class T, bool IsArray, bool RunsFinal>
struct UserReduction {
  using Has = Hooks<Owner, Tag, T, IsArray>;
  using value_type = T;
  using Arguments = TypeList<std::conditional_t<IsArray, T* const, T>>;
  static constexpr bool is_array = IsArray;
  static constexpr Algebra algebra = Has::init || Has::join ? Algebra::ordered : algebra_of<T>;

  HEDDLE_FORCEINLINE_FUNCTION std::size_t count() const { return IsArray ? length : 1; }

  HEDDLE_FORCEINLINE_FUNCTION void init(T* value) const {
    if constexpr (Has::init) {
      detail::call_init<Tag>(*owner, argument(value));
    } else {
      for (std::size_t i = 0, n = count(); i < n; ++i) value[i] = T();
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION void join(T* into, const T* from) const {
    if constexpr (HasBuiltInJoin<Owner>) {
      Owner::operation::template join<Nans::keep>(*into, *from);
    } else if constexpr (Has::join_takes_const) {
      detail::call_join<Tag>(*owner, argument(into), argument(from));
    } else if constexpr (Has::join) {
      detail::call_join<Tag>(*owner, argument(into), argument(const_cast<T*>(from)));
    } else {
      for (std::size_t i = 0, n = count(); i < n; ++i) PlainSum<T>::join(into[i], from[i]);
    }
  }

  template <class At, class K, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void feed(const At& at, K k, T* value, More... more) {
    decltype(auto) accumulator = argument(value);
    at(k, accumulator, more...);
  }

  HEDDLE_FUNCTION void conclude([[maybe_unused]] T* value) const {
    if constexpr (RunsFinal) detail::call_final<Tag>(*owner, argument(value));
  }
  HEDDLE_FUNCTION void store(const T* value) const {
    if (result == nullptr) return;
    for (std::size_t i = 0, n = count(); i < n; ++i) result[i * result_stride] = value[i];
  }
  HEDDLE_FUNCTION void finish(T* value) const {
    conclude(value);
    store(value);
  }

  const Owner* owner;
  T* result;
  bool on_device;
  std::size_t length = 1, result_stride = 1;

 private:
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION static decltype(auto) argument(U* value) {
    if constexpr (IsArray)
      return value;
    else
      return *value;
  }
};

template <std::size_t I, class T>
struct Slot {
  T item;
};

/// A tuple that is an aggregate. `pack.Slot<I, T>::item` is its part I.
template <class Indices, class... T>
struct Pack;
template <std::size_t... I, class... T>
struct Pack<std::index_sequence<I...>, T...> : Slot<I, T>... {};

template <std::size_t I, class T>
HEDDLE_FORCEINLINE_FUNCTION T& part(Slot<I, T>& slot) {
  return slot.item;
}
template <std::size_t I, class T>
HEDDLE_FORCEINLINE_FUNCTION const T& part(const Slot<I, T>& slot) {
  return slot.item;
}

/// Several results of one call.
template <class Indices, class... Parts>
struct CombinedReduction;
template <std::size_t... I, class... Parts>
struct CombinedReduction<std::index_sequence<I...>, Parts...> {
  static_assert(!(Parts::is_array || ...), "heddle: an array result cannot be one of several results");
  using value_type = Pack<std::index_sequence<I...>, typename Parts::value_type...>;
  using Arguments = TypeList<typename Parts::value_type...>;
  static constexpr bool is_array = false;
  static constexpr Algebra algebra = ((Parts::algebra == Algebra::exact) && ...)         ? Algebra::exact
                                     : ((Parts::algebra >= Algebra::commutative) && ...) ? Algebra::commutative
                                     : ((Parts::algebra >= Algebra::ordered) && ...)     ? Algebra::ordered
                                                                                         : Algebra::consecutive;

  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t count() { return 1; }
  HEDDLE_FORCEINLINE_FUNCTION void init(value_type* value) const {
    (detail::part<I>(parts).init(&detail::part<I>(*value)), ...);
  }
  HEDDLE_FORCEINLINE_FUNCTION void join(value_type* into, const value_type* from) const {
    (detail::part<I>(parts).join(&detail::part<I>(*into), &detail::part<I>(*from)), ...);
  }
  template <class At, class K>
  HEDDLE_FORCEINLINE_FUNCTION static void feed(const At& at, K k, value_type* value) {
    at(k, detail::part<I>(*value)...);
  }
  HEDDLE_FORCEINLINE_FUNCTION void finish(value_type* value) const {
    (detail::part<I>(parts).finish(&detail::part<I>(*value)), ...);
  }

  Pack<std::index_sequence<I...>, Parts...> parts;
};

}  // namespace heddle::detail
