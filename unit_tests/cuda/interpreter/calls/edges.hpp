// The lists of nodes and edges that the runtime's functions take and give. Every edge is a full dependency.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <vector>

#include "runtime/runtime.hpp"

namespace heddle::interpreter {

inline Nodes nodes_in(const cudaGraphNode_t* nodes, std::size_t count) {
  require(nodes != nullptr || count == 0);
  return {nodes, nodes + count};
}

/// Copies the nodes to `room`, which has `*count` entries, and nulls the rest. If `room` is null, only sets the count.
inline void give_nodes(const Nodes& nodes, cudaGraphNode_t* room, std::size_t* count) {
  require(count != nullptr);
  for (std::size_t k = 0; room != nullptr && k < *count; ++k) room[k] = k < nodes.size() ? nodes[k] : nullptr;
  *count = room != nullptr ? std::min(*count, nodes.size()) : nodes.size();
}

#if CUDART_VERSION >= 12030
inline void require_plain_edges(const cudaGraphEdgeData* data, std::size_t count) {
  for (std::size_t k = 0; data != nullptr && k < count; ++k) {
    if (data[k].from_port != 0 || data[k].to_port != 0 || data[k].type != 0)
      fail(cudaErrorNotSupported, "edges with ports or types are unknown");
  }
}

/// An array of at least `count` default edges. It is never freed.
inline const cudaGraphEdgeData* plain_edges(std::size_t count) {
  static auto* const all = new std::deque<std::vector<cudaGraphEdgeData>>(1);
  if (all->back().size() < count) all->emplace_back(2 * count);
  return all->back().data();
}

inline void give_plain_edges(cudaGraphEdgeData* room, const cudaGraphNode_t* nodes, const std::size_t* count) {
  if (room == nullptr) return;
  require(nodes != nullptr && count != nullptr);
  std::fill_n(room, *count, cudaGraphEdgeData{});
}
#endif

}  // namespace heddle::interpreter
