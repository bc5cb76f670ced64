// The launches behind a graph's nodes, which are planned once and submitted several times.
#include <gtest/gtest.h>

#include <numeric>
#include <string>
#include <vector>

#include <heddle/core.hpp>
#include <heddle/graph/graph.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test {
namespace command_test {
namespace {

using Experimental::Graph;

/// Long enough for a GPU's scan to have several blocks.
constexpr int length = 5000;

Ints data_of_round(int round) {
  Ints data(length);
  for (int i = 0; i < length; ++i) data[i] = (i * (round + 3) + round) % 17;
  return data;
}

template <class V>
Ints load_round(const V& view, int round) {
  Ints data = data_of_round(round);
  deep_copy(view, View<const int*, HostSpace>(data.data(), data.size()));
  return data;
}

template <class Space>
struct Kernels {
  View<int*, Space> in{"in", length}, out{"out", length};

  HEDDLE_FUNCTION void operator()(int i) const { out(i) += in(i); }
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += in(i); }
  HEDDLE_FUNCTION void operator()(int i, int& sum, bool final) const {
    sum += in(i);
    if (final) out(i) = sum;
  }
};

HEDDLE_SPACE_SUITE(Command);

HEDDLE_TEST(Command, AForRunsOnceForEachSubmissionAndNotWhenPlanned) {
  const Kernels<TypeParam> kernels;
  const Graph<TypeParam> graph;
  graph.root_node().then_parallel_for("add", RangePolicy<TypeParam>(0, length), kernels);
  Ints expected(length);
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(elements_of(kernels.out), expected);
    const Ints data = load_round(kernels.in, round);
    graph.submit();
    for (int i = 0; i < length; ++i) expected[i] += data[i];
  }
  EXPECT_EQ(elements_of(kernels.out), expected);
}

HEDDLE_TEST(Command, AReductionOverwritesAViewOrAReducerEachTime) {
  const Kernels<TypeParam> kernels;
  const RangePolicy<TypeParam> range(0, length);
  const View<int*, TypeParam> sums("sums", 2);
  const View<int, TypeParam> sum("sum");
  deep_copy(sum, -1);
  const Graph<TypeParam> into_view, into_reducer;
  into_view.root_node().then_parallel_reduce("view", range, kernels, sum);
  into_reducer.root_node().then_parallel_reduce("reducer", range, kernels, Sum<int, TypeParam>(subview(sums, 1)));
  EXPECT_EQ(on_host(sum)(), -1);
  for (int round = 0; round < 3; ++round) {
    const Ints data = load_round(kernels.in, round);
    into_reducer.submit();
    into_view.submit();
    const int expected = std::accumulate(data.begin(), data.end(), 0);
    EXPECT_EQ(on_host(sum)(), expected);
    EXPECT_EQ(elements_of(sums), (Ints{0, expected}));
  }
}

HEDDLE_TEST(Command, AScanSeesNothingOfEarlierSubmissionsOrOfOtherScans) {
  const Kernels<TypeParam> kernels, others;
  const View<int, TypeParam> total("total");
  const Graph<TypeParam> graph;
  graph.root_node().then_parallel_scan("scan", RangePolicy<TypeParam>(0, length), kernels, total);
  const TypeParam elsewhere = new_instance<TypeParam>();
  for (int round = 0; round < 4; ++round) {
    Ints expected = load_round(kernels.in, round);
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    int zero = -1;
    parallel_scan(RangePolicy<TypeParam>(0, length), others, zero);
    graph.submit(round == 2 ? elsewhere : TypeParam());
    EXPECT_EQ(elements_of(kernels.out), expected);
    EXPECT_EQ(on_host(total)(), expected.back());
    EXPECT_EQ(zero, 0);
  }
}

/// Its own join, a second level of scratch, and more bytes than a GPU takes as parameters.
template <class Space>
struct LargestInRows {
  View<int*, Space> in;
  int offsets[9000] = {};

  HEDDLE_FUNCTION void operator()(const typename TeamPolicy<Space>::member_type& team, int& most) const {
    int* const kept = static_cast<int*>(team.team_scratch(1).get_shmem(sizeof(int)));
    single(PerTeam(team), [&] { *kept = in(team.league_rank()) + offsets[8999]; });
    team.team_barrier();
    join(most, *kept);
  }
  HEDDLE_FUNCTION void join(int& into, const int& from) const { into = into < from ? from : into; }
};

HEDDLE_TEST(Command, OutlivesItsLabelPolicyAndFunctor) {
  const View<int*, TypeParam> in("in", 6);
  const View<int, TypeParam> most("most");
  const Graph<TypeParam> graph;
  {
    LargestInRows<TypeParam> functor{in};
    functor.offsets[8999] = 100;
    const auto policy = TeamPolicy<TypeParam>(new_instance<TypeParam>(), 6, 2).set_scratch_size(1, PerTeam(8));
    graph.root_node().then_parallel_reduce(std::string(40, 'x'), policy, functor, most);
  }
  EXPECT_GT(in.use_count(), 1);
  for (const int value : {7, 3}) {
    deep_copy(in, value);
    graph.submit();
    EXPECT_EQ(on_host(most)(), 100 + value);
  }
}

HEDDLE_TEST(Command, AnEmptyRangeRunsNothingAndGivesTheIdentity) {
  const Kernels<TypeParam> kernels;
  load_round(kernels.in, 1);
  const View<int, TypeParam> sum("sum");
  deep_copy(sum, 5);
  const RangePolicy<TypeParam> none(3, 3);
  const Graph<TypeParam> graph;
  graph.root_node().then_parallel_for("none", none, kernels).then_parallel_reduce("none", none, kernels, sum);
  graph.submit();
  EXPECT_EQ(elements_of(kernels.out), Ints(length));
  EXPECT_EQ(on_host(sum)(), 0);
}

HEDDLE_TEST(Command, ABadPolicyIsRefusedWhenPlanned) {
  const Kernels<TypeParam> kernels;
  const Graph<TypeParam> graph;
  EXPECT_TRUE(
      fails_with([&] { graph.root_node().then_parallel_for("backwards", RangePolicy<TypeParam>(9, 2), kernels); },
                 {"parallel_for", "backwards", "begins at 9"}));
}

}  // namespace
}  // namespace command_test
}  // namespace heddle::test
