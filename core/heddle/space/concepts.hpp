// What makes a type a space, and which spaces can reach which memory.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>

namespace heddle {

// A type belongs to a family when it names itself under that family's typedef.
// clang-format off
template <class T>
inline constexpr bool is_execution_space_v = requires { requires std::is_base_of_v<typename T::execution_space, T>; };
template <class T>
inline constexpr bool is_memory_space_v = requires { requires std::is_base_of_v<typename T::memory_space, T>; };
template <class T>
inline constexpr bool is_device_v = requires { requires std::is_base_of_v<typename T::device_type, T>; };
template <class T>
inline constexpr bool is_array_layout_v = requires { requires std::is_base_of_v<typename T::array_layout, T>; };
template <class T>
inline constexpr bool is_memory_traits_v = requires { requires std::is_base_of_v<typename T::memory_traits, T>; };
template <class T>
inline constexpr bool is_execution_policy_v = requires { requires std::is_base_of_v<typename T::execution_policy, T>; };
template <class T>
inline constexpr bool is_reducer_v = requires { requires std::is_base_of_v<typename T::reducer, T>; };

template <class T> struct is_execution_space : std::bool_constant<is_execution_space_v<T>> {};
template <class T> struct is_memory_space : std::bool_constant<is_memory_space_v<T>> {};
template <class T> struct is_device : std::bool_constant<is_device_v<T>> {};
template <class T> struct is_array_layout : std::bool_constant<is_array_layout_v<T>> {};
template <class T> struct is_memory_traits : std::bool_constant<is_memory_traits_v<T>> {};
template <class T> struct is_execution_policy : std::bool_constant<is_execution_policy_v<T>> {};
template <class T> struct is_reducer : std::bool_constant<is_reducer_v<T>> {};
// clang-format on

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
