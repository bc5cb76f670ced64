// Graphs: launches with edges between them, which are planned once and submitted any number of times.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <memory>
#include <mutex>
#include <utility>

#include <heddle/core.hpp>
#include <heddle/graph/node.hpp>

namespace heddle::Experimental {

/// A shared handle. The last one to go waits for the submissions, and lets go of the nodes' functors.
template <class Space = DefaultExecutionSpace>
class Graph {
  static_assert(is_execution_space_v<Space>, "heddle: a Graph takes an execution space");
  using State = detail::GraphState<Space>;

 public:
  using execution_space = Space;
  using graph = Graph;
  using root_t = GraphNodeRef<Space>;
  using device_handle_t = detail::DeviceHandle<Space>;

  /// Nodes that name no device of their own run on that of the instance.
  Graph(const Space& space = Space()) : state_(std::make_shared<State>(space)) {}
  Graph(const device_handle_t& device) : Graph(device.m_exec) {}
  /// Adds its nodes to a cudaGraph_t, which stays the program's to destroy.
  template <detail::HasNativeGraph Same = Space>
  Graph(const device_handle_t& device, typename detail::GraphEngine<Same>::NativeGraph native)
      : state_(std::make_shared<State>(device.m_exec, native)) {}

  const Space& get_execution_space() const { return state().space; }
  device_handle_t get_device_handle() const { return state().space; }
  root_t root_node() const { return {{state_, state().root}, GraphNodeKind::Root}; }

  /// Does now what the first submission would otherwise have to. No node can be added afterwards.
  void instantiate() const {
    const std::scoped_lock lock(state().mutex);
    if (state_->engine.is_instantiated()) detail::fail({"instantiate: the graph is instantiated or submitted already"});
    state_->engine.instantiate();
  }

  /// Runs every node: after the instance's earlier work and the graph's earlier submissions, and before what follows.
  void submit(const Space& space = Space()) const {
    const std::scoped_lock lock(state().mutex);
    if (!state_->engine.is_instantiated()) state_->engine.instantiate();
    for (const auto& check : state_->checks) check(space);
    state_->engine.submit(space);
  }

  auto cuda_graph() const requires detail::HasNativeGraph<Space> {
    return static_cast<typename detail::GraphEngine<Space>::NativeGraph>(state().engine.native());
  }
  /// Null until the graph is instantiated. A program that does that itself, with flags, stores the result here.
  auto& cuda_graph_exec() const requires detail::HasNativeGraph<Space> { return state().engine.executable(); }
  auto native_graph() const requires detail::HasNativeGraph<Space> { return cuda_graph(); }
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

/// Makes a graph, and has define(its root) add the nodes.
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
