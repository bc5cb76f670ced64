// Plain launches and frees while a program captures a stream, and graphs through CUDA's own interface.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

#include <heddle/core.hpp>
#include <heddle/graph/graph.hpp>

#include "cuda/streams.hpp"
#include "gpu/device.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::capture_test {
namespace {

constexpr int length = 3000;

struct Kernels {
  HEDDLE_FUNCTION void operator()(int i) const { out(i) += in(i); }
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += in(i); }
  HEDDLE_FUNCTION void operator()(int i, int& sum, bool final) const {
    sum += in(i);
    if (final) out(i) = sum;
  }
  /// Goes through the end of the team's scratch.
  HEDDLE_FUNCTION void operator()(const TeamPolicy<>::member_type& team, int& sum) const {
    int* const last = static_cast<int*>(team.team_scratch(1).get_shmem(scratch * sizeof(int))) + scratch - 1;
    if (team.team_rank() == 0) *last = in(team.league_rank());
    team.team_barrier();
    if (team.team_rank() == 1) sum += *last;
  }

  template <class Result>
  void reduce_by_teams(const Cuda& space, int ints, const Result& result) const {
    parallel_reduce(TeamPolicy(space, 3, 2).set_scratch_size(1, PerTeam(ints * sizeof(int))), Kernels{in, out, ints},
                    result);
  }
  Ints randomise(SeededRandom& draw) const {
    Ints data(length);
    for (int& value : data) value = static_cast<int>(draw(0, 99));
    deep_copy(in, View<const int*, HostSpace>(data.data(), data.size()));
    return data;
  }

  View<int*> in{"in", length}, out{"out", length};
  int scratch = 0;
};

struct Large {
  HEDDLE_FUNCTION void operator()(int /*i*/) const { result() = table[8999]; }
  View<int> result;
  int table[9000];
};

HEDDLE_DEVICE_SUITE(Capture);

HEDDLE_TEST(Capture, EveryReplayIsRightWhateverLaterLaunchesDo) {
  for (const Cuda& space : {on_own_stream(cudaStreamNonBlocking), on_own_stream(cudaStreamDefault), Cuda()}) {
    const Kernels kernels;
    const View<int*> results("results", 6);
    const auto result = [&](int k) { return View<int>(subview(results, k)); };
    const Replay replay(space.cuda_stream(), [&] {
      parallel_reduce(RangePolicy(space, 0, length), kernels, result(0));
      parallel_scan(RangePolicy(space, 0, length), kernels, result(1));
      kernels.reduce_by_teams(space, 10, result(2));
      kernels.reduce_by_teams(space, 5000, result(3));
      Large large{result(4), {}};
      large.table[8999] = 7;
      parallel_for(RangePolicy(space, 0, 1), large);
      large.result = result(5);
      large.table[8999] = 8;
      parallel_for(RangePolicy(space, 0, 1), large);
    });
    EXPECT_EQ(elements_of(results), Ints(6, 0));

    SeededRandom draw(1);
    for (int round = 1; round <= 3; ++round) {
      Ints prefixes = kernels.randomise(draw);
      std::partial_sum(prefixes.begin(), prefixes.end(), prefixes.begin());
      replay();
      EXPECT_EQ(elements_of(results), (Ints{prefixes.back(), prefixes.back(), prefixes[2], prefixes[2], 7, 8}));
      EXPECT_EQ(elements_of(kernels.out), prefixes);

      kernels.reduce_by_teams(space, 20000 * round, result(0));
      parallel_scan(RangePolicy(space, 0, length), kernels);
      deep_copy(results, 0);
      deep_copy(kernels.out, 0);
    }
  }
}

HEDDLE_TEST(Capture, AnInstanceMayLiveOnlyDuringIt) {
  const Cuda owner = on_own_stream(cudaStreamNonBlocking);
  const Kernels kernels;
  const View<int> sum("sum");
  const Replay replay(owner.cuda_stream(),
                      [&] { parallel_reduce(RangePolicy<Cuda>(owner.cuda_stream(), 0, length), kernels, sum); });
  deep_copy(kernels.in, 2);
  replay();
  EXPECT_EQ(on_host(sum)(), 2 * length);
}

