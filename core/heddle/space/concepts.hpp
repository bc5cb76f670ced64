// What makes a type a space, and which spaces can reach which memory.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>

namespace heddle {

// A type is of one of these kinds if its member type of that name is the type itself, or one of its bases.
// clang-format off
/// Whether `T` is an execution space.
template <class T>
inline constexpr bool is_execution_space_v = requires { requires std::is_base_of_v<typename T::execution_space, T>; };
/// Whether `T` is a memory space.
template <class T>
inline constexpr bool is_memory_space_v = requires { requires std::is_base_of_v<typename T::memory_space, T>; };
/// Whether `T` is a `Device`.
template <class T>
inline constexpr bool is_device_v = requires { requires std::is_base_of_v<typename T::device_type, T>; };
/// Whether `T` is a layout.
template <class T>
inline constexpr bool is_array_layout_v = requires { requires std::is_base_of_v<typename T::array_layout, T>; };
/// Whether `T` is a `MemoryTraits`.
template <class T>
inline constexpr bool is_memory_traits_v = requires { requires std::is_base_of_v<typename T::memory_traits, T>; };
/// Whether `T` is an execution policy.
template <class T>
inline constexpr bool is_execution_policy_v = requires { requires std::is_base_of_v<typename T::execution_policy, T>; };
/// Whether `T` is a reducer.
template <class T>
inline constexpr bool is_reducer_v = requires { requires std::is_base_of_v<typename T::reducer, T>; };

/// `is_execution_space_v` as a type trait.
template <class T> struct is_execution_space : std::bool_constant<is_execution_space_v<T>> {};
/// `is_memory_space_v` as a type trait.
template <class T> struct is_memory_space : std::bool_constant<is_memory_space_v<T>> {};
/// `is_device_v` as a type trait.
template <class T> struct is_device : std::bool_constant<is_device_v<T>> {};
/// `is_array_layout_v` as a type trait.
template <class T> struct is_array_layout : std::bool_constant<is_array_layout_v<T>> {};
/// `is_memory_traits_v` as a type trait.
template <class T> struct is_memory_traits : std::bool_constant<is_memory_traits_v<T>> {};
/// `is_execution_policy_v` as a type trait.
template <class T> struct is_execution_policy : std::bool_constant<is_execution_policy_v<T>> {};
/// `is_reducer_v` as a type trait.
template <class T> struct is_reducer : std::bool_constant<is_reducer_v<T>> {};
// clang-format on

/// `is_view_v` as a type trait.
template <class T>
struct is_view : std::bool_constant<is_view_v<T>> {};

/// Whether `T` is an execution space, a memory space or a `Device`.
template <class T>
struct is_space : std::bool_constant<is_execution_space_v<T> || is_memory_space_v<T> || is_device_v<T>> {};

/// A pair of an execution space and a memory space: where code runs, and where its data is.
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

/// What `AccessSpace` can do with the memory of `MemorySpace`. Each may be any kind of space.
template <class AccessSpace, class MemorySpace>
struct SpaceAccessibility {
 private:
  using Runner = typename AccessSpace::execution_space;
  using Memory = typename MemorySpace::memory_space;

 public:
  /// Whether code that runs in the execution space of `AccessSpace` can read and write the memory.
  static constexpr bool accessible = detail::MemoryAccess<typename Runner::memory_space, Memory>::accessible;
  /// Whether `AccessSpace` is a memory space whose Views can be assigned from Views of the memory.
  static constexpr bool assignable =
      is_memory_space_v<AccessSpace> && detail::MemoryAccess<typename AccessSpace::memory_space, Memory>::assignable;
  /// Whether `deep_copy` works between the two, which it always does.
  static constexpr bool deepcopy = true;

  /// A `Device` of the execution space and the memory, if the memory is accessible and is not that of `AccessSpace`.
  /// Otherwise `AccessSpace` itself.
  using space = std::conditional_t<std::is_same_v<typename AccessSpace::memory_space, Memory> || !accessible,
                                   AccessSpace, Device<Runner, Memory>>;
};

}  // namespace heddle
