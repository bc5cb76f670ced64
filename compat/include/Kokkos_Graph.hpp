// Graphs under Kokkos' names, with the spellings of its earlier versions.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <heddle/graph/graph.hpp>

namespace heddle {
namespace Impl {

using detail::DeviceHandle;

/// How programs reached a graph's root before Kokkos had `root_node`.
struct GraphAccess {
  template <class Space>
  static Experimental::GraphNodeRef<Space> create_root_ref(const Experimental::Graph<Space>& graph) {
    return graph.root_node();
  }
};

}  // namespace Impl

namespace Experimental {

/// The root's type is erased, as before Kokkos 5.2, so that a variable that starts there can move along a chain.
using GraphNodeRootTag = TypeErasedTag;

/// An empty graph on `space`.
template <detail::ExecutionSpace Space = DefaultExecutionSpace>
Graph<Space> create_graph(const Space& space = Space()) {
  return Graph<Space>(space);
}

}  // namespace Experimental
}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