HEDDLE_TEST(Capture, ATemporaryLastsAsLongAsTheGraph) {
  constexpr int size = 7654;
  const Cuda space = on_own_stream(cudaStreamNonBlocking);
  const Kernels kernels;
  const View<int> sum("sum");
  deep_copy(kernels.in, 3);
  const int* freed = nullptr;
  std::optional<Replay> replay(std::in_place, space.cuda_stream(), [&] {
    const View<int*> temporary(view_alloc(space, "temporary"), size);
    freed = temporary.data();
    parallel_for(RangePolicy(space, 0, length), Kernels{kernels.in, temporary});
    parallel_reduce(RangePolicy(space, 0, length), Kernels{temporary, temporary}, sum);
  });
  for (int round = 0; round < 2; ++round) {
    fence();
    const View<int*> next("next", size);
    EXPECT_NE(next.data(), freed);
    (*replay)();
    EXPECT_EQ(on_host(sum)(), 3 * length);
  }

  // CUDA tells of a graph's end on a thread of its own.
  replay.reset();
  if (std::getenv("HEDDLE_CACHE_MIB") != nullptr) return;
  std::vector<View<int*>> later;
  for (int tries = 0; tries < 200 && (later.empty() || later.back().data() != freed); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    fence();
    later.emplace_back("later", size);
  }
  EXPECT_EQ(later.back().data(), freed);
}

HEDDLE_TEST(Capture, SoDoesOneThatOnlyTheProgramsOwnCallsUse) {
  constexpr int size = 87654;  // The pool has no other block like it.
  const Cuda space = on_own_stream(cudaStreamNonBlocking);
  const Replay replay(space.cuda_stream(), [&] {
    const View<int*> temporary(view_alloc(space, WithoutInitializing, "temporary"), size);
    EXPECT_CUDA(cudaMemsetAsync(temporary.data(), 1, size * sizeof(int), space.cuda_stream()));
  });
  fence();
  const View<int*> next("next", size);
  replay();
  EXPECT_EQ(elements_of(next), Ints(size, 0));
}

HEDDLE_TEST(Capture, AFreeDoesNotSpoilItNorLetMemoryBeReused) {
  cudaStream_t unknown = nullptr;
  EXPECT_CUDA(cudaStreamCreate(&unknown));
  const Cuda known = on_own_stream(cudaStreamNonBlocking);
  for (cudaStream_t stream : {unknown, known.cuda_stream()}) {
    std::optional<Kernels> kernels(std::in_place);
    const View<int, SharedHostPinnedSpace> sum("sum"), other_sum("other sum");
    deep_copy(kernels->in, 1);
    parallel_reduce(RangePolicy(known, 0, length), *kernels, sum);
    parallel_reduce(length, *kernels, other_sum);
    const Replay replay(stream, [&] {
      std::thread([&] { kernels.reset(); }).join();
      EXPECT_EQ(other_sum(), length) << "a free waits for what it can";
      const View<int*> first("first", length), second("second", length);
      View<int*, HostSpace>("on the host", 5).data();
      int zeros = -1;
      parallel_reduce(length, Kernels{first, second}, zeros);
      EXPECT_EQ(zeros, 0);
    });
    fence();
    EXPECT_EQ(sum(), length);
  }
  EXPECT_CUDA(cudaStreamDestroy(unknown));
}

HEDDLE_TEST(Capture, WhatNeedsAWaitIsRefusedAndItGoesOn) {
  const Cuda space = on_own_stream(cudaStreamNonBlocking);
  const Kernels kernels;
  const Experimental::Graph graph;
  deep_copy(kernels.in, 5);
  const Replay replay(space.cuda_stream(), [&] {
    int sum = 0;
    EXPECT_TRUE(fails_with([&] { parallel_reduce("sum", RangePolicy(space, 0, 9), kernels, sum); },
                           {"\"sum\"", "being captured"}));
    EXPECT_TRUE(fails_with([] { fence(); }, {"being captured"}));
    EXPECT_TRUE(fails_with([&] { graph.submit(space); }, {"being captured"}));
    parallel_for(RangePolicy(space, 0, length), kernels);
  });
  replay();
  EXPECT_EQ(elements_of(kernels.out), Ints(length, 5));
}

