// What makes a type a space, and which spaces can reach which memory.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>

namespace heddle {

// A type belongs to a family when it names itself under that family's typedef.
#define HEDDLE_DETAIL_FAMILY(trait, member)            \
  template <class T>                                   \
  inline constexpr bool trait##_v = requires {         \
    requires std::is_base_of_v<typename T::member, T>; \
  };                                                   \
  template <class T>                                   \
  struct trait : std::bool_constant<trait##_v<T>> {};

HEDDLE_DETAIL_FAMILY(is_execution_space, execution_space)
HEDDLE_DETAIL_FAMILY(is_memory_space, memory_space)
HEDDLE_DETAIL_FAMILY(is_device, device_type)
HEDDLE_DETAIL_FAMILY(is_array_layout, array_layout)
HEDDLE_DETAIL_FAMILY(is_memory_traits, memory_traits)
HEDDLE_DETAIL_FAMILY(is_execution_policy, execution_policy)
HEDDLE_DETAIL_FAMILY(is_reducer, reducer)
#undef HEDDLE_DETAIL_FAMILY

template <class T>
struct is_view : std::bool_constant<is_view_v<T>> {};

template <class T>
struct is_space : std::bool_constant<is_execution_space_v<T> || is_memory_space_v<T> || is_device_v<T>> {};

/// Pairs where code runs with where its data lives.
template <class ExecutionSpace, class MemorySpace>
struct Device {
  using execution_space = ExecutionSpace;
  using memory_space = MemorySpace;
  using device_type = Device;
};

/// The memory space of a View that may point anywhere.
struct AnonymousSpace {
  using memory_space = AnonymousSpace;
  using execution_space = DefaultExecutionSpace;
  using device_type = Device<execution_space, memory_space>;
  using size_type = decltype(sizeof(0));
  using index_type = std::make_signed_t<size_type>;
  static constexpr const char* name() { return "Anonymous"; }
};

namespace detail {

template <class T>
concept ExecutionSpace = is_execution_space_v<T>;
template <class T>
concept Space = is_space<T>::value;

/// Whether code whose own memory space is From can touch To, and whether a View in From can point into To.
/// A back end specialises this for its memory spaces.
template <class From, class To>
struct MemoryAccess {
  static constexpr bool assignable =
      std::is_same_v<From, To> || std::is_same_v<From, AnonymousSpace> || std::is_same_v<To, AnonymousSpace>;
  static constexpr bool accessible = assignable;
};

}  // namespace detail

template <class AccessSpace, class MemorySpace>
struct SpaceAccessibility {
 private:
  using Runner = typename AccessSpace::execution_space;
  using Memory = typename MemorySpace::memory_space;

 public:
  static constexpr bool accessible = detail::MemoryAccess<typename Runner::memory_space, Memory>::accessible;
  static constexpr bool assignable =
      is_memory_space_v<AccessSpace> && detail::MemoryAccess<typename AccessSpace::memory_space, Memory>::assignable;
  static constexpr bool deepcopy = true;

  /// AccessSpace if it can use the memory as it is; else its execution space paired with that memory.
  using space = std::conditional_t<std::is_same_v<typename AccessSpace::memory_space, Memory> || !accessible,
                                   AccessSpace, Device<Runner, Memory>>;
};

}  // namespace heddle
