// Policies at their limits, and what programs may assume of them and of spaces.
#include <gtest/gtest.h>

#include <concepts>
#include <type_traits>

#include <heddle/core.hpp>

#include "support/views.hpp"

namespace heddle::test {
namespace policies_test {
namespace {

template <class Space>
using MemberOf = typename TeamPolicy<Space>::member_type;

struct SumIndices {
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += i; }
  HEDDLE_FUNCTION void operator()(int i, int& sum, bool /*final*/) const { sum += i; }
};

struct BareSpace {
  using execution_space = BareSpace;
  using size_type = unsigned;
};
struct SpaceWrapper {
  operator DefaultExecutionSpace() const { return {}; }
};
static_assert(std::is_same_v<decltype(TeamPolicy(BareSpace(), 1, 1)), TeamPolicy<BareSpace>>);
static_assert(std::is_same_v<decltype(MDRangePolicy(BareSpace(), {0, 0}, {1, 1})), MDRangePolicy<BareSpace, Rank<2>>>);

using Deduction = OnDefaultSpace;

TEST_F(Deduction, ABoxTakesWhatConvertsToTheDefaultSpace) {
  int sum = 0;
  parallel_reduce(MDRangePolicy(SpaceWrapper(), {1}, {5}), SumIndices(), sum);
  EXPECT_EQ(sum, 10);
}

HEDDLE_SPACE_SUITE(Policies);

HEDDLE_TEST(Policies, SpacesMoveWithoutThrowingAndNameBothIntegerTypes) {
  static_assert(std::is_nothrow_move_constructible_v<TypeParam> && std::is_nothrow_move_assignable_v<TypeParam>);
  static_assert(std::is_same_v<std::make_signed_t<typename TypeParam::size_type>, typename TypeParam::index_type>);
  static_assert(std::is_unsigned_v<typename TypeParam::size_type>);
  TypeParam first = new_instance<TypeParam>();
  const TypeParam copy = first, moved = std::move(first);
  EXPECT_TRUE(moved == copy && moved != TypeParam());
}

HEDDLE_TEST(Policies, OnlyABlankRangeHasNoChunkSize) {
  static_assert(std::semiregular<RangePolicy<TypeParam>> && std::semiregular<TeamPolicy<TypeParam>> &&
                std::semiregular<MDRangePolicy<TypeParam, Rank<2>>>);
  EXPECT_EQ(RangePolicy<TypeParam>().chunk_size(), 0);
  EXPECT_EQ(RangePolicy<TypeParam>().set_chunk_size(3).chunk_size(), 3);
  EXPECT_EQ(RangePolicy<TypeParam>(0, 0).chunk_size(), 1);
}

HEDDLE_TEST(Policies, ABoxOfRankOneRunsWithAndWithoutTiles) {
  using Line = MDRangePolicy<TypeParam, Rank<1>>;
  static_assert(std::is_same_v<decltype(MDRangePolicy({0}, {4})), MDRangePolicy<Rank<1>>>);
  for (const Line& line : {Line({2}, {101}), Line({2}, {101}, {7}), Line(TypeParam(), 2, 101), Line(2, 101, 7)}) {
    int sum = 0;
    parallel_reduce(line, SumIndices(), sum);
    EXPECT_EQ(sum, 5049);
  }
}

HEDDLE_TEST(Policies, BoundsBelowAWarpStillReduceAndScan) {
  int sum = 0, total = 0;
  parallel_reduce(RangePolicy<TypeParam, LaunchBounds<5>>(0, 1000), SumIndices(), sum);
  parallel_scan(RangePolicy<TypeParam, LaunchBounds<5>>(0, 1000), SumIndices(), total);
  EXPECT_EQ(sum, 499500);
  EXPECT_EQ(total, 499500);
}

/// Serves a space and a team alike.
template <class Handle, class V>
HEDDLE_FUNCTION void add_places(const Handle& handle, const V& view) {
  parallel_for(
      RangePolicy(handle, 1, view.extent(0)), HEDDLE_LAMBDA(int i) { view(i) += i; });
}

template <class Space>
struct AddPlacesToRows {
  View<int**, Space> rows;
  HEDDLE_FUNCTION void operator()(const MemberOf<Space>& team, int& wrong) const {
    add_places(team, subview(rows, team.league_rank(), ALL));
    const RangePolicy<IndexType<int>, MemberOf<Space>> range(team, 3, 6);
    int sum = 0;
    parallel_reduce(range, SumIndices(), sum);
    wrong += sum != 12 || range.begin() != 3 || range.end() != 6 || &range.space() != &team ? 1 : 0;
    parallel_reduce(RangePolicy(team, -3, 2), SumIndices(), sum);
    wrong += sum != -5 ? 1 : 0;
  }
};

HEDDLE_TEST(Policies, ARangeIsMadeFromASpaceOrFromATeam) {
  const View<int*, TypeParam> line("line", 4);
  add_places(TypeParam(), line);
  EXPECT_EQ(elements_of(line), (Ints{0, 1, 2, 3}));

  const View<int**, TypeParam> rows("rows", 2, 5);
  int wrong = -1;
  parallel_reduce(TeamPolicy<TypeParam>(2, 3, 2), AddPlacesToRows<TypeParam>{rows}, wrong);
  EXPECT_EQ(elements_of(rows), (Ints{0, 1, 2, 3, 4, 0, 1, 2, 3, 4}));
  EXPECT_EQ(wrong, 0);
}

/// As in automatic differentiation, a sum of two is an expression of another type.
struct Dual {
  struct Expression {
    double value, slope;
  };
  Dual() = default;
  HEDDLE_FUNCTION Dual(const Expression& sum) : value(sum.value), slope(sum.slope) {}
  HEDDLE_FUNCTION Expression operator+(const Dual& other) const { return {value + other.value, slope + other.slope}; }
  HEDDLE_FUNCTION Dual& operator+=(const Dual& other) { return *this = *this + other; }
  double value = 0, slope = 0;
};

template <class Space>
struct ScanDuals {
  HEDDLE_FUNCTION void operator()(int i, Dual& sum, bool /*final*/) const { sum += Dual({1.0 * i, 1}); }
  HEDDLE_FUNCTION void operator()(const MemberOf<Space>& team, int& wrong) const {
    Dual by_threads, by_lanes;
    parallel_scan(TeamThreadRange(team, 10), *this, by_threads);
    parallel_scan(ThreadVectorRange(team, 10), *this, by_lanes);
    wrong += by_threads.value != 45 || by_lanes.value != 45 || by_lanes.slope != 10 ? 1 : 0;
  }
};

HEDDLE_TEST(Policies, AScanKeepsItsAccumulatorsTypeWhateverASumGives) {
  Dual total;
  parallel_scan(RangePolicy<TypeParam>(0, 100), ScanDuals<TypeParam>(), total);
  EXPECT_TRUE(total.value == 4950 && total.slope == 100);
  int wrong = -1;
  parallel_reduce(TeamPolicy<TypeParam>(2, 3, 4), ScanDuals<TypeParam>(), wrong);
  EXPECT_EQ(wrong, 0);
}

template <class Space>
struct TouchScratch {
  int level, bytes;
  HEDDLE_FUNCTION void operator()(const MemberOf<Space>& team, int& sum) const {
    char* const start = static_cast<char*>(team.team_scratch(level).get_shmem(bytes));
    start[0] = 1, start[bytes - 1] = 2;
    sum += start[0] + start[bytes - 1];
  }
};

HEDDLE_TEST(Policies, ATeamGetsAllTheScratchThatIsReported) {
  using Teams = TeamPolicy<TypeParam>;
  EXPECT_EQ(Teams::scratch_size_max(1), 80 << 20);
  EXPECT_GT(Teams::scratch_size_max(0), is_gpu<TypeParam> ? 48 << 10 : 0);
  for (const int level : {0, 1}) {
    const int bytes = Teams::scratch_size_max(level);
    int sum = 0;
    parallel_reduce(Teams(1, 1).set_scratch_size(level, PerTeam(bytes)), TouchScratch<TypeParam>{level, bytes}, sum);
    EXPECT_EQ(sum, 3);
  }
}

}  // namespace
}  // namespace policies_test
}  // namespace heddle::test
