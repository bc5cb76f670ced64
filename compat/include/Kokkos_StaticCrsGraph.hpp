// Kokkos' deprecated graph in compressed rows.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace heddle {
namespace detail {

/// Gives each row to the block whose share of the cost holds the row's middle. So a row that costs over two shares
/// is alone in its block.
template <class RowMap, class Offsets>
struct BalanceRows {
  HEDDLE_FUNCTION std::uint64_t cost_before(std::size_t row) const {
    return rows == 0 ? 0 : static_cast<std::uint64_t>(row_map(row) - row_map(0)) + row * cost_of_row;
  }
  HEDDLE_FUNCTION void operator()(std::size_t block) const {
    const std::uint64_t blocks = offsets.extent(0) - 1, total = cost_before(rows);
    const std::uint64_t share = total / blocks * block + total % blocks * block / blocks;
    std::size_t low = block == blocks ? rows : 0;
    for (std::size_t high = rows; low < high;) {
      const std::size_t middle = low + (high - low) / 2;
      if (cost_before(middle) + cost_before(middle + 1) < 2 * share)
        low = middle + 1;
      else
        high = middle;
    }
    offsets(block) = static_cast<typename Offsets::value_type>(low);
  }

  RowMap row_map;
  Offsets offsets;
  std::size_t rows;
  std::uint64_t cost_of_row;
};

template <class Entries>
struct LargestEntry {
  HEDDLE_FUNCTION void operator()(std::size_t i, typename Entries::non_const_value_type& largest) const {
    if (largest < entries(i)) largest = entries(i);
  }
  Entries entries;
};

}  // namespace detail

/// The `length` entries of one row of a StaticCrsGraph.
template <class Graph>
struct GraphRowViewConst {
  using ordinal_type = const typename Graph::data_type;

  HEDDLE_FUNCTION GraphRowViewConst(ordinal_type* columns, ordinal_type& stride, ordinal_type& count)
      : length(count), columns_(columns), stride_(stride) {}
  template <class Offset>
  HEDDLE_FUNCTION GraphRowViewConst(const typename Graph::entries_type& entries, ordinal_type& stride,
                                    ordinal_type& count, const Offset& first)
      : GraphRowViewConst(entries.data() + static_cast<std::size_t>(first) * entries.stride(0), stride, count) {}

  /// Entry `i` of the row.
  HEDDLE_FUNCTION ordinal_type& colidx(ordinal_type& i) const { return columns_[i * stride_]; }
  HEDDLE_FUNCTION ordinal_type& operator()(ordinal_type& i) const { return colidx(i); }

  ordinal_type length;

 private:
  ordinal_type* columns_;
  ordinal_type stride_;
};

/// Row r has the entries from row_map(r) up to row_map(r + 1). The three middle arguments are those of a View.
template <class Data, class Arg1, class Arg2 = void, class Arg3 = void,
          class Size = typename ViewTraits<Data*, Arg1, Arg2, Arg3>::size_type>
/// A graph in compressed rows: row `r` has the entries from `row_map(r)` up to `row_map(r + 1)`. The three middle
/// arguments are those of a View.
class StaticCrsGraph {
  using Traits = ViewTraits<Data*, Arg1, Arg2, Arg3>;

 public:
  using data_type = Data;
  using array_layout = typename Traits::array_layout;
  using execution_space = typename Traits::execution_space;
  using device_type = typename Traits::device_type;
  using memory_traits = typename Traits::memory_traits;
  using size_type = Size;
  using staticcrsgraph_type = StaticCrsGraph;
  using host_mirror_type = StaticCrsGraph<Data, array_layout, typename Traits::host_mirror_space, memory_traits, Size>;
  using HostMirror = host_mirror_type;
  using row_map_type = View<const Size*, array_layout, device_type, memory_traits>;
  using entries_type = View<Data*, array_layout, device_type, memory_traits>;
  using row_block_type = row_map_type;

  StaticCrsGraph() = default;
  template <class Entries, class RowMap>
  HEDDLE_FUNCTION StaticCrsGraph(const Entries& all_entries, const RowMap& rows)
      : entries(all_entries), row_map(rows) {}

