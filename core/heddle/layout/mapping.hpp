// The extents and strides of a View, and the arithmetic on its indices.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/layout/layout.hpp>

namespace heddle::detail {

/// Sizes have a type of their own, so that a compiler knows that no store of an element changes them.
enum class StoredSize : std::size_t {};

template <std::size_t N, int Which>
struct Sizes {
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t get(std::size_t r) const {
    return static_cast<std::size_t>(sizes[r]);
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr void set(std::size_t r, std::size_t size) { sizes[r] = StoredSize{size}; }
  StoredSize sizes[N] = {};
};
template <int Which>
struct Sizes<0, Which> {};

/// A strided layout stores every stride. A dense one keeps one of its own, so that a block of a matrix has the
/// matrix's layout. No slice gives an all-static array of a higher rank a gap.
template <class Dims, class Layout>
inline constexpr std::size_t stored_strides = std::is_same_v<Layout, LayoutStride>
                                                  ? Dims::rank
                                                  : (Dims::rank == 2 || (Dims::rank > 2 && Dims::rank_dynamic > 0) ? 1
                                                                                                                   : 0);

/// Stores only what is not known when compiling. The parts that may be empty are bases: nvcc 13.0 gives an empty
/// [[no_unique_address]] member room on the device and none on the host.
template <class Dims, class Layout>
class Mapping : Sizes<Dims::rank_dynamic, 0>, Sizes<stored_strides<Dims, Layout>, 1> {
  using Extents = Sizes<Dims::rank_dynamic, 0>;
  using Strides = Sizes<stored_strides<Dims, Layout>, 1>;

 public:
  static constexpr std::size_t rank = Dims::rank, rank_dynamic = Dims::rank_dynamic;
  static constexpr bool strided = std::is_same_v<Layout, LayoutStride>, left = std::is_same_v<Layout, LayoutLeft>;
  static constexpr bool paddable = !strided && stored_strides<Dims, Layout> > 0;
  static constexpr std::size_t padded_dimension = left ? 1 : 0;

  static_assert(strided || left || std::is_same_v<Layout, LayoutRight>,
                "heddle: a View's layout is LayoutLeft, LayoutRight or LayoutStride");

  HEDDLE_FORCEINLINE_FUNCTION constexpr Mapping() {
    if constexpr (paddable && rank_dynamic == 0) Strides::set(0, dense_stride());
  }

  /// Takes what it stores from arrays of `rank` entries, and ignores the rest.
  HEDDLE_FORCEINLINE_FUNCTION constexpr Mapping(const std::size_t* extents, const std::size_t* strides) {
    if constexpr (rank_dynamic > 0) copy<Extents>(extents, std::make_index_sequence<rank_dynamic>());
    if constexpr (strided && rank > 0) copy<Strides>(strides, Ranks());
    if constexpr (paddable) set_padded_stride(strides[padded_dimension]);
  }

  /// Does not check the layout.
  HEDDLE_FORCEINLINE_FUNCTION constexpr explicit Mapping(const Layout& layout) {
    if constexpr (rank_dynamic > 0) {
      for (std::size_t r = 0; r < rank_dynamic; ++r)
        Extents::set(r, layout.dimension[r] == unset ? 1 : layout.dimension[r]);
    }
    if constexpr (strided && rank > 0) copy<Strides>(layout.stride, Ranks());
    if constexpr (paddable) set_padded_stride(layout.stride == unset ? dense_stride() : layout.stride);
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t extent(std::size_t r) const {
    if constexpr (rank_dynamic > 0) {
      if (r < rank_dynamic) return Extents::get(r);
    }
    return Dims::static_extent(r);
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t stride(std::size_t r) const {
    if constexpr (strided && rank > 0) {
      return r < rank ? Strides::get(r) : 0;
    } else if constexpr (left) {
      return r == 0 ? 1 : padded_stride() * product(1, r, Ranks());
    } else {
      return r == 0 ? padded_stride() : product(r + 1, rank, Ranks());
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t size() const { return product(0, rank, Ranks()); }

  /// From the first element to just past the last.
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t span() const {
    if constexpr (strided || paddable)
      return size() == 0 ? 0 : 1 + last_offset(Ranks());
    else
      return size();
  }

  /// Whether every offset is known, when compiling, to fit an int.
  HEDDLE_FUNCTION static constexpr bool int_suffices() {
    return !strided && rank_dynamic == 0 && Mapping().size() < (std::size_t{1} << 31);
  }

  /// `at` holds `rank` indices.
  template <class Offset>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Offset offset(const Offset* at) const {
    if constexpr (strided) {
      return strided_offset(at, Ranks());
    } else if constexpr (rank <= 1) {
      return at[0];
    } else if constexpr (left) {
      return at[0] + static_cast<Offset>(padded_stride()) * dense_offset(at, std::make_index_sequence<rank - 1>());
    } else {
      return at[0] * static_cast<Offset>(padded_stride()) + dense_offset(at, std::make_index_sequence<rank - 1>());
    }
  }

  HEDDLE_FUNCTION constexpr Layout layout() const {
    Layout result;
    for (std::size_t r = 0; r != rank; ++r) {
      result.dimension[r] = extent(r);
      if constexpr (strided) result.stride[r] = stride(r);
    }
    if constexpr (paddable) result.stride = size() == 0 || padded_stride() == dense_stride() ? unset : padded_stride();
    return result;
  }

 private:
  using Ranks = std::make_index_sequence<rank>;

  // Folds take the place of loops here, so that a View stays in registers at any optimisation level.
  template <class To, std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr void copy(const std::size_t* from, std::index_sequence<R...>) {
    (To::set(R, from[R]), ...);
  }
  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t product([[maybe_unused]] std::size_t first,
                                                            [[maybe_unused]] std::size_t last,
                                                            std::index_sequence<R...>) const {
    return (std::size_t{1} * ... * (first < R + 1 && R < last ? extent(R) : 1));
  }
  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t last_offset(std::index_sequence<R...>) const {
    return (std::size_t{0} + ... + ((extent(R) - 1) * stride(R)));
  }
  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t strided_offset([[maybe_unused]] const std::size_t* at,
                                                                   std::index_sequence<R...>) const {
    return (std::size_t{0} + ... + (at[R] * Strides::get(R)));
  }
  /// The offset in dimensions 1 and up, from the fastest of them to the slowest. Each index has a term of its own, so
  /// that elements that differ in one index share the other terms, which Horner's rule would compute again.
  template <class Offset, std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Offset dense_offset(const Offset* at, std::index_sequence<R...>) const {
    Offset sum = 0, step = 1;
    ((sum += at[left ? 1 + R : rank - 1 - R] * step, step *= static_cast<Offset>(extent(left ? 1 + R : rank - 1 - R))),
     ...);
    return sum;
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t dense_stride() const {
    return left ? extent(0) : product(1, rank, Ranks());
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr void set_padded_stride(std::size_t stride) {
    if constexpr (int_suffices()) {
      if (stride > (std::size_t{1} << 31) / extent(padded_dimension))
        fail({"a View with two static extents cannot have the stride ", stride, "; make an extent dynamic"});
    }
    Strides::set(0, stride);
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t padded_stride() const {
    if constexpr (paddable)
      return Strides::get(0);
    else
      return dense_stride();
  }
};

}  // namespace heddle::detail
