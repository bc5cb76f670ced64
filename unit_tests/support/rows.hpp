// Lists of lists, to and from a Crs.
#pragma once

#include <algorithm>
#include <vector>

#include <heddle/containers/crs.hpp>

#include "support/spaces.hpp"

namespace heddle::test {

using Lists = std::vector<std::vector<int>>;

template <class Graph>
Graph crs_of(const Lists& lists) {
  std::vector<typename Graph::size_type> starts{0};
  std::vector<typename Graph::data_type> entries;
  for (const auto& list : lists) {
    entries.insert(entries.end(), list.begin(), list.end());
    starts.push_back(entries.size());
  }
  Graph graph(typename Graph::row_map_type("starts", starts.size()),
              typename Graph::entries_type("edges", entries.size()));
  deep_copy(graph.row_map, View<typename Graph::size_type*, HostSpace>(starts.data(), starts.size()));
  deep_copy(graph.entries, View<typename Graph::data_type*, HostSpace>(entries.data(), entries.size()));
  return graph;
}

/// Each list is sorted.
template <class Graph>
Lists lists_of(const Graph& graph) {
  const auto starts = on_host(graph.row_map);
  const auto entries = on_host(graph.entries);
  Lists lists(graph.numRows());
  for (std::size_t row = 0; row < lists.size(); ++row) {
    lists[row].assign(entries.data() + starts(row), entries.data() + starts(row + 1));
    std::sort(lists[row].begin(), lists[row].end());
  }
  return lists;
}

}  // namespace heddle::test