  HEDDLE_FUNCTION size_type numRows() const {
    return static_cast<Size>(row_map.extent(0) == 0 ? 0 : row_map.extent(0) - 1);
  }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return row_map.is_allocated() && entries.is_allocated(); }

  /// The entries of one row.
  HEDDLE_FUNCTION GraphRowViewConst<StaticCrsGraph> rowConst(detail::Number row) const {
    const Size first = row_map(row.as());
    return {entries, static_cast<Data>(entries.stride(0)), static_cast<Data>(row_map(row.as() + 1) - first), first};
  }

  /// Sets `row_block_offsets` to the bounds of blocks of rows that cost about the same. A row costs its length plus
  /// `cost_of_row`. Throws if `blocks` is below 1.
  void create_block_partitioning(std::int64_t blocks, size_type cost_of_row = 4) {
    if (blocks < 1) detail::fail({"create_block_partitioning of ", entries.impl_label(), " into ", blocks, " blocks"});
    const View<Size*, device_type> offsets("StaticCrsGraph::row_block_offsets", blocks + 1);
    using Balance = detail::BalanceRows<row_map_type, View<Size*, device_type>>;
    heddle::parallel_for(
        "heddle::create_block_partitioning", RangePolicy<execution_space>(0, blocks + 1),
        Balance{row_map, offsets, static_cast<std::size_t>(numRows()), static_cast<std::uint64_t>(cost_of_row)});
    execution_space().fence();
    row_block_offsets = offsets;
  }

  entries_type entries;
  row_map_type row_map;
  row_block_type row_block_offsets;
};

/// A graph whose rows have the given lengths, and whose entries are 0. Throws if a length is negative, or their sum
/// does not fit in the graph's `size_type`.
template <class Graph, class Length>
typename Graph::staticcrsgraph_type create_staticcrsgraph(detail::Label label, const std::vector<Length>& lengths) {
  using Size = typename Graph::size_type;
  const View<Size*, typename Graph::device_type> row_map("StaticCrsGraph::row_map", lengths.size() + 1);
  const auto host = heddle::create_mirror_view(row_map);
  for (std::size_t row = 0; row != lengths.size(); ++row) {
    if (detail::Number(lengths[row]).negative() || __builtin_add_overflow(host(row), lengths[row], &host(row + 1))) {
      detail::fail({"create_staticcrsgraph ", label, ": row ", row, " cannot have ", lengths[row], " entries after ",
                    host(row), " others"});
    }
  }
  heddle::deep_copy(row_map, host);
  return {typename Graph::entries_type(detail::AllocOptions<0>{label}, host(lengths.size())), row_map};
}

/// A graph with the given rows.
template <class Graph, class Entry>
typename Graph::staticcrsgraph_type create_staticcrsgraph(detail::Label label,
                                                          const std::vector<std::vector<Entry>>& rows) {
  std::vector<std::size_t> lengths;
  lengths.reserve(rows.size());
  for (const auto& row : rows) lengths.push_back(row.size());
  auto graph = heddle::create_staticcrsgraph<Graph>(label, lengths);
  const auto host = heddle::create_mirror_view(graph.entries);
  std::size_t next = 0;
  for (const auto& row : rows) {
    for (const Entry& entry : row) host(next++) = static_cast<typename Graph::data_type>(entry);
  }
  heddle::deep_copy(graph.entries, host);
  return graph;
}

/// A copy on the host. Unlike the mirror of a View, it holds the values. It owns them even if the graph is unmanaged.
template <class... Arguments>
auto create_mirror(const StaticCrsGraph<Arguments...>& graph) {
  const auto copy = [](const auto& view) {
    auto mirror = heddle::create_mirror(view);
    heddle::deep_copy(mirror, view);
    return mirror;
  };
  using Host = typename StaticCrsGraph<Arguments...>::host_mirror_type;
  using Traits = MemoryTraits<Host::memory_traits::impl_value & ~unsigned{Unmanaged}>;
  using Owner = StaticCrsGraph<typename Host::data_type, typename Host::array_layout, typename Host::device_type,
                               Traits, typename Host::size_type>;
  std::conditional_t<Host::memory_traits::is_unmanaged, Owner, Host> mirror(copy(graph.entries), copy(graph.row_map));
  mirror.row_block_offsets = copy(graph.row_block_offsets);
  return mirror;
}

/// The graph itself if the host can use it; else create_mirror.
template <class... Arguments>
auto create_mirror_view(const StaticCrsGraph<Arguments...>& graph) {
  using Graph = StaticCrsGraph<Arguments...>;
  if constexpr (SpaceAccessibility<HostSpace, typename Graph::device_type>::accessible) {
    typename Graph::host_mirror_type alias(graph.entries, graph.row_map);
    alias.row_block_offsets = graph.row_block_offsets;
    return alias;
  } else {
    return heddle::create_mirror(graph);
  }
}

/// The largest entry, or 0 if none is positive.
template <class Data, class... Arguments>
Data maximum_entry(const StaticCrsGraph<Data, Arguments...>& graph) {
  using Graph = StaticCrsGraph<Data, Arguments...>;
  std::remove_const_t<Data> largest{};
  heddle::parallel_reduce(
      "heddle::maximum_entry", RangePolicy<typename Graph::execution_space>(0, graph.entries.extent(0)),
      detail::LargestEntry<typename Graph::entries_type>{graph.entries}, Max<decltype(largest)>(largest));
  return largest > 0 ? largest : 0;
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
