// Graphs: launches with edges between them, which are planned once and submitted any number of times.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <memory>
#include <mutex>
#include <utility>

#include <heddle/core.hpp>
#include <heddle/graph/node.hpp>

namespace heddle::Experimental {

/// A set of kernels with dependencies, which is built once from `root_node()` and submitted any number of times. Copies
/// share the graph. The last one to be destroyed waits for the submissions, and destroys the nodes' functors.
template <class Space = DefaultExecutionSpace>
class Graph {
  static_assert(is_execution_space_v<Space>, "heddle: a Graph takes an execution space");
  using State = detail::GraphState<Space>;

 public:
  using execution_space = Space;
  using graph = Graph;
  using root_t = GraphNodeRef<Space>;
  using device_handle_t = detail::DeviceHandle<Space>;

  /// An empty graph. Nodes that name no device of their own run on the device of `space`.
  Graph(const Space& space = Space()) : state_(std::make_shared<State>(space)) {}
  Graph(const device_handle_t& device) : Graph(device.m_exec) {}
  /// A graph that adds its nodes to an existing `cudaGraph_t`, which the program must still destroy.
  template <detail::HasNativeGraph Same = Space>
  Graph(const device_handle_t& device, typename detail::GraphEngine<Same>::NativeGraph native)
      : state_(std::make_shared<State>(device.m_exec, native)) {}

  /// The instance that the graph was made with.
  const Space& get_execution_space() const { return state().space; }
  /// The device of that instance.
  device_handle_t get_device_handle() const { return state().space; }
  /// The empty node that all others follow.
  root_t root_node() const { return {{state_, state().root}, GraphNodeKind::Root}; }

  /// Prepares the graph to run, which the first `submit` does otherwise. No node can be added afterwards. Throws
  /// `std::runtime_error` if the graph is already instantiated or submitted.
  void instantiate() const {
    const std::scoped_lock lock(state().mutex);
    if (state_->engine.is_instantiated()) detail::fail({"instantiate: the graph is instantiated or submitted already"});
    state_->engine.instantiate();
  }

  /// Runs every node, after the earlier work on `space` and the graph's earlier submissions, and before later work on
  /// `space`. On a device it may return before the nodes have run.
  void submit(const Space& space = Space()) const {
    const std::scoped_lock lock(state().mutex);
    if (!state_->engine.is_instantiated()) state_->engine.instantiate();
    for (const auto& check : state_->checks) check(space);
    state_->engine.submit(space);
  }

  /// The underlying `cudaGraph_t`.
  auto cuda_graph() const requires detail::HasNativeGraph<Space> {
    return static_cast<typename detail::GraphEngine<Space>::NativeGraph>(state().engine.native());
  }
  /// The `cudaGraphExec_t`, which is null until the graph is instantiated. A program that instantiates the graph
  /// itself, to pass flags, stores the result here.
  auto& cuda_graph_exec() const requires detail::HasNativeGraph<Space> { return state().engine.executable(); }
  /// The same as `cuda_graph()`.
  auto native_graph() const requires detail::HasNativeGraph<Space> { return cuda_graph(); }
  /// The same as `cuda_graph_exec()`.
  auto& native_graph_exec() const requires detail::HasNativeGraph<Space> { return cuda_graph_exec(); }

 private:
  State& state() const {
    if (state_ == nullptr) detail::fail({"a Graph is used after it was moved from"});
    return *state_;
  }

  std::shared_ptr<State> state_;
};

template <detail::ExecutionSpace Space, class... Native>
Graph(const Space&, Native...) -> Graph<Space>;
template <class Space, class... Native>
Graph(const detail::DeviceHandle<Space>&, Native...) -> Graph<Space>;

/// Makes a graph, and calls `define(root_node)` to add its nodes. An instance or a device handle may come first.
template <detail::ExecutionSpace Space, class Define>
Graph<Space> create_graph(const Space& space, Define&& define) {
  Graph<Space> graph(space);
  std::forward<Define>(define)(graph.root_node());
  return graph;
}
template <class Space, class Define>
Graph<Space> create_graph(const detail::DeviceHandle<Space>& device, Define&& define) {
  return Experimental::create_graph(device.m_exec, std::forward<Define>(define));
}
template <class Space = DefaultExecutionSpace, class Define>
requires(!is_execution_space_v<std::remove_cvref_t<Define>>) Graph<Space> create_graph(Define&& define) {
  return Experimental::create_graph(Space(), std::forward<Define>(define));
}

}  // namespace heddle::Experimental

#include <heddle/base/restore_macros.hpp>
