// The containers that kernels change without locks, or with locks of their own.
#include <heddle/algorithms/random.hpp>
#include <heddle/containers/memory_pool.hpp>
#include <heddle/containers/sparse_grid/table.hpp>
#include <heddle/containers/unordered_map.hpp>
#include <heddle/containers/work_graph_policy.hpp>
#include <heddle/core.hpp>

#include "model.hpp"

namespace models {
namespace {

using heddle::parallel_for, heddle::Serial, heddle::View;

struct OneChain {
  std::uint32_t operator()(int /*key*/) const { return 0; }
};

void map_insert() {
  const heddle::UnorderedMap<int, int, Serial, OneChain> map(4);
  parallel_for(Serial::concurrency(), [=](int thread) {
    const auto found = map.find(1);
    require(!map.valid_at(found) || map.value_at(found) == 10, "a key was found before its value");
    for (const int key : {thread, 7}) {
      const auto result = map.insert(key, 10 * key);
      require(!result.failed() && map.value_at(result.index()) == 10 * key, "an insert did not give the key's value");
    }
  });
  require(static_cast<int>(map.size()) == Serial::concurrency() + 1, "a key was lost or kept twice");
}

/// One superblock, whose memory passes between the threads and between two sizes.
void pool_reuse() {
  const heddle::MemoryPool<Serial> pool(heddle::HostSpace(), 128, 64, 128, 128);
  parallel_for(Serial::concurrency(), [=](int thread) {
    for (const int bytes : {64, thread == 0 ? 128 : 64}) {
      auto* const block = static_cast<int*>(pool.allocate(bytes));
      if (block == nullptr) continue;
      block[0] = block[bytes / sizeof(int) - 1] = thread;
      pool.deallocate(block, bytes);
    }
  });
}

/// The whole superblock is taken after its last small block, whose bit is in another word.
void pool_resize() {
  constexpr int small = 64, whole = 64 * small, place = 32;
  const heddle::MemoryPool<Serial> pool(heddle::HostSpace(), whole, small, whole, whole);
  char* blocks[place + 1];
  for (char*& block : blocks) block = static_cast<char*>(pool.allocate(small));
  for (int k = 0; k < place; ++k) pool.deallocate(blocks[k], small);
  parallel_for(2, [&](int thread) {
    if (thread == 0) {
      blocks[place][0] = 1;
      pool.deallocate(blocks[place], small);
    } else if (auto* const block = static_cast<char*>(pool.allocate(whole))) {
      block[place * small] = 2;
    }
  });
}

/// Thread 0 gives back one of two superblocks before it takes `Bytes` of the other, so thread 1 always has room.
template <int Bytes>
void pool_has_room() {
  constexpr int whole = 128;
  const heddle::MemoryPool<Serial> pool(heddle::HostSpace(), 2 * whole, 64, whole, whole);
  void* const first = pool.allocate(whole);
  // The searches for both sizes now start at the second superblock.
  for (const int bytes : {Bytes, whole}) pool.deallocate(pool.allocate(bytes), bytes);
  parallel_for(2, [=](int thread) {
    if (thread == 0) pool.deallocate(first, whole);
    require(pool.allocate(thread == 0 ? Bytes : whole) != nullptr, "a pool with room gave null");
  });
}

/// The head of a chain is freed, and its slot goes to the other chain, while a lookup may be passing through it. The
/// table is made here, so that it has just those two chains.
void sparse_reuse() {
  namespace sparse = heddle::detail::sparse;
  std::uint64_t values[4] = {};
  sparse::Table::Bucket buckets[2] = {};
  sparse::Table::Node nodes[4] = {};
  sparse::Slot recycled[3] = {};
  const sparse::Field field{reinterpret_cast<char*>(values), sizeof values[0], nullptr};
  sparse::Table table{&field, buckets, nodes, recycled, 3, 1, 0, 0, 0, 0, 0};
  const auto key_in = [](std::size_t chain, sparse::Key key) {
    while (sparse::Table::hash(key, 1) != chain) ++key;
    return key;
  };
  const sparse::Key stays = key_in(0, 0), leaves = key_in(0, stays + 1), comes = key_in(1, 0);
  for (const sparse::Key key : {stays, leaves}) values[table.insert(key)] = 1;
  parallel_for(3, [&](int thread) {
    if (thread == 0) {
      values[table.find(leaves)] = 2;
      table.erase(leaves);
      return;
    }
    if (thread == 2) {
      for (int round = 0; round < 4; ++round) require(table.find(stays) != 0, "a lookup missed a block that stayed");
    }
    const sparse::Slot found = table.find(comes), slot = found != 0 ? found : table.insert(comes);
    require(slot != 0 && values[slot] == 0, "a new block did not hold the background");
  });
}

void work_graph() {
  using Policy = heddle::WorkGraphPolicy<int>;
  // 0 comes before 1 and 2, and those before 3.
  constexpr int items = 4, starts[] = {0, 2, 3, 4, 4}, edges[] = {1, 2, 3, 3};
  Policy::graph_type graph;
  graph.row_map = decltype(graph.row_map)("starts", items + 1);
  graph.entries = decltype(graph.entries)("edges", 4);
  for (int k = 0; k <= items; ++k) graph.row_map(k) = starts[k];
  for (int k = 0; k < 4; ++k) graph.entries(k) = edges[k];
  const View<int*> paths("paths", items);
  parallel_for(Policy(graph), [=](int item) {
    paths(item) = item == 0 ? 1 : item < 3 ? paths(0) : paths(1) + paths(2);
  });
  require(paths(3) == 2, "an item ran before one that it waits for");
}

/// The state is passed in relaxed words, so a stale one is no race: it shows as a number that is drawn twice.
void random_stream() {
  const heddle::Random_XorShift64_Pool<Serial> pool(1, 1);
  const View<std::uint64_t[4]> drawn("drawn");
  pool.free_state(pool.get_state(0));
  parallel_for(2, [=](int thread) {
    for (int round = 0; round < 2; ++round) {
      auto generator = pool.get_state(0);
      drawn(2 * thread + round) = generator.urand64();
      pool.free_state(generator);
    }
  });
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < a; ++b) require(drawn(a) != drawn(b), "two threads got the same generator");
  }
}

}  // namespace

std::vector<Model> container_models() {
  return {
      {"map_insert", 3, {10000, -1}, map_insert},
      {"pool_reuse", 2, {5000, 2}, pool_reuse},
      {"pool_resize", 2, {500, 3}, pool_resize},
      {"pool_has_room", 2, {500, 3}, pool_has_room<128>},
      {"pool_has_room_while_resizing", 2, {500, 3}, pool_has_room<64>},
      {"sparse_reuse", 3, {20000, -1}, sparse_reuse},
      {"work_graph", 2, {500, 3}, work_graph},
      {"random_stream", 2, {2000, 3}, random_stream},
  };
}

}  // namespace models
