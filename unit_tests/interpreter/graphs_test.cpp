// A graph runs its nodes in any order that its edges allow, and an executable does not see later changes.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "interpreter/device_array.hpp"
#include "interpreter/digits.hpp"

#if CUDART_VERSION >= 13000
#define HEDDLE_PLAIN_EDGES nullptr,
#else
#define HEDDLE_PLAIN_EDGES
#endif

namespace heddle::test::graphs_test {

using Nodes = std::vector<cudaGraphNode_t>;

class InterpretedGraphs : public Digits {
 protected:
  InterpretedGraphs() { cudaGraphCreate(&graph, 0); }

  cudaKernelNodeParams appending(int digit) {
    next_digit_ = digit;
    return {reinterpret_cast<void*>(append), dim3(), dim3(), 0, arguments_, nullptr};
  }
  cudaGraphNode_t add(int digit, const Nodes& after = {}, cudaGraph_t to = nullptr) {
    const cudaKernelNodeParams kernel = appending(digit);
    cudaGraphNode_t node = nullptr;
    cudaGraphAddKernelNode(&node, to != nullptr ? to : graph, after.data(), after.size(), &kernel);
    return node;
  }

  cudaGraph_t graph = nullptr;

 private:
  int next_digit_ = 0;
  void* arguments_[2] = {&digits, &next_digit_};
};

TEST_F(InterpretedGraphs, EveryOrderThatTheEdgesAllowOccursAndNoOther) {
  cudaGraphNode_t top = add(1);
  add(5, {add(3, {add(2, {top})}), add(4, {top})});
  cudaGraphExec_t executable = instantiate(graph);
  std::set<int> orders;
  for (int k = 0; k < 100; ++k) orders.insert(launch(executable));
  EXPECT_EQ(orders, (std::set{12345, 12435, 14235}));
}

TEST_F(InterpretedGraphs, LaunchesOfOneExecutableAreInOrderAndOutliveIt) {
  add(2);
  cudaGraphExec_t executable = instantiate(graph);
  add(9);
  queue(non_blocking, 1), cudaGraphLaunch(executable, non_blocking), cudaGraphLaunch(executable, blocking);
  EXPECT_EQ(cudaGraphExecDestroy(executable), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  EXPECT_EQ(*digits, 0);
  cudaStreamSynchronize(blocking);
  EXPECT_EQ(*digits, 122);
  EXPECT_EQ(cudaGraphLaunch(executable, non_blocking), cudaErrorInvalidValue);
}

TEST_F(InterpretedGraphs, FillsCopiesHostFunctionsAndChildren) {
  const DeviceArray<int> seven(1);
  cudaGraph_t child = nullptr;
  cudaGraphCreate(&child, 0);
  add(2, {add(1, {}, child)}, child);
  const cudaMemsetParams fill{seven.data(), 0, 7, sizeof(int), 1, 1};
  const cudaHostNodeParams negate{[](void* number) { *static_cast<int*>(number) *= -1; }, digits};
  cudaGraphNode_t last = nullptr;
  ASSERT_EQ(cudaGraphAddMemsetNode(&last, graph, nullptr, 0, &fill), cudaSuccess);
  ASSERT_EQ(cudaGraphAddMemcpyNode1D(&last, graph, &last, 1, digits, seven.data(), sizeof(int), cudaMemcpyDefault),
            cudaSuccess);
  ASSERT_EQ(cudaGraphAddEmptyNode(&last, graph, &last, 1), cudaSuccess);
  ASSERT_EQ(cudaGraphAddChildGraphNode(&last, graph, &last, 1, child), cudaSuccess);
  add(9, {}, child);
  cudaGraphChildGraphNodeGetGraph(last, &child);
  EXPECT_EQ(cudaGraphDestroy(child), cudaErrorInvalidValue);
  ASSERT_EQ(cudaGraphAddHostNode(&last, graph, &last, 1, &negate), cudaSuccess);
  EXPECT_EQ(launch(instantiate(graph)), -712);
}

TEST_F(InterpretedGraphs, QueriesAndThePrintedGraphFollowTheEdges) {
  cudaGraphNode_t first = add(1), second = add(2), third = add(3, {first});
  ASSERT_EQ(cudaGraphAddDependencies(graph, &third, &second, HEDDLE_PLAIN_EDGES 1), cudaSuccess);
  Nodes from(3, first), to(3, first);
  std::size_t count = 3;
  cudaGraphGetEdges(graph, from.data(), to.data(), HEDDLE_PLAIN_EDGES & count);
  EXPECT_EQ(count, 2U);
  EXPECT_EQ(from, (Nodes{third, first, nullptr}));
  EXPECT_EQ(to, (Nodes{second, third, nullptr}));
  cudaGraphGetRootNodes(graph, from.data(), &count);
  EXPECT_EQ(Nodes(from.data(), from.data() + count), Nodes{first});
  cudaGraphNodeGetDependentNodes(third, from.data(), HEDDLE_PLAIN_EDGES & count);
  EXPECT_EQ(from[0], second);
  cudaGraph_t copy = nullptr;
  cudaGraphClone(&copy, graph);
  cudaGraphDestroyNode(third);
  cudaGraphGetNodes(graph, nullptr, &count);
  EXPECT_EQ(count, 2U);
  EXPECT_EQ(launch(instantiate(copy)), 132);

  const std::string path = testing::TempDir() + "interpreted_graph_" + std::to_string(getpid()) + ".dot";
  ASSERT_EQ(cudaGraphDebugDotPrint(copy, path.c_str(), 0), cudaSuccess);
  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>{file}, {});
  std::remove(path.c_str());
  EXPECT_TRUE(text.starts_with("digraph") && text.find("append") != std::string::npos) << text;
  EXPECT_EQ(std::ranges::count(text, '>'), 2);
  EXPECT_EQ(cudaGraphDebugDotPrint(copy, (path + "/none").c_str(), 0), cudaErrorOperatingSystem);
}

TEST_F(InterpretedGraphs, BadEdgesAreRefused) {
  cudaGraph_t other = nullptr;
  cudaGraphCreate(&other, 0);
  cudaGraphNode_t first = add(1), second = add(2, {first});
  EXPECT_EQ(add(3, {first, first}), nullptr);
  EXPECT_EQ(add(3, {first}, other), nullptr);
  EXPECT_EQ(cudaGraphAddDependencies(graph, &first, &second, HEDDLE_PLAIN_EDGES 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphAddDependencies(graph, &second, &first, HEDDLE_PLAIN_EDGES 1), cudaSuccess);
  cudaGraphExec_t executable = nullptr;
  EXPECT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphRemoveDependencies(graph, &first, &second, HEDDLE_PLAIN_EDGES 1), cudaSuccess);
  EXPECT_EQ(launch(instantiate(graph)), 21);
}

TEST_F(InterpretedGraphs, AnUpdateReachesOnlyLaterLaunches) {
  cudaGraphNode_t node = add(1);
  cudaGraphExec_t executable = instantiate(graph);
  cudaGraphLaunch(executable, non_blocking);
  const cudaKernelNodeParams kernel = appending(2);
  ASSERT_EQ(cudaGraphExecKernelNodeSetParams(executable, node, &kernel), cudaSuccess);
  EXPECT_EQ(launch(executable), 12);
  cudaGraphExecUpdateResultInfo result = {};
  ASSERT_EQ(cudaGraphExecUpdate(executable, graph, &result), cudaSuccess);
  EXPECT_EQ(launch(executable), 1);
  add(3);
  EXPECT_EQ(cudaGraphExecUpdate(executable, graph, &result), cudaErrorGraphExecUpdateFailure);
}

TEST_F(InterpretedGraphs, AUserObjectLastsThroughChildrenExecutablesAndLaunches) {
  int destroyed = 0;
  cudaUserObject_t object = nullptr;
  const cudaHostFn_t count = [](void* times) { ++*static_cast<int*>(times); };
  ASSERT_EQ(cudaUserObjectCreate(&object, &destroyed, count, 2, cudaUserObjectNoDestructorSync), cudaSuccess);
  ASSERT_EQ(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove), cudaSuccess);
  EXPECT_EQ(cudaUserObjectRelease(object, 1), cudaSuccess);
  EXPECT_EQ(cudaUserObjectRelease(object, 1), cudaErrorInvalidValue);
  cudaGraph_t parent = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphCreate(&parent, 0), cudaGraphAddChildGraphNode(&node, parent, nullptr, 0, graph), cudaGraphDestroy(graph);
  cudaGraphExec_t executable = instantiate(parent);
  cudaGraphDestroy(parent), cudaGraphLaunch(executable, non_blocking), cudaGraphExecDestroy(executable);
  EXPECT_EQ(destroyed, 0);
  cudaStreamSynchronize(non_blocking);
  EXPECT_EQ(destroyed, 1);
}

}  // namespace heddle::test::graphs_test
