// The kernels that build, check and transpose a Crs.
#pragma once

#include <cstdint>

#include <heddle/core.hpp>

namespace heddle::detail::crs {

template <class Space>
using Rows = RangePolicy<Space, IndexType<std::int64_t>>;

template <class Counts>
struct SumCounts {
  HEDDLE_FUNCTION void operator()(std::int64_t row, std::int64_t& total, std::int64_t& first_negative) const {
    const auto count = static_cast<std::int64_t>(counts(row));
    if (count >= 0)
      total += count;
    else if (row < first_negative)
      first_negative = row;
  }
  Counts counts;
};

template <class RowMap, class Counts>
struct StartRows {
  HEDDLE_FUNCTION void operator()(std::int64_t row, std::int64_t& end, bool is_final) const {
    end += static_cast<std::int64_t>(counts(row));
    if (is_final) row_map(row + 1) = static_cast<typename RowMap::value_type>(end);
  }
  RowMap row_map;
  Counts counts;
};

/// Both passes of count_and_fill_crs. On the host the call is a host function, since the program's functor may be one.
template <class Graph, class Functor>
struct CountOrFill {
  using Size = typename Graph::size_type;
  using Counts = View<std::int64_t*, typename Graph::device_type>;
  static constexpr bool is_host = runs_on_host<typename Graph::execution_space>;

  void operator()(std::int64_t row) const requires is_host {
    keep(row, static_cast<std::int64_t>(functor(static_cast<Size>(row), start(row))));
  }
  HEDDLE_FUNCTION void operator()(std::int64_t row) const requires(!is_host) {
    keep(row, static_cast<std::int64_t>(functor(static_cast<Size>(row), start(row))));
  }

  HEDDLE_FUNCTION typename Graph::data_type* start(std::int64_t row) const {
    return fills ? graph.entries.data() + graph.row_map(row) : nullptr;
  }
  HEDDLE_FUNCTION void keep(std::int64_t row, std::int64_t count) const {
    if (!fills) counts(row) = count;
  }

  Functor functor;
  Graph graph;
  Counts counts;
  bool fills;
};

template <class Graph>
struct Inspect {
  HEDDLE_FUNCTION void operator()(std::int64_t row, std::int64_t& first_bad, std::int64_t& least,
                                  std::int64_t& greatest) const {
    const auto begin = static_cast<std::int64_t>(graph.row_map(row));
    const auto end = static_cast<std::int64_t>(graph.row_map(row + 1));
    if (begin < 0 || end < begin || end > static_cast<std::int64_t>(graph.entries.size())) {
      if (row < first_bad) first_bad = row;
      return;
    }
    for (std::int64_t k = begin; k < end; ++k) {
      const auto entry = static_cast<std::int64_t>(graph.entries(k));
      if (entry < least) least = entry;
      if (entry > greatest) greatest = entry;
    }
  }
  Graph graph;
};

/// Checks that each row lies inside the entries, and that each entry is an index. Gives the greatest entry plus one.
template <class Graph>
std::uint64_t count_columns(const char* call, const Graph& graph, const typename Graph::execution_space& space = {}) {
  const auto rows = static_cast<std::int64_t>(graph.numRows());
  std::int64_t first_bad = 0, least = 0, greatest = 0;
  using Least = Dependent<Min<std::int64_t>, Graph>;
  heddle::parallel_reduce("heddle::Crs::inspect", Rows<typename Graph::execution_space>(space, 0, rows),
                          Inspect<Graph>{graph}, Least(first_bad), Least(least),
                          Dependent<Max<std::int64_t>, Graph>(greatest));
  if (first_bad < rows) {
    detail::fail({call, ": in the row map ", graph.row_map.impl_label(), ", row ", first_bad,
                  " ends before it starts, or lies outside the ", graph.entries.size(), " entries"});
  }
  if (least < 0)
    detail::fail({call, ": the entries ", graph.entries.impl_label(), " hold ", least, ", which is no index"});
  return greatest < 0 ? 0 : static_cast<std::uint64_t>(greatest) + 1;
}

template <class Counts, class Graph>
struct CountEntries {
  HEDDLE_FUNCTION void operator()(std::int64_t row) const {
    for (auto k = graph.row_map(row); k < graph.row_map(row + 1); ++k) heddle::atomic_inc(&counts(graph.entries(k)));
  }
  Counts counts;
  Graph graph;
};

template <class Counts, class Graph>
struct PlaceTransposed {
  HEDDLE_FUNCTION void operator()(std::int64_t row) const {
    for (auto k = from.row_map(row); k < from.row_map(row + 1); ++k) {
      const auto column = from.entries(k);
      const auto place = to.row_map(column + 1) - heddle::atomic_fetch_dec(&missing(column));
      to.entries(place) = static_cast<typename Graph::data_type>(row);
    }
  }
  Counts missing;  ///< How many entries each row of `to` still lacks.
  Graph from, to;
};

}  // namespace heddle::detail::crs
