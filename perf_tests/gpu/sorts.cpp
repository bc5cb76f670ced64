// A sort with a comparator, beside CUB's.
#include <cub/device/device_merge_sort.cuh>

#include <heddle/algorithms/sort.hpp>

#include "comparison.hpp"
#include "plain.hpp"

namespace heddle::perf {
namespace {

struct ByTens {
  HEDDLE_FUNCTION bool operator()(int a, int b) const { return a / 10 > b / 10; }
};

}  // namespace

void compare_sorts(Comparison& compare) {
  const int n = compare.size(1 << 9, 1 << 15, 1 << 24);
  const View<int*> given = scattered<int>(n, n), own("own", n), other("other", n);
  std::size_t bytes = 0;
  const auto by_cub = [&](void* storage) {
    plain::check(cub::DeviceMergeSort::StableSortKeys(storage, bytes, other.data(), n, ByTens(), compare.stream));
  };
  by_cub(nullptr);
  const View<char*> storage("storage", bytes);
  compare(
      {"Sort with a comparator", "CUB", n, "0.9"},
      [&] {
        deep_copy(Cuda(), own, given);
        sort(Cuda(), own, ByTens());
      },
      [&] {
        deep_copy(Cuda(), other, given);
        by_cub(storage.data());
      });
  require_right(differences(own, other) == 0, "the sort");
}

}  // namespace heddle::perf
