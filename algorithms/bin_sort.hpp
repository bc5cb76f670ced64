// Orders keys by their bins, and any number of other Views in the same way.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/algorithms/errors.hpp>
#include <heddle/algorithms/sorting/bin_kernels.hpp>
#include <heddle/algorithms/sorting/bin_ops.hpp>
#include <heddle/algorithms/sorting/sort_rows.hpp>

namespace heddle {

/// Sorts keys into bins, and permutes other Views in the same way. `BinOp` has `bin(keys, i)`, `max_bins()` and, to
/// sort within bins, `operator()(keys, i, j)`. Keys of one bin otherwise keep their order, on every space.
template <class KeyView, class BinOp, class Space = typename KeyView::device_type,
          class SizeType = typename KeyView::memory_space::size_type>
class BinSort {
 public:
  using size_type = SizeType;
  using value_type = size_type;
  using exec_space = typename Space::execution_space;
  using bin_op_type = BinOp;
  using offset_type = View<size_type*, Space>;
  using bin_count_type = View<const int*, Space>;
  using const_key_view_type = typename KeyView::const_type;
  using const_rnd_key_view_type = const_key_view_type;
  using non_const_key_scalar = typename KeyView::non_const_value_type;
  using const_key_scalar = typename KeyView::const_value_type;

  BinSort() = default;

  /// Prepares to sort the keys `[begin, end)`, or all of them. Throws if that range is not within `keys`.
  template <detail::ExecutionSpace Exec>
  BinSort(const Exec& space, const const_key_view_type& keys, detail::Number begin, detail::Number end, const BinOp& op,
          bool sort_within_bins = false)
      : keys_(keys), op_(op), begin_(begin.as<int>()), within_bins_(sort_within_bins) {
    check_rows("BinSort", keys, begin, end);
    detail::check_bins("BinSort", op_.max_bins(), 0, 0);
    order_ = offset_type(heddle::view_alloc(space, "BinSort: permutation"), end.as() - begin.as());
    offsets_ = offset_type(heddle::view_alloc(space, "BinSort: offsets"), op_.max_bins());
    counts_ = View<int*, Space>(heddle::view_alloc(space, "BinSort: counts"), op_.max_bins());
  }
  BinSort(const const_key_view_type& keys, detail::Number begin, detail::Number end, const BinOp& op,
          bool sort_within_bins = false)
      : BinSort(exec_space(), keys, begin, end, op, sort_within_bins) {
    exec_space().fence();
  }
  template <detail::ExecutionSpace Exec>
  BinSort(const Exec& space, const const_key_view_type& keys, const BinOp& op, bool sort_within_bins = false)
      : BinSort(space, keys, 0, keys.extent(0), op, sort_within_bins) {}
  BinSort(const const_key_view_type& keys, const BinOp& op, bool sort_within_bins = false)
      : BinSort(keys, 0, keys.extent(0), op, sort_within_bins) {}

  /// Computes the permutation and the bins from the keys as they are now. It may be called again once they have
  /// changed. Throws if a key's bin is outside `[0, max_bins())`.
  template <detail::ExecutionSpace Exec>
  void create_permute_vector(const Exec& space) {
    using namespace detail::sorting;
    detail::check_reach<Exec, KeyView, offset_type>();
    const int count = order_.extent_int(0), bin_count = counts_.extent_int(0);
    const auto bins = find_bins(space);
    detail::sorting::sort_rows(
        space, detail::sorting::rows_of(detail::sorting::column_of(bins), detail::sorting::column_of(order_)),
        order_.size(), Ascending());
    heddle::deep_copy(space, counts_, 0);
    heddle::parallel_for("heddle::BinSort: mark", RangePolicy<Exec, int>(space, 0, count),
                         MarkBins<size_type>{bins.data(), count, offsets_.data(), counts_.data()});
    heddle::parallel_scan("heddle::BinSort: offsets", RangePolicy<Exec, int>(space, 0, bin_count),
                          MeasureBins<size_type>{offsets_.data(), counts_.data()});
    if (within_bins_) sort_within_bins(space);
    created_ = true;
  }
  void create_permute_vector() {
    detail::run_fenced<exec_space>([this](const exec_space& space) { create_permute_vector(space); });
  }

