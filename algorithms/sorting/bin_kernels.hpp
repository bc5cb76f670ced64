// BinSort's kernels.
#pragma once

#include <climits>
#include <cstddef>

#include <heddle/algorithms/launch.hpp>
#include <heddle/algorithms/sorting/serial.hpp>
#include <heddle/base/plain_view.hpp>

namespace heddle::detail::sorting {

/// Pairs each key's bin with its index. Reduces to the first key whose bin does not exist, packed with that bin.
template <class Keys, class Op, class Index>
struct FindBins {
  Keys keys;
  Op op;
  int first;
  unsigned bin_count;
  unsigned* bins;
  Index* order;

  HEDDLE_FUNCTION void operator()(int i, unsigned long long& stray) const {
    const int key = first + i;
    const auto bin = static_cast<unsigned>(op.bin(keys, key));
    bins[i] = bin;
    order[i] = static_cast<Index>(key);
    if (bin >= bin_count) stray = heddle::min(stray, static_cast<unsigned long long>(key) << 32 | bin);
  }
};

/// Given the sorted bins, notes where each starts and ends. `ends` is zero before.
template <class Index>
struct MarkBins {
  const unsigned* bins;
  int count;
  Index* starts;
  int* ends;

  HEDDLE_FUNCTION void operator()(int i) const {
    const unsigned bin = bins[i];
    if (i == 0 || bins[i - 1] != bin) starts[bin] = static_cast<Index>(i);
    if (i + 1 == count || bins[i + 1] != bin) ends[bin] = i + 1;
  }
};

/// Turns those marks into each bin's offset and size, for the empty bins too.
template <class Index>
struct MeasureBins {
  Index* starts;
  int* ends;

  HEDDLE_FUNCTION void operator()(int bin, int& before, bool final) const {
    const int size = ends[bin] == 0 ? 0 : ends[bin] - static_cast<int>(starts[bin]);
    if (final) {
      starts[bin] = static_cast<Index>(before);
      ends[bin] = size;
    }
    before += size;
  }
};

template <class Keys, class Op, class Index>
struct SortWithinBins {
  Keys keys;
  Op op;
  const Index* starts;
  const int* sizes;
  Rows<Column<Index, false>> order, spare;

  struct ByKey {
    const SortWithinBins& kernel;
    HEDDLE_FUNCTION bool operator()(Index a, Index b) const {
      int i = static_cast<int>(a), j = static_cast<int>(b);  // An operator may take them by reference.
      return kernel.op(kernel.keys, i, j);
    }
  };

  HEDDLE_FUNCTION void operator()(int bin) const {
    const auto first = static_cast<std::size_t>(starts[bin]);
    ByKey less{*this};
    if (sizes[bin] > 1)
      sorting::sort_run(order, spare, {first, first + static_cast<std::size_t>(sizes[bin])}, less, false);
  }
};

template <class T>
concept WrapsAView = requires(const T& wrapper) {
  wrapper.impl_view();
};

/// Gathers a View's rows, in the new order, into `staged`; or else puts those back.
template <class Values, class Index, bool Gather>
struct PermuteRows {
  Values values;
  typename Values::value_type* staged;
  const Index* order;
  int first_key, first_value;

  HEDDLE_FUNCTION void operator()(int i) const {
    const int row = first_value + (Gather ? static_cast<int>(order[i]) - first_key : i);
    visit<1>(start_of(row), staged + static_cast<std::size_t>(i) * width(values));
  }

  HEDDLE_FORCEINLINE_FUNCTION auto* start_of(int row) const {
    if constexpr (is_view_v<Values>)
      return detail::plain_data(values) + static_cast<std::size_t>(row) * values.stride(0);
    else
      return &values(row);  // A DynamicView is not one block.
  }

  HEDDLE_FUNCTION static std::size_t width(const Values& view) {
    std::size_t elements = 1;
    for (std::size_t r = 1; r < Values::rank; ++r) elements *= view.extent(r);
    return elements;
  }

  template <std::size_t R, class T>
  HEDDLE_FORCEINLINE_FUNCTION T* visit(T* element, T* slot) const {
    if constexpr (R == Values::rank) {
      *(Gather ? slot : element) = *(Gather ? element : slot);
      return slot + 1;
    } else {
      for (std::size_t j = 0; j < values.extent(R); ++j) slot = visit<R + 1>(element + j * values.stride(R), slot);
      return slot;
    }
  }
};

}  // namespace heddle::detail::sorting
