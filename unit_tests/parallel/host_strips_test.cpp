// A parallel_for is cut where that cannot move an iteration between a loop's vector part and its remainder.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include <heddle/backends/host/drivers/strips.hpp>
#include <heddle/core.hpp>

#include "parallel/ranges.hpp"

namespace heddle::test::host_strips_test {
namespace {

TEST(RowStrips, CoverEachRowInWholeVectorsAndLeaveNoTailAlone) {
  std::mt19937 random(23);
  for (int trial = 0; trial < 300; ++trial) {
    const std::uint64_t row = 1 + random() % (2U << trial % 12), size = row * (1 + random() % (1 + trial % 20));
    const auto threads = static_cast<unsigned>(2 + random() % 8);
    const auto strips = detail::host::Strips::widest(size, row, threads);
    ASSERT_TRUE(strips.start(0) == 0 && strips.start(strips.count(size)) == size);
    if (strips.count(size) == size) {
      EXPECT_TRUE(row == 1 || size / threads < 32) << row << " of " << size;
      continue;
    }
    EXPECT_GE(strips.count(size), threads);
    const std::uint64_t width = size / threads >= 512 ? 64 : 16;
    for (std::uint64_t strip = 0; strip < strips.count(size); ++strip) {
      const std::uint64_t first = strips.start(strip), length = strips.start(strip + 1) - first;
      ASSERT_TRUE(first % row % width == 0 && (length >= width || length == row) && length < 128) << row;
    }
  }
}

#if defined(HEDDLE_ENABLE_OPENMP) && !defined(__NVCC__)

/// A compiler fuses a product with a sum across the branch only where it has made that a select.
template <class T>
struct Branching {
  void operator()(int i) const {
    const T product = x[i] * x[i + 1];
    out[i] = x[i] > 0 ? product + x[i + 2] : x[i + 1] * x[i + 2] - product;
  }
  void operator()(int i, int j) const { (*this)(i * columns + j); }
  const T* x;
  T* out;
  int columns;
};

template <class T>
void expect_same_stores(int rows, int columns) {
  std::vector<T> x(static_cast<std::size_t>(rows * columns) + 2);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<T>(scrambled(static_cast<int>(i))) / 977;
  const auto compute = [&](const OpenMP& space) {
    std::vector<T> out(x.size());
    const Branching<T> kernel{x.data(), out.data(), columns};
    if (rows == 1)
      parallel_for(RangePolicy<OpenMP>(space, 0, columns), kernel);
    else
      parallel_for(MDRangePolicy<OpenMP, Rank<2>>(space, {0, 0}, {rows, columns}), kernel);
    return out;
  };
  const std::vector<T> alone = compute(OpenMP(1));
  for (const int threads : {2, 3, 7}) {
    for (int launch = 0; launch < 4; ++launch)
      EXPECT_TRUE(compute(OpenMP(threads)) == alone) << rows << " x " << columns << " on " << threads;
  }
}

TEST(RowStrips, AKernelWithABranchStoresTheSameBitsOnAnyThreads) {
  for (const auto& [rows, columns] : {std::pair{1, 1000}, {1, 70001}, {92, 252}, {5, 3001}}) {
    expect_same_stores<float>(rows, columns);
    expect_same_stores<double>(rows, columns);
  }
}

#endif

}  // namespace
}  // namespace heddle::test::host_strips_test
