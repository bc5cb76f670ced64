// The tests of types, as concepts.
#pragma once

#include <KokkosCore_config.h>

#include <heddle/core.hpp>

// Older programs have types with these names, which `using namespace Kokkos` would make ambiguous.
#if KOKKOS_VERSION >= 50100
namespace heddle {

template <class T>
concept ExecutionSpace = is_execution_space_v<T>;
template <class T>
concept MemorySpace = is_memory_space_v<T>;
template <class T>
concept ExecutionPolicy = is_execution_policy_v<T>;
template <class T>
concept Reducer = is_reducer_v<T>;
template <class T>
concept TeamHandle = is_team_handle_v<T>;
template <class T>
concept ArrayLayoutConcept = is_array_layout_v<T>;
template <class T>
concept MemoryTraitsConcept = is_memory_traits_v<T>;

}  // namespace heddle
#endif
