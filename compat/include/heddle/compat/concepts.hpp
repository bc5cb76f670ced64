// The concepts of Kokkos 5.1, one for each of the traits such as `is_execution_space_v`.
#pragma once

#include <KokkosCore_config.h>

#include <heddle/core.hpp>

// Older programs have types with these names, which `using namespace Kokkos` would make ambiguous.
#if KOKKOS_VERSION >= 50100
namespace heddle {

/// An execution space, such as `Serial`.
template <class T>
concept ExecutionSpace = is_execution_space_v<T>;
/// A memory space, such as `HostSpace`.
template <class T>
concept MemorySpace = is_memory_space_v<T>;
/// An execution policy, such as a `RangePolicy`.
template <class T>
concept ExecutionPolicy = is_execution_policy_v<T>;
/// A reducer, such as a `Sum`.
template <class T>
concept Reducer = is_reducer_v<T>;
/// The `member_type` of a `TeamPolicy`.
template <class T>
concept TeamHandle = is_team_handle_v<T>;
/// An array layout, such as `LayoutLeft`.
template <class T>
concept ArrayLayoutConcept = is_array_layout_v<T>;
/// A `MemoryTraits`.
template <class T>
concept MemoryTraitsConcept = is_memory_traits_v<T>;

}  // namespace heddle
#endif
