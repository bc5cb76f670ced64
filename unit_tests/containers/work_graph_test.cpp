#include <heddle/containers/work_graph_policy.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

#include "support/errors.hpp"
#include "support/rows.hpp"
#include "support/spaces.hpp"

namespace heddle::test::work_graph_test {
namespace {

HEDDLE_SPACE_SUITE(WorkGraph);

template <class Space>
using Edges = typename WorkGraphPolicy<Space, int>::graph_type;

struct Twice {};

/// An item adds to its own value the values of the items that it waits for. Too early a start loses some.
template <class Space>
struct AddInputs {
  HEDDLE_FUNCTION void operator()(int item) const {
    unsigned sum = values(item) + item + 1;
    for (int k = inputs.row_map(item); k < inputs.row_map(item + 1); ++k) sum += 3 * values(inputs.entries(k));
    values(item) = sum;
  }
  HEDDLE_FUNCTION void operator()(Twice /*tag*/, int item) const { (*this)(item), (*this)(item); }

  Edges<Space> inputs;
  View<unsigned*, Space> values;
};

/// Launches one policy twice, and compares with a loop over `order`, in which each edge leads forward.
template <class Space, class... Traits>
void expect_plain_loops_answer(const Lists& lists, const std::vector<int>& order, const Space& space = {}) {
  const auto edges = crs_of<Edges<Space>>(lists);
  AddInputs<Space> add{{}, View<unsigned*, Space>("values", lists.size())};
  transpose_crs(add.inputs, edges);
  const WorkGraphPolicy<Traits..., Space, int> policy(space, edges);
  parallel_for(policy, add);
  parallel_for("again", policy, add);

  const unsigned repeats = std::is_void_v<typename decltype(policy)::work_tag> ? 1 : 2;
  std::vector<unsigned> expected(lists.size());
  for (int launch = 0; launch < 2; ++launch) {
    std::vector<unsigned> inputs(lists.size());
    for (const int item : order) {
      expected[item] += repeats * (item + 1 + inputs[item]);
      for (const int after : lists[item]) inputs[after] += 3 * expected[item];
    }
  }
  const auto values = on_host(add.values);
  EXPECT_EQ(std::vector<unsigned>(values.data(), values.data() + values.size()), expected);
}

std::vector<int> descending(int count) {
  std::vector<int> order(count);
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

HEDDLE_TEST(WorkGraph, RunsEachItemOnceAfterItsPredecessors) {
  std::mt19937 random(11);
  for (const int count : {0, 1, 2, 7, 40, 300}) {
    std::vector<int> order = descending(count);
    std::shuffle(order.begin(), order.end(), random);
    Lists lists(count);
    for (int place = 0; place + 1 < count; ++place) {
      for (unsigned k = random() % 4; k > 0; --k)  // Some edges come twice.
        lists[order[place]].push_back(order[place + 1 + random() % std::min(count - place - 1, 30)]);
    }
    expect_plain_loops_answer<TypeParam>(lists, order);
  }
}

// Each thread of a warp waits for its neighbour.
HEDDLE_TEST(WorkGraph, FollowsAChainAgainstTheOrderOfItsNumbers) {
  Lists lists(100);
  for (int item = 1; item < 100; ++item) lists[item] = {item - 1};
  expect_plain_loops_answer<TypeParam>(lists, descending(100));
}

HEDDLE_TEST(WorkGraph, HasMoreItemsWaitingForTheLastThanThreadsAreResident) {
  const int count = is_real_gpu<TypeParam> ? 2'000'000 : 6000;
  Lists lists(count, {0});
  lists.front() = {};
  lists.back() = descending(count - 1);
  expect_plain_loops_answer<TypeParam>(lists, descending(count));
}

HEDDLE_TEST(WorkGraph, TakesATagOtherTraitsAndAnInstance) {
  expect_plain_loops_answer<TypeParam, Twice, Schedule<Dynamic>, LaunchBounds<64>>(
      {{}, {0}, {0}, {1, 2}}, descending(4), new_instance<TypeParam>());
}

HEDDLE_TEST(WorkGraph, RefusesCyclesAndStrayEdges) {
  const auto refuses = [](const Lists& lists, const char* words) {
    return fails_with([&] { WorkGraphPolicy<TypeParam, int>{crs_of<Edges<TypeParam>>(lists)}; }, {"\"edges\"", words});
  };
  EXPECT_TRUE(refuses({{3}, {4, 5}, {}, {1}, {3}, {}}, "1 -> 4 -> 3 -> 1 form a cycle"));
  EXPECT_TRUE(refuses({{}, {1}}, "1 -> 1 form a cycle"));
  Lists ring(50);
  for (int item = 0; item < 50; ++item) ring[item] = {(item + 1) % 50};
  EXPECT_TRUE(refuses(ring, "7 -> ... -> 0 form a cycle of length 50"));
  EXPECT_TRUE(refuses({{1}, {2}}, "item 2, but there are only 2"));
  EXPECT_TRUE(refuses({{-1}}, "-1"));
}

TEST(WorkGraphOnHost, AnItemThatThrowsStopsItsSuccessorsAndLeavesThePolicyUsable) {
  using Host = DefaultHostExecutionSpace;
  const WorkGraphPolicy<Host, int> policy(crs_of<Edges<Host>>({{1}, {2, 3}, {}, {}}));
  std::vector<int> runs(4);
  const auto launch = [&](int failing) {
    parallel_for(policy, [&](int item) {
      if (item == failing) throw std::runtime_error("no way");
      ++runs[item];
    });
  };
  EXPECT_TRUE(fails_with([&] { launch(1); }, {"no way"}));
  launch(-1);
  EXPECT_EQ(runs, (std::vector<int>{2, 1, 1, 1}));
}

TEST(WorkGraphOnHost, RunsInsideAKernel) {
  using Host = DefaultHostExecutionSpace;
  const WorkGraphPolicy<Host, int> policy(crs_of<Edges<Host>>({{}, {2}, {0}}));
  Lists seen(3);
  parallel_for(RangePolicy<Host>(0, 3),
               [&](int outer) { parallel_for(policy, [&](int item) { seen[outer].push_back(item); }); });
  EXPECT_EQ(seen, Lists(3, {1, 2, 0}));
}

}  // namespace
}  // namespace heddle::test::work_graph_test
