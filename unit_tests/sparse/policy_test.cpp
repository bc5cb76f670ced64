// The policy over a grid's active cells.
#include <gtest/gtest.h>

#include <cstdint>
#include <utility>

#include "sparse/grids.hpp"
#include "support/errors.hpp"

namespace policy_test {
namespace {

using namespace heddle;
using namespace heddle::test;

HEDDLE_SPACE_SUITE(SparsePolicy);
HEDDLE_SPACE_SUITE(SparsePolicyDeathTest);

/// Two whole blocks side by side, and one that the grid's end cuts down to 4 x 8 x 3 cells. All hold 1.
template <class Space>
Cube<Space> three_blocks() {
  Cube<Space> grid("rho", {20, 16, 19}, 5, 1);
  write(grid, {{0, 0, 0, 1}, {0, 0, 8, 1}, {16, 8, 16, 1}});
  return grid;
}
constexpr int three_blocks_cells = 2 * 512 + 4 * 8 * 3;

HEDDLE_TEST(SparsePolicy, NoActiveBlockGivesTheIdentity) {
  const Cube<TypeParam> grid("rho", {20, 20, 20}, 5, 1);
  EXPECT_EQ(sum_of(grid), 0);
}

HEDDLE_TEST(SparsePolicy, FeedsSeveralResultsAndReducers) {
  const auto grid = three_blocks<TypeParam>();
  int count = 0;
  std::int64_t furthest = 0;
  parallel_reduce(
      active_cells(grid),
      HEDDLE_LAMBDA(CubeCell cell, int& n, std::int64_t& most) {
        const auto [i, j, k] = cell.index;
        n += 1;
        most = max(most, 10000 * i + 100 * j + k);
      },
      count, Max<std::int64_t>(furthest));
  EXPECT_EQ(count, three_blocks_cells);
  EXPECT_EQ(furthest, 191518);
}

struct Tag {};
struct AddLastIndex {
  HEDDLE_FUNCTION void operator()(Tag, short /*i*/, short /*j*/, short k, int& sum) const { sum += k; }
};

HEDDLE_TEST(SparsePolicy, TakesEveryTraitAndGivesPlainIndicesWithARank) {
  auto cells = active_cells<Tag, Schedule<Dynamic>, Rank<3>, TypeParam, IndexType<short>, LaunchBounds<128>>(
      TypeParam(), three_blocks<TypeParam>());
  static_assert(std::is_same_v<typename decltype(cells)::member_type, short>);
  int sum = 0;
  parallel_reduce(cells.set_chunk_size(2), AddLastIndex(), sum);  // The policy alone keeps the grid alive.
  EXPECT_EQ(sum, 64 * (15 * 16 / 2) + 32 * (16 + 17 + 18));
}

HEDDLE_TEST(SparsePolicy, AnIndexThatWouldNotFitIsAnError) {
  const SparseGrid<int, 1, TypeParam> line("line", {std::int64_t{1} << 40}, 1);
  const auto takes_an_int = HEDDLE_LAMBDA(int){};
  EXPECT_TRUE(fails_with([&] { parallel_for("walk", active_cells<Rank<1>, int>(line), takes_an_int); },
                         {"\"walk\"", "1099511627776"}));
  EXPECT_TRUE(fails_with([&] { parallel_for("walk", active_cells<Rank<1>, std::int64_t>(line), takes_an_int); },
                         {"\"walk\"", "int"}));
}

template <class Space>
struct AddLaplacian {
  template <class Where>
  HEDDLE_FUNCTION void operator()(const Where& c, float& sum) const {
    sum += 6 * u[c] - u(c, -1, 0, 0) - u(c, 1, 0, 0) - u(c, 0, -1, 0) - u(c, 0, 1, 0) - u(c, 0, 0, -1) - u(c, 0, 0, 1);
  }
  Cube<Space> u;
};

HEDDLE_TEST(SparsePolicy, AStencilReadsAcrossBlocksAndTheBackgroundBeyondThem) {
  const Cube<TypeParam> u("u", three_blocks<TypeParam>());
  parallel_for(
      active_cells(u), HEDDLE_LAMBDA(CubeCell c) { u[c] = 1; });
  float faces = 0;
  parallel_reduce(active_cells(u), AddLaplacian<TypeParam>{u}, faces);
  EXPECT_EQ(faces, 2 * (8 * 8 + 2 * 8 * 16) + 2 * (4 * 8 + 4 * 3 + 8 * 3));
}

HEDDLE_TEST(SparsePolicy, BlocksActivatedDuringALaunchWaitForTheNextPolicy) {
  const Cube<TypeParam> grid("front", {8, 8, 80}, 10, 1);
  write(grid, {{0, 0, 0, 1}});
  for (int blocks = 1; blocks < 4; ++blocks) {
    int visited = 0;
    parallel_reduce(
        active_cells(grid),
        HEDDLE_LAMBDA(CubeCell c, int& count) {
          count += grid.activate(c.index[0], c.index[1], c.index[2] + 1) ? 1 : 0;
        },
        visited);
    EXPECT_EQ(visited, 512 * blocks);
  }
}

HEDDLE_TEST(SparsePolicyDeathTest, LaunchingAfterTheBlocksChangedIsAnError) {
  const auto grid = three_blocks<TypeParam>();
  const auto cells = active_cells(grid);
  const auto launch = [&] {
    float sum = 0;
    parallel_reduce(cells, AddValues<TypeParam>{grid}, sum);
    return sum;
  };
  write(grid, {{1, 1, 1, 2}});
  EXPECT_EQ(launch(), three_blocks_cells + 1);
  write(grid, {{8, 8, 8, 1}});
  if constexpr (is_gpu<TypeParam>) {
    const auto launch_or_end = [&]() noexcept { launch(); };  // On a real GPU the abort comes back as an exception.
    EXPECT_DEATH(launch_or_end(), "have changed since this policy was made");
  } else {
    EXPECT_TRUE(fails_with(launch, {"\"rho\"", "changed", "active_cells"}));
  }
}

/// Activates the same blocks in an order that the seed chooses, and fills them with terms of many sizes.
template <class Space>
Cube<Space> shuffled_blocks(std::uint64_t seed) {
  std::vector<Entry> entries;
  for (int b = 0; b < 125; b += 2) entries.push_back({b / 25 * 8, b / 5 % 5 * 8, b % 5 * 8});
  SeededRandom draw(seed);
  for (std::size_t e = entries.size() - 1; e > 0; --e) std::swap(entries[e], entries[draw(0, e)]);
  Cube<Space> grid("terms", {37, 40, 39}, 100);
  write(grid, entries);
  parallel_for(
      active_cells(grid), HEDDLE_LAMBDA(CubeCell c) {
        grid[c] = (c.index[2] % 3 == 0 ? -2.0F : 1.0F) / static_cast<float>(1 + c.index[0] + 3 * c.index[1]);
      });
  return grid;
}

HEDDLE_TEST(SparsePolicy, TheBitsDoNotDependOnTheOrderOfActivation) {
  const float first = sum_of(shuffled_blocks<TypeParam>(0));
  for (std::uint64_t seed = 1; seed < 5; ++seed) {
    const auto grid = shuffled_blocks<TypeParam>(seed);
    if (seed == 4) grid.reserve(70);
    EXPECT_EQ(bit_cast<std::uint32_t>(sum_of(grid)), bit_cast<std::uint32_t>(first));
  }
}

#if defined(HEDDLE_ENABLE_SERIAL) && defined(HEDDLE_ENABLE_OPENMP)
TEST(SparsePolicyOnHost, TheBitsDoNotDependOnTheThreadsOrTheSchedule) {
  const auto grid = shuffled_blocks<OpenMP>(1);
  const auto expect_same = [&](const auto& term) {
    float alone = 0, fixed = 1, dynamic = 2;
    parallel_reduce(active_cells<Serial>(grid), term, alone);
    parallel_reduce(active_cells(grid), term, fixed);
    parallel_reduce(active_cells<Schedule<Dynamic>>(grid).set_chunk_size(3), term, dynamic);
    EXPECT_EQ((Floats{fixed, dynamic}), (Floats{alone, alone}));
  };
  expect_same(AddValues<OpenMP>{grid});
  expect_same(AddLaplacian<OpenMP>{grid});
}
#endif

HEDDLE_TEST(SparsePolicy, JoinsIntoATotalThatIsAlreadyThere) {
  const auto grid = three_blocks<TypeParam>();
  const View<float, TypeParam> total("total");
  deep_copy(total, 5);
  parallel_reduce(active_cells(grid), AddValues<TypeParam>{grid}, join_into(total));
  EXPECT_EQ(on_host(total)(), three_blocks_cells + 5);
}

#ifdef HEDDLE_ENABLE_CHECK
struct AddAtomically {
  HEDDLE_FUNCTION void operator()(const CubeCell& cell) const { atomic_add(&total(), grid[cell]); }
  Cube<Check> grid;
  View<float, Check> total;
};

TEST(SparsePolicyOnCheck, AtomicsGrowWithTheBlocksAndNotTheElements) {
  for (const std::uint64_t blocks : {4, 16, 64}) {
    const Cube<Check> grid("ones", {8, 8, 8 * blocks}, blocks, 1);
    parallel_for(
        blocks, HEDDLE_LAMBDA(int b) { grid.activate(0, 0, 8 * b); });
    const auto cells = active_cells(grid);
    const View<float, Check> total("total");

    const auto before = Check::impl_counts();
    parallel_reduce(cells, AddValues<Check>{grid}, join_into(total));
    EXPECT_EQ(Check::impl_counts().fences, before.fences);
    fence();
    const auto scratch = Check::impl_counts();
    parallel_for(cells, AddAtomically{grid, total});
    EXPECT_EQ(on_host(total)(), 2 * 512 * blocks);

    EXPECT_LE(scratch.atomics - before.atomics, 2 * (scratch.blocks - before.blocks));
    EXPECT_LE(scratch.atomics - before.atomics, 8 * blocks);
    EXPECT_GE(Check::impl_counts().atomics - scratch.atomics, 512 * blocks);
  }
}
#endif

}  // namespace
}  // namespace policy_test
