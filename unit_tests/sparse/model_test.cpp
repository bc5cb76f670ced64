// Seeded random sequences of operations on two fields that share their blocks, against dense arrays on the host.
#include <gtest/gtest.h>

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include <heddle/containers/sparse_grid.hpp>

#include "support/views.hpp"

namespace model_test {
namespace {

using namespace heddle;
using namespace heddle::test;

constexpr int background = -1;
constexpr short other_background = 7;

enum Order : int { nothing, add_one, drop };

/// Every kernel that the sequences need. Cells are numbered with the last index running fastest.
template <class Space, int Rank, int Edge>
struct Kernels {
  using Grid = SparseGrid<int, Rank, Space, Edge>;
  using Point = Array<std::int64_t, Rank>;
  using Ranks = std::make_index_sequence<Rank>;
  struct Change {};
  struct Read {};
  struct Visit {};
  struct Look {};

  HEDDLE_FUNCTION Point point_of(std::int64_t number) const {
    Point point{};
    for (int r = Rank - 1; r >= 0; number /= grid.extent(r--)) point[r] = number % grid.extent(r);
    return point;
  }
  /// -1 outside the grid.
  HEDDLE_FUNCTION int number_of(const Point& point) const {
    std::int64_t number = 0;
    for (int r = 0; r < Rank; ++r) {
      if (point[r] < 0 || point[r] >= grid.extent(r)) return -1;
      number = number * grid.extent(r) + point[r];
    }
    return static_cast<int>(number);
  }

  template <std::size_t... R>
  HEDDLE_FUNCTION bool change(int order, const Point& p, std::index_sequence<R...> /*ranks*/) const {
    if (order == drop) return grid.deactivate(p[R]...);
    const auto cell = grid.activate(p[R]...);
    if (cell) grid[cell] += 1, other[cell] += 2;
    return static_cast<bool>(cell);
  }
  template <std::size_t... R>
  HEDDLE_FUNCTION int read(const Point& p, std::index_sequence<R...> /*ranks*/) const {
    return 10000 * grid(p[R]...) + 2 * other(p[R]...) + grid.is_active(p[R]...);
  }
  template <std::size_t... R>
  HEDDLE_FUNCTION int look(const typename Grid::stencil_type& cell, std::index_sequence<R...> /*ranks*/) const {
    return grid(cell, offset[R]...);
  }

  HEDDLE_FUNCTION void operator()(Change, int n) const {
    io(n) = io(n) != nothing && change(io(n), point_of(n), Ranks());
  }
  HEDDLE_FUNCTION void operator()(Read, int n) const { io(n) = read(point_of(n), Ranks()); }
  HEDDLE_FUNCTION void operator()(Visit, const typename Grid::cell_type& cell) const {
    io(number_of(cell.index)) += grid[cell] + 2;
  }
  HEDDLE_FUNCTION void operator()(Look, const typename Grid::stencil_type& cell) const {
    io(number_of(cell.index)) += look(cell, Ranks()) + 2;
  }

  Grid grid;
  SparseGrid<short, Rank, Space, Edge> other;
  View<int*, Space> io;
  Point offset;
};

template <class Space, int Rank, int Edge>
class Sequence {
  using K = Kernels<Space, Rank, Edge>;

 public:
  Sequence(const typename K::Grid& grid, std::uint64_t seed) : dice_(seed), capacity_(grid.capacity()) {
    for (int r = 0; r < Rank; ++r) cells_ *= static_cast<int>(grid.extent(r));
    k_ = {grid, {"other", grid, other_background}, View<int*, Space>("io", cells_), {}};
    values_.assign(cells_, background);
    others_.assign(cells_, other_background);
  }

  void run(int steps) {
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      SCOPED_TRACE(step);
      const std::size_t roll = dice_(0, 15);
      if (roll == 0) {
        k_.other.clear();
        while (!active_.empty()) forget(*active_.begin());
        failed_ = false;
      } else if (roll <= 2) {
        k_.grid.reserve(active_.size() + dice_(0, 8));
        capacity_ = k_.other.capacity();
        failed_ = false;
      } else if (roll == 3) {
        k_.other = {"newer", k_.other, other_background};
        others_.assign(cells_, other_background);
      } else {
        change(roll % 3 != 0, roll % 3 != 1);
      }
      if (dice_(0, 2) != 0) compare();  // Sometimes several changes pass with no call from the host.
    }
  }

 private:
  template <class Policy>
  Ints launch(const Policy& policy, Ints io) {
    deep_copy(k_.io, View<int*, HostSpace>(io.data(), io.size()));
    parallel_for(policy, k_);
    return elements_of(k_.io);
  }

