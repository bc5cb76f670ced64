// CUB's radix sort. In a file that is not compiled as CUDA this header is empty.
#pragma once

#include <heddle/algorithms/sorting/merge_sort.hpp>

#if defined(HEDDLE_ENABLE_CUDA) && defined(__CUDACC__)
#define HEDDLE_DETAIL_HAS_CUB

#include <cub/device/device_radix_sort.cuh>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace heddle::detail::sorting {

template <std::size_t Bytes>
using Word = first_of<std::uint64_t, When<Bytes == 1, std::uint8_t>, When<Bytes == 2, std::uint16_t>,
                      When<Bytes == 4, std::uint32_t>>;

/// CUB does not know every integer type, and would compile its kernels again for each name of one.
template <class T>
using CubKey = first_of<Word<sizeof(T)>, When<std::is_floating_point_v<T>, T>,
                        When<std::is_signed_v<T>, std::make_signed_t<Word<sizeof(T)>>>>;

inline void check_cuda(const char* function, cudaError_t error) {
  if (error != cudaSuccess) fail({"sort: ", function, " failed: ", cudaGetErrorString(error)});
}

/// Calls run(storage, bytes) twice: with no storage, CUB only says how much it needs.
template <class Run>
void call_cub(const char* name, const Cuda& space, const Run& run) {
  const cuda::CurrentDevice current({"sort", name}, space.cuda_device());  // CUB launches on the current one.
  std::size_t bytes = 0;
  check_cuda(name, run(nullptr, bytes));
  const auto storage = temporary<char>(space, "sort: CUB's storage", bytes);
  check_cuda(name, run(storage.data(), bytes));
}

template <class T>
void copy_back(const Cuda& space, T* to, const void* from, std::size_t count) {
  if (from == to) return;
  check_cuda("cudaMemcpyAsync", cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, space.cuda_stream()));
}

/// For contiguous rows. CUB counts -0 and +0 as equal.
template <class R>
void radix_sort_by_cub(const Cuda& space, const R& rows, std::size_t count) {
  using Key = CubKey<typename R::Key>;
  const Spare<Cuda, R> spare(space, count);
  cub::DoubleBuffer<Key> keys(reinterpret_cast<Key*>(rows.keys.data), reinterpret_cast<Key*>(spare.keys.data()));
  cub::DoubleBuffer<typename R::Value> values;
  if constexpr (R::has_values) values = {rows.values.data, spare.values.data()};

  sorting::call_cub("cub::DeviceRadixSort", space, [&](void* storage, std::size_t& bytes) {
    constexpr int bits = 8 * sizeof(Key);
    if constexpr (R::has_values)
      return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, values, count, 0, bits, space.cuda_stream());
    else
      return cub::DeviceRadixSort::SortKeys(storage, bytes, keys, count, 0, bits, space.cuda_stream());
  });

  sorting::copy_back(space, rows.keys.data, keys.Current(), count);
  if constexpr (R::has_values) sorting::copy_back(space, rows.values.data, values.Current(), count);
}

}  // namespace heddle::detail::sorting
#endif
