// Lists of varying length in two arrays: compressed row storage.
//
// Each function here runs on the default instance of its arguments' execution space, and is complete when it returns.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstdint>
#include <type_traits>

#include <heddle/containers/crs/kernels.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// Lists of varying length in compressed row storage. Row `r` has the entries from `row_map(r)` up to `row_map(r + 1)`.
/// `Arg1` and `Arg2` are a View's layout and space.
template <class Data, class Arg1, class Arg2 = void, class Size = typename ViewTraits<Data*, Arg1, Arg2>::size_type>
class Crs {
 protected:
  using traits = ViewTraits<Data*, Arg1, Arg2>;

 public:
  using data_type = Data;
  using size_type = Size;
  using array_layout = typename traits::array_layout;
  using execution_space = typename traits::execution_space;
  using memory_space = typename traits::memory_space;
  using device_type = typename traits::device_type;
  using staticcrsgraph_type = Crs;
  using host_mirror_type = Crs<Data, array_layout, typename traits::host_mirror_space, Size>;
  using HostMirror = host_mirror_type;
  using row_map_type = View<Size*, array_layout, device_type>;
  using entries_type = View<Data*, array_layout, device_type>;

  Crs() = default;
  /// Shares the two Views, and does not check them.
  template <class RowMap, class Entries>
  HEDDLE_FUNCTION Crs(const RowMap& rows, const Entries& all_entries) : row_map(rows), entries(all_entries) {}

  HEDDLE_FUNCTION size_type numRows() const {
    return static_cast<Size>(row_map.extent(0) == 0 ? 0 : row_map.extent(0) - 1);
  }

  row_map_type row_map;
  entries_type entries;
};

/// Makes `row_map` a new View, one longer than `counts`, of their exclusive prefix sums, and returns the total. Throws
/// if a count is negative, or if the total does not fit in an element.
template <class RowMap, class Counts>
typename RowMap::value_type get_crs_row_map_from_counts(RowMap& row_map, const Counts& counts,
                                                        detail::Label label = "row_map") {
  using Size = typename RowMap::value_type;
  const auto rows = static_cast<std::int64_t>(counts.extent(0));
  const detail::crs::Rows<typename Counts::execution_space> each_row(0, rows);
  std::int64_t total = 0, first_negative = 0;
  heddle::parallel_reduce("heddle::Crs::sum_counts", each_row, detail::crs::SumCounts<Counts>{counts}, total,
                          detail::Dependent<Min<std::int64_t>, Counts>(first_negative));
  if (first_negative < rows) detail::fail({"the row map ", label, ": row ", first_negative, " has a negative count"});
  if (!detail::Number(total).fits<Size>()) {
    detail::fail({"the row map ", label, ": the counts add up to ", total, ", which does not fit in its ",
                  8 * sizeof(Size), " bits"});
  }
  const RowMap starts(heddle::view_alloc(label), rows + 1);
  heddle::parallel_scan("heddle::Crs::start_rows", each_row, detail::crs::StartRows<RowMap, Counts>{starts, counts});
  each_row.space().fence();
  row_map = starts;
  return static_cast<Size>(total);
}

/// Makes `counts` a new View of how often each index is an entry. It has an element for each row of `graph`, or more if
/// an entry is greater.
template <class Counts, class Data, class Arg1, class Arg2, class Size>
void get_crs_transpose_counts(Counts& counts, const Crs<Data, Arg1, Arg2, Size>& graph,
                              detail::Label label = "transpose_counts") {
  using Graph = Crs<Data, Arg1, Arg2, Size>;
  static_assert(std::is_integral_v<Data>, "heddle: only a Crs of integers has a transpose");
  if constexpr (std::is_integral_v<Data>) {
    const auto rows = static_cast<std::uint64_t>(graph.numRows());
    const std::uint64_t columns = detail::crs::count_columns("the transpose of a Crs", graph);
    const detail::crs::Rows<typename Graph::execution_space> each_row(0, rows);
    const Counts found(heddle::view_alloc(label), columns > rows ? columns : rows);
    heddle::parallel_for("heddle::Crs::count_entries", each_row,
                         detail::crs::CountEntries<Counts, Graph>{found, graph});
    each_row.space().fence();
    counts = found;
  }
}

/// Makes row j of `transpose` list the rows of `graph` that hold j, in no set order. The two may be one object.
template <class Data, class Arg1, class Arg2, class Size>
void transpose_crs(Crs<Data, Arg1, Arg2, Size>& transpose, const Crs<Data, Arg1, Arg2, Size>& graph) {
  using Graph = Crs<Data, Arg1, Arg2, Size>;
  using Counts = typename Graph::row_map_type;
  Counts counts;
  heddle::get_crs_transpose_counts(counts, graph);
  if constexpr (std::is_integral_v<Data>) {
    if (graph.numRows() > 0 && !detail::Number(graph.numRows() - 1).template fits<Data>()) {
      detail::fail({"transpose_crs: the numbers of ", graph.numRows(), " rows do not fit in entries of ",
                    8 * sizeof(Data), " bits"});
    }
    Graph made;
    const Size total = heddle::get_crs_row_map_from_counts(made.row_map, counts, "transpose_row_map");
    made.entries = typename Graph::entries_type(heddle::view_alloc(WithoutInitializing, "transpose_entries"), total);
    const detail::crs::Rows<typename Graph::execution_space> each_row(0, graph.numRows());
    heddle::parallel_for("heddle::Crs::transpose", each_row,
                         detail::crs::PlaceTransposed<Counts, Graph>{counts, graph, made});
    each_row.space().fence();
    transpose = made;
  }
}

/// Gives `graph` new Views, in two kernels. In the first, `functor(row, nullptr)` returns the length of the row. In the
/// second, `functor(row, entries)` writes that many entries.
template <class Graph, class Functor>
void count_and_fill_crs(Graph& graph, detail::Number rows, const Functor& functor) {
  using Pass = detail::crs::CountOrFill<typename Graph::staticcrsgraph_type, Functor>;
  if (rows.negative() || !rows.fits<typename Graph::size_type>())
    detail::fail({"count_and_fill_crs: a Crs of this size_type cannot have ", rows, " rows"});
  const detail::crs::Rows<typename Graph::execution_space> each_row(0, rows);
  Pass pass{functor, {}, typename Pass::Counts(heddle::view_alloc(WithoutInitializing, "counts"), rows.as()), false};
  heddle::parallel_for("heddle::Crs::count", each_row, pass);
  const auto total = heddle::get_crs_row_map_from_counts(pass.graph.row_map, pass.counts);
  pass.counts = {};
  pass.graph.entries = typename Graph::entries_type("entries", total);
  pass.fills = true;
  if (total > 0) heddle::parallel_for("heddle::Crs::fill", each_row, pass);
  each_row.space().fence();
  graph.row_map = pass.graph.row_map;
  graph.entries = pass.graph.entries;
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
