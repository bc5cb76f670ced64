// The usual ways for BinSort to put keys in bins. A key outside the bounds goes to the nearest bin, and NaN to the
// first.
#pragma once

#include <limits>
#include <type_traits>

#include <heddle/algorithms/errors.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {
namespace detail::sorting {

/// Equal bins along one coordinate.
struct BinAxis {
  BinAxis() = default;
  BinAxis(int bins, double least, double most)
      : count(bins), origin(least), scale(most > least ? bins / (most - least) : 0) {}

  HEDDLE_FORCEINLINE_FUNCTION int bin(double key) const {
    const double at = scale * (key - origin);
    return at >= 1 ? (at < count ? static_cast<int>(at) : count - 1) : 0;
  }

  int count = 0;
  double origin = 0, scale = 0;
};

}  // namespace detail::sorting

/// For `BinSort`: `bins` equal bins for `[least, most)`, and one more for `most`. Integer keys get at most one bin for
/// each value.
template <class KeyView>
class BinOp1D {
  using Key = typename KeyView::const_value_type;

 public:
  BinOp1D() = default;
  /// Throws if `bins` is negative or `least > most`, but accepts the bounds that `MinMax` gives for no keys.
  BinOp1D(int bins, Key least, Key most) : axis_(bins, static_cast<double>(least), static_cast<double>(most)) {
    const bool no_keys = least >= std::numeric_limits<Key>::max() && most <= std::numeric_limits<Key>::lowest();
    detail::check_bins("BinOp1D", bins == 0 ? 1 : bins, static_cast<double>(no_keys ? most : least),
                       static_cast<double>(most));
    if (std::is_integral_v<Key> && axis_.scale > 1) axis_.scale = 1;
    ++axis_.count;
  }

  /// The bin of `keys(i)`.
  template <class V, class Index>
  HEDDLE_FUNCTION int bin(const V& keys, Index i) const {
    return axis_.bin(static_cast<double>(keys(i)));
  }
  HEDDLE_FUNCTION int max_bins() const { return axis_.count; }

  /// The order within a bin.
  template <class V, class I, class J>
  HEDDLE_FUNCTION bool operator()(const V& keys, I i, J j) const {
    return keys(i) < keys(j);
  }

 private:
  detail::sorting::BinAxis axis_;
};

/// For `BinSort`: a grid of bins for `keys(i, 0)`, `keys(i, 1)` and `keys(i, 2)`. The last coordinate runs fastest.
template <class KeyView>
class BinOp3D {
  using Key = typename KeyView::const_value_type;

 public:
  BinOp3D() = default;
  /// Each array has three elements. Throws if a count is below 1, or a bound in `least` is above that in `most`.
  BinOp3D(const int bins[], Key least[], Key most[]) {
    double total = 1;
    for (int d = 0; d < 3; ++d) {
      const auto low = static_cast<double>(least[d]), high = static_cast<double>(most[d]);
      total *= bins[d];
      detail::check_bins("BinOp3D", bins[d] < 1 ? bins[d] : total, low, high);
      axes_[d] = {bins[d], low, high};
    }
  }

  /// The bin of the point in row `i` of `keys`.
  template <class V, class Index>
  HEDDLE_FUNCTION int bin(const V& keys, Index i) const {
    int cell = 0;
    for (int d = 0; d < 3; ++d) cell = cell * axes_[d].count + axes_[d].bin(static_cast<double>(keys(i, d)));
    return cell;
  }
  HEDDLE_FUNCTION int max_bins() const { return axes_[0].count * axes_[1].count * axes_[2].count; }

  /// The order within a bin: descending, by the first coordinate that differs.
  template <class V, class I, class J>
  HEDDLE_FUNCTION bool operator()(const V& keys, I i, J j) const {
    for (int d = 0; d < 2; ++d) {
      if (keys(i, d) != keys(j, d)) return keys(i, d) > keys(j, d);
    }
    return keys(i, 2) > keys(j, 2);
  }

 private:
  detail::sorting::BinAxis axes_[3];
};

}  // namespace heddle