HEDDLE_TEST(Capture, AGraphTakesItAsANode) {
  const Cuda space(NewInstance{});
  const Kernels kernels;
  const View<int> sum("sum");
  const Experimental::Graph graph;
  const auto root = graph.root_node();
  EXPECT_THROW(root.cuda_capture(space, [](const Cuda&) { throw std::logic_error("given up"); }), std::logic_error);
  root.then_parallel_for(length, kernels)
      .cuda_capture(space,
                    [&, kernels](const Cuda& captured) {
                      parallel_reduce(RangePolicy(captured, 0, length), Kernels{kernels.out, kernels.out}, sum);
                      EXPECT_CUDA(cudaMemsetAsync(kernels.out.data(), 0, length * sizeof(int), captured.cuda_stream()));
                    })
      .then_parallel_for(length, kernels);
  EXPECT_EQ(kernels.in.use_count(), 4);
  deep_copy(kernels.in, 1);
  for (const int expected : {length, 2 * length, 2 * length}) {
    graph.submit();
    EXPECT_EQ(on_host(sum)(), expected);
  }
}

HEDDLE_TEST(Capture, AProgramMayOwnAndInstantiateTheNativeGraph) {
  const Kernels kernels;
  deep_copy(kernels.in, 4);
  cudaGraph_t native = nullptr;
  EXPECT_CUDA(cudaGraphCreate(&native, 0));
  {
    const Experimental::Graph graph(Cuda(), native);
    cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
    EXPECT_CUDA(cudaGraphNodeGetType(graph.root_node().then_parallel_for(length, kernels).cuda_node(), &type));
    EXPECT_EQ(type, cudaGraphNodeTypeKernel);
    EXPECT_EQ(graph.cuda_graph(), native);
    EXPECT_EQ(graph.cuda_graph_exec(), nullptr);
    EXPECT_CUDA(cudaGraphInstantiate(&graph.cuda_graph_exec(), native, 0));
    graph.submit();
  }
  EXPECT_EQ(elements_of(kernels.out), Ints(length, 4));
  std::size_t nodes = 0;
  EXPECT_CUDA(cudaGraphGetNodes(native, nullptr, &nodes));
  EXPECT_EQ(nodes, 2U);
  EXPECT_CUDA(cudaGraphDestroy(native));
}

HEDDLE_TEST(Capture, AStreamOfAnotherDeviceLeavesTheCurrentOneAlone) {
  if (num_devices() < 2) GTEST_SKIP() << "this needs two devices";
  const auto current = [] {
    int device = -1;
    EXPECT_CUDA(cudaGetDevice(&device));
    return device;
  };
  const int other = (device_id() + 1) % num_devices();
  EXPECT_CUDA(cudaSetDevice(other));
  const Cuda space = on_own_stream(cudaStreamNonBlocking);
  EXPECT_EQ(space.cuda_device(), other);
  for (const int chosen : {other, device_id()}) {
    EXPECT_CUDA(cudaSetDevice(chosen));
    {
      const View<int*> there(view_alloc(space, "there"), length), here("here", length);
      const View<int> sum(view_alloc(space, "sum"));
      const Replay replay(space.cuda_stream(), [&] {
        parallel_reduce(RangePolicy(space, 0, length), Kernels{there, there}, sum);
      });
      deep_copy(here, 6);
      deep_copy(there, here);
      replay();
      EXPECT_EQ(on_host(sum)(), 6 * length);
    }
    EXPECT_EQ(current(), chosen);
  }
}

}  // namespace
}  // namespace heddle::test::capture_test
