#include <heddle/algorithms/nested_sort.hpp>

#include <algorithm>
#include <functional>

#include "algorithms/vectors.hpp"

namespace heddle::test::nested_sort_test {
namespace {

struct Descending {
  HEDDLE_FUNCTION bool operator()(int a, int b) const { return a > b; }
};

/// Sorts each segment of `alone` upwards, and of `keys` downwards with `values`.
template <class Space>
struct SortSegments {
  using Member = typename TeamPolicy<Space>::member_type;
  View<int*, Space> starts, alone, keys, values;
  bool by_team;

  HEDDLE_FUNCTION auto segment(const View<int*, Space>& view, int s) const {
    return subview(view, make_pair(starts(s), starts(s + 1)));
  }

  HEDDLE_FUNCTION void operator()(const Member& team) const {
    const int count = starts.extent_int(0) - 1;
    if (by_team) {
      for (int s = team.league_rank(); s < count; s += team.league_size()) {
        Experimental::sort_team(team, segment(alone, s));
        Experimental::sort_by_key_team(team, segment(keys, s), segment(values, s), Descending());
      }
    } else if (team.league_rank() == 0) {
      parallel_for(TeamThreadRange(team, count), [&](int s) {
        Experimental::sort_thread(team, segment(alone, s));
        Experimental::sort_by_key_thread(team, segment(keys, s), segment(values, s), Descending());
      });
    }
  }
};

HEDDLE_SPACE_SUITE(NestedSort);

HEDDLE_TEST(NestedSort, AgreesWithTheStandardSortAtAnyLengthAndTeamSize) {
  SeededRandom draw(1);
  Ints starts{0};
  for (const int length : {0, 1, 2, 3, 7, 16, 17, 100, 259}) starts.push_back(starts.back() + length);
  const auto count = static_cast<std::size_t>(starts.back());
  const Ints given = random_ints(draw, count, 150);
  Ints up = given, down = given;
  for (std::size_t s = 0; s + 1 < starts.size(); ++s) {
    std::sort(up.begin() + starts[s], up.begin() + starts[s + 1]);
    std::sort(down.begin() + starts[s], down.begin() + starts[s + 1], std::greater());
  }
  for (const int team_size : {1, 3, 9}) {
    for (const bool by_team : {true, false}) {
      SCOPED_TRACE(testing::Message() << "teams of " << team_size << (by_team ? "" : ", each thread alone"));
      const SortSegments<TypeParam> kernel{view_of<TypeParam>(starts), view_of<TypeParam>(given),
                                           view_of<TypeParam>(given), view_of<TypeParam>(indices(count)), by_team};
      parallel_for(TeamPolicy<TypeParam>(2, team_size, 4), kernel);
      ASSERT_EQ(vector_of(kernel.alone), up);
      ASSERT_EQ(vector_of(kernel.keys), down);
      Ints values = vector_of(kernel.values);
      for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(given[values[i]], down[i]);
      std::sort(values.begin(), values.end());
      ASSERT_EQ(values, indices(count));
    }
  }
}

}  // namespace
}  // namespace heddle::test::nested_sort_test