  /// A block goes by the number of its first cell.
  int block_of(int cell) const {
    auto point = k_.point_of(cell);
    for (auto& index : point) index -= index % Edge;
    return k_.number_of(point);
  }

  void forget(int block) {
    active_.erase(block);
    for (int n = 0; n < cells_; ++n) {
      if (block_of(n) == block) values_[n] = background, others_[n] = other_background;
    }
  }

  /// One kernel, in which several threads go for each of some blocks. No block is both added to and dropped.
  void change(bool adds, bool drops) {
    Ints orders(cells_, nothing), of_block(cells_, nothing);
    for (std::size_t count = dice_(1, 8); count > 0; --count) {
      of_block[block_of(static_cast<int>(dice_(0, cells_ - 1)))] =
          adds && (!drops || dice_(0, 1) == 0) ? add_one : drop;
    }
    for (int n = 0; n < cells_; ++n) orders[n] = dice_(0, 2) == 0 ? of_block[block_of(n)] : int{nothing};
    const Ints done = launch(RangePolicy<Space, typename K::Change>(0, cells_), orders);

    std::set<int> added, refused, asked_to_drop;
    std::multiset<int> dropped;
    for (int n = 0; n < cells_; ++n) {
      if (orders[n] == add_one) (done[n] != 0 ? added : refused).insert(block_of(n));
      if (orders[n] == add_one && done[n] != 0) values_[n] += 1, others_[n] += 2;
      if (orders[n] == drop && active_.contains(block_of(n))) asked_to_drop.insert(block_of(n));
      if (orders[n] == drop && done[n] != 0) dropped.insert(block_of(n));
    }
    EXPECT_EQ(Ints(dropped.begin(), dropped.end()), Ints(asked_to_drop.begin(), asked_to_drop.end()));
    for (const int block : refused) EXPECT_FALSE(active_.contains(block));
    active_.insert(added.begin(), added.end());
    EXPECT_TRUE(refused.empty() || active_.size() >= capacity_) << "refused with room to spare";
    for (const int block : dropped) forget(block);
    EXPECT_LE(active_.size(), capacity_);
    failed_ = failed_ || !refused.empty();
  }

  void compare() {
    for (auto& by : k_.offset) by = static_cast<int>(dice_(0, 2 * Edge)) - Edge;
    Ints read(cells_), visited(cells_), seen(cells_);
    for (int n = 0; n < cells_; ++n) {
      const bool active = active_.contains(block_of(n));
      auto point = k_.point_of(n);
      for (int r = 0; r < Rank; ++r) point[r] += k_.offset[r];
      const int neighbour = k_.number_of(point);
      read[n] = 10000 * values_[n] + 2 * others_[n] + active;
      visited[n] = active ? values_[n] + 2 : 0;
      seen[n] = active ? (neighbour < 0 ? background : values_[neighbour]) + 2 : 0;
    }
    const Ints zeros(cells_);
    EXPECT_EQ(launch(RangePolicy<Space, typename K::Read>(0, cells_), zeros), read);
    EXPECT_EQ(launch(active_cells<typename K::Visit>(k_.other), zeros), visited);
    EXPECT_EQ(launch(active_cells<typename K::Look>(k_.grid), zeros), seen);
    EXPECT_EQ(k_.grid.active_blocks(), active_.size());
    EXPECT_EQ(k_.grid.failed_activation(), failed_);
  }

  SeededRandom dice_;
  K k_;
  int cells_ = 1;
  std::size_t capacity_;
  std::set<int> active_;
  Ints values_, others_;
  bool failed_ = false;
};

template <class Space, int Rank, int Edge>
void run_sequences(const SparseGrid<int, Rank, Space, Edge>& grid) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE(seed);
    grid.clear();
    Sequence<Space, Rank, Edge>(grid, seed).run(40);
  }
}

HEDDLE_SPACE_SUITE(SparseModel);

// No extent is a multiple of the block's edge.
HEDDLE_TEST(SparseModel, MatchesDenseArraysAtRank1) {
  run_sequences(SparseGrid<int, 1, TypeParam, 16>("line", {301}, 7, background));
}
HEDDLE_TEST(SparseModel, MatchesDenseArraysAtRank2) {
  run_sequences(SparseGrid<int, 2, TypeParam, 4>("plane", {14, 23}, 9, background));
}
HEDDLE_TEST(SparseModel, MatchesDenseArraysAtRank3) {
  run_sequences(SparseGrid<int, 3, TypeParam, 2>("cube", {5, 7, 9}, 20, background));
}

}  // namespace
}  // namespace model_test
