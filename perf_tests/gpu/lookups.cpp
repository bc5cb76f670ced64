// Reads at scattered places, beside kernels that take the same tables as constant and use no atomics.
#include <cstdint>
#include <utility>

#include <heddle/containers/sparse_grid.hpp>
#include <heddle/containers/unordered_map.hpp>

#include "comparison.hpp"
#include "plain.hpp"

namespace heddle::perf {
namespace {

constexpr int lookup_threads = 256;

__global__ void plain_gather(double* __restrict__ out, const double* __restrict__ table, const int* __restrict__ places,
                             int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = table[places[i]];
}

template <class T>
using ReadOnly = View<const T*, MemoryTraits<RandomAccess>>;

void gather(Comparison& compare, int n) {
  const ReadOnly<double> table = scattered<double>(n, 1000);
  const ReadOnly<int> places = scattered<int>(n, n);
  const View<double*> own("own", n), other("other", n);
  const auto read = HEDDLE_LAMBDA(int i) { own(i) = table(places(i)); };
  compare(
      {"RandomAccess gather", "a plain kernel", n, "0.98", 1.2, 1.2, true}, [&] { parallel_for("gather", n, read); },
      [&] {
        plain_gather<<<n / lookup_threads, lookup_threads, 0, compare.stream>>>(other.data(), table.data(),
                                                                                places.data(), n);
        plain::check(cudaGetLastError());
      });
  require_right(differences(own, other) == 0, "the gather");
}

/// A link is an index plus 1.
struct PlainEntry {
  unsigned head, next;
  int key;
};

HEDDLE_FORCEINLINE_FUNCTION unsigned plain_home(int key, unsigned capacity) {
  return static_cast<unsigned>(std::uint64_t{pod_hash<int>()(key) * 0x9e3779b9U} * capacity >> 32);
}

__global__ void plain_find(int* out, const PlainEntry* entries, const int* values, unsigned capacity, const int* keys,
                           int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int key = keys[i];
  unsigned link = entries[plain_home(key, capacity)].head;
  while (link != 0 && entries[link - 1].key != key) link = entries[link - 1].next;
  out[i] = link != 0 ? values[link - 1] : -1;
}

/// The map holds the even numbers, so half of the searches fail.
void find_in_map(Comparison& compare, int n) {
  const UnorderedMap<int, int> map(n);
  parallel_for(
      n, HEDDLE_LAMBDA(int i) { map.insert(2 * i, i + 1); });

  const unsigned capacity = map.capacity();
  const View<PlainEntry*> entries("entries", capacity);
  const View<int*> values("values", capacity);
  const auto built = create_mirror_view(entries);
  const auto stored = create_mirror_view(values);
  for (int i = 0; i < n; ++i) {
    unsigned &head = built(plain_home(2 * i, capacity)).head, slot = plain_home(2 * i, capacity);
    while (stored(slot) != 0) slot = (slot + 1) % capacity;
    built(slot).next = std::exchange(head, slot + 1);
    built(slot).key = 2 * i;
    stored(slot) = i + 1;
  }
  deep_copy(entries, built);
  deep_copy(values, stored);

  const View<int*> keys = scattered<int>(n, 2 * n), own("own", n), other("other", n);
  const auto find = HEDDLE_LAMBDA(int i) {
    const unsigned slot = map.find(keys(i));
    own(i) = slot != UnorderedMapInvalidIndex ? map.value_at(slot) : -1;
  };
  compare(
      {"UnorderedMap::find", "a plain table", n, "0.8"}, [&] { parallel_for("find", n, find); },
      [&] {
        plain_find<<<n / lookup_threads, lookup_threads, 0, compare.stream>>>(other.data(), entries.data(),
                                                                              values.data(), capacity, keys.data(), n);
        plain::check(cudaGetLastError());
      });
  require_right(differences(own, other) == 0, "find");
}

using detail::sparse::Table;

/// A cube of blocks of 8^3 cells. It reads the very arrays of a SparseGrid.
struct PlainGrid {
  __device__ float operator()(std::uint64_t i, std::uint64_t j, std::uint64_t k) const {
    unsigned slot = 0;
    if (i < extent && j < extent && k < extent) {
      const std::uint64_t blocks = (extent + 7) / 8, key = (i / 8 * blocks + j / 8) * blocks + k / 8;
      slot = static_cast<unsigned>(buckets[Table::hash(key, bits)]);
      while (slot != 0 && nodes[slot].key != key) slot = nodes[slot].next;
    }
    return values[std::size_t{slot} * 512 + (i % 8 * 8 + j % 8) * 8 + k % 8];
  }
  const Table::Bucket* buckets;
  const Table::Node* nodes;
  const float* values;
  std::uint64_t extent;
  int bits;
};

template <class Cells>
HEDDLE_FORCEINLINE_FUNCTION float neighbours(const Cells& u, int i, int j, int k) {
  return u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) -
         6 * u(i, j, k);
}

__global__ void plain_sparse_stencil(float* out, PlainGrid u, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y, k = blockIdx.z;
  if (i < n && j < n) out[i + n * (j + n * k)] = neighbours(u, i + 8, j + 8, k + 8);
}

void read_sparse(Comparison& compare, int n) {
  const SparseGrid<float, 3> u("u", {n + 16, n + 16, n + 16}, n * n * n / 512);
  const MDRangePolicy<Rank<3>> box({0, 0, 0}, {n, n, n});
  parallel_for(
      box,
      HEDDLE_LAMBDA(int i, int j, int k) { u[u.activate(i + 8, j + 8, k + 8)] = static_cast<float>(i * j % 7 + k); });
  fence();
  Table table;
  detail::sparse::Field field;
  plain::check(cudaMemcpy(&table, u.impl_store().table, sizeof(table), cudaMemcpyDefault));
  plain::check(cudaMemcpy(&field, u.impl_store().field, sizeof(field), cudaMemcpyDefault));
  const PlainGrid same{table.buckets, table.nodes, reinterpret_cast<float*>(field.data), n + 16U, table.bucket_bits};

  const View<float*> own("own", n * n * n), other("other", n * n * n);
  const auto stencil = HEDDLE_LAMBDA(int i, int j, int k) {
    own(i + n * (j + n * k)) = neighbours(u, i + 8, j + 8, k + 8);
  };
  // `reserve` may move the arrays while handles exist, so each of Heddle's lookups first loads four words to find them.
  compare(
      {"Sparse stencil, by indices", "a plain table", n * n * n, "0.8", 1.4, 2.5},
      [&] { parallel_for("stencil", box, stencil); },
      [&] {
        plain_sparse_stencil<<<dim3(n / 8, n / 8, n), dim3(8, 8), 0, compare.stream>>>(other.data(), same, n);
        plain::check(cudaGetLastError());
      });
  require_right(differences(own, other) == 0, "the sparse stencil");
}

}  // namespace

void compare_lookups(Comparison& compare) {
  gather(compare, compare.size(1 << 9, 1 << 14, 1 << 26));
  find_in_map(compare, compare.size(1 << 9, 1 << 14, 1 << 24));
  read_sparse(compare, compare.size(8, 40, 256));
}

}  // namespace heddle::perf