  /// Permutes the rows `[begin, end)` of a View or DynamicView as the keys would move. Unless the View is empty, it
  /// throws if the rows are not as many as the keys, or if `create_permute_vector` has not been called.
  template <detail::ExecutionSpace Exec, class Values>
  void sort(const Exec& space, const Values& values, detail::Number begin, detail::Number end) const {
    using Gather = detail::sorting::PermuteRows<Values, size_type, true>;
    using PutBack = detail::sorting::PermuteRows<Values, size_type, false>;
    detail::check_reach<Exec, Values, offset_type>();
    check_rows("BinSort::sort", values, begin, end);
    if (values.extent(0) == 0) return;
    check_sortable(values, begin, end);
    const auto staged =
        detail::temporary<typename Values::value_type>(space, "BinSort: rows", order_.size() * Gather::width(values));
    const RangePolicy<Exec, int> rows(space, 0, order_.size());
    heddle::parallel_for("heddle::BinSort: gather", rows,
                         Gather{values, staged.data(), order_.data(), begin_, begin.as<int>()});
    heddle::parallel_for("heddle::BinSort: put back", rows,
                         PutBack{values, staged.data(), order_.data(), begin_, begin.as<int>()});
  }
  /// The same for a DynRankView or an OffsetView, whose rows count from 0 here.
  template <detail::ExecutionSpace Exec, detail::sorting::WrapsAView Wrapper>
  void sort(const Exec& space, const Wrapper& values, detail::Number begin, detail::Number end) const {
    sort(space, values.impl_view(), begin, end);
  }
  template <class Values>
  void sort(const Values& values, detail::Number begin, detail::Number end) const {
    detail::run_fenced<exec_space>([&](const exec_space& space) { sort(space, values, begin, end); });
  }
  /// Permutes the rows that have the keys' indices, or all rows of a View that is too short to have those.
  template <detail::ExecutionSpace Exec, class Values>
  void sort(const Exec& space, const Values& values) const {
    const std::size_t end = static_cast<std::size_t>(begin_) + order_.size();
    if (end <= values.extent(0))
      sort(space, values, begin_, end);
    else
      sort(space, values, 0, values.extent(0));
  }
  template <class Values>
  void sort(const Values& values) const {
    detail::run_fenced<exec_space>([&](const exec_space& space) { sort(space, values); });
  }

  /// The keys' indices, bin by bin.
  HEDDLE_FUNCTION offset_type get_permute_vector() const { return order_; }
  /// Where each bin starts in the permutation.
  HEDDLE_FUNCTION offset_type get_bin_offsets() const { return offsets_; }
  /// The number of keys in each bin.
  HEDDLE_FUNCTION bin_count_type get_bin_count() const { return counts_; }

 private:
  template <class V>
  static void check_rows(const char* call, const V& view, detail::Number begin, detail::Number end) {
    detail::check_run(call, view.impl_label(), view.extent(0), begin, end);
    if (!end.fits<int>() || !end.fits<size_type>())
      detail::fail({call, " of ", view.impl_label(), ": ", end, " rows are too many for an int or for its size_type"});
  }

  template <class Values>
  void check_sortable(const Values& values, detail::Number begin, detail::Number end) const {
    if (end.as() - begin.as() != order_.size()) {
      detail::fail({"BinSort::sort: there are ", order_.size(), " keys in ", keys_.impl_label(), ", but ",
                    end.as() - begin.as(), " values in ", values.impl_label()});
    }
    if (order_.size() > 0 && !created_)
      detail::fail({"BinSort::sort of ", values.impl_label(), ": call create_permute_vector first"});
  }

  template <class Exec>
  auto find_bins(const Exec& space) {
    created_ = false;
    auto bins = detail::temporary<unsigned>(space, "BinSort: bins", order_.size());
    const detail::sorting::FindBins<const_key_view_type, BinOp, size_type> kernel{
        keys_, op_, begin_, static_cast<unsigned>(counts_.size()), bins.data(), order_.data()};
    unsigned long long stray = 0;
    heddle::parallel_reduce("heddle::BinSort: bins", RangePolicy<Exec, int>(space, 0, order_.size()), kernel,
                            Min<unsigned long long>(stray));
    if (stray != ULLONG_MAX) {
      detail::fail({"BinSort of ", keys_.impl_label(), ": key ", stray >> 32, " is in bin ", static_cast<int>(stray),
                    ", but max_bins() is ", counts_.size()});
    }
    return bins;
  }

  template <class Exec>
  void sort_within_bins(const Exec& space) const {
    using namespace detail::sorting;
    if constexpr (std::is_invocable_v<const BinOp&, const const_key_view_type&, int&, int&>) {
      const auto spare = detail::temporary<size_type>(space, "BinSort: spare", order_.size());
      heddle::parallel_for(
          "heddle::BinSort: within bins", RangePolicy<Exec, int>(space, 0, counts_.size()),
          SortWithinBins<const_key_view_type, BinOp, size_type>{
              keys_, op_, offsets_.data(), counts_.data(), detail::sorting::rows_of(detail::sorting::column_of(order_)),
              detail::sorting::rows_of(detail::sorting::column_of(spare))});
    } else {
      detail::fail(
          {"BinSort of ", keys_.impl_label(), ": to sort within bins, the BinOp needs operator()(keys, i, j) const"});
    }
  }

  const_key_view_type keys_;
  BinOp op_;
  offset_type order_, offsets_;
  View<int*, Space> counts_;
  int begin_ = 0;
  bool within_bins_ = false, created_ = false;
};

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
