// Older spellings of core names that Kokkos programs use.
#pragma once

#include <type_traits>

#include <heddle/core.hpp>
#include <heddle/machine/resources.hpp>

namespace heddle {

/// Counts the hardware in the process's CPU mask. In a build without hwloc every count is 1.
namespace hwloc {
/// Whether the counts come from hwloc.
inline bool available() { return detail::available_resources().from_hwloc; }
/// The number of NUMA nodes.
inline unsigned get_available_numa_count() { return detail::available_resources().nodes; }
/// The number of cores in a NUMA node.
inline unsigned get_available_cores_per_numa() { return detail::available_resources().cores_per_node; }
/// The number of hardware threads in a core.
inline unsigned get_available_threads_per_core() { return detail::available_resources().threads_per_core; }
}  // namespace hwloc

/// A subview with other MemoryTraits.
template <class Traits, class Data, class... Properties, class... Slices>
requires is_memory_traits_v<Traits> HEDDLE_FUNCTION auto subview(const View<Data, Properties...>& view,
                                                                 Slices... slices) {
  using Part = Subview<View<Data, Properties...>, Slices...>;
  return View<typename Part::data_type, typename Part::array_layout, typename Part::device_type, Traits>(view,
                                                                                                         slices...);
}

namespace detail {
namespace exposed {
template <class T>
struct CommonAllocation {
  using value_type = T;
  using scalar_array_type = T;
};
}  // namespace exposed
using exposed::CommonAllocation;
template <class T>
inline constexpr unsigned flags_of<CommonAllocation<T>> = no_effect;
}  // namespace detail

/// An argument for view_alloc, whose value_type can hold the elements of all the Views.
template <class... Views>
HEDDLE_FUNCTION auto common_view_alloc_prop(const Views&... /*views*/) {
  return detail::CommonAllocation<std::common_type_t<typename Views::value_type...>>();
}

/// Short for `is_space<T>::value`.
template <class T>
inline constexpr bool is_space_v = is_space<T>::value;

/// A plain pointer that owns what it points to.
template <class T>
using OwningRawPtr = T*;
/// A plain pointer that does not own what it points to.
template <class T>
using ObservingRawPtr = T*;

/// Stands for a template argument that was not given.
struct InvalidType {};

namespace Experimental {
/// The same as `local_deep_copy`, which finds out for itself whether the Views are contiguous.
template <class... Arguments>
HEDDLE_FUNCTION void local_deep_copy_contiguous(const Arguments&... arguments) {
  Experimental::local_deep_copy(arguments...);
}
}  // namespace Experimental

}  // namespace heddle
