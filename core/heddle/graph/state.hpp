// What the handles of one graph share.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <type_traits>
#include <utility>
#include <vector>

#include <heddle/graph/in_order.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail {

template <class Space>
struct EngineOf {
  using type = InOrder<Space>;
};
template <class Space>
requires(!Backend<Space>::is_synchronous) struct EngineOf<Space> {
  using type = typename Backend<Space>::Graph;
};
template <class Space>
using GraphEngine = typename EngineOf<Space>::type;

/// A space whose graphs a program can also reach through the device's own interface.
template <class Space>
concept HasNativeGraph = requires {
  typename GraphEngine<Space>::NativeGraph;
};

template <class Space>
struct GraphState {
  template <class... Native>
  explicit GraphState(const Space& instance, Native... native)
      : space(instance), engine(instance, native...), root(engine.join(nullptr, 0)) {}

  /// Has the graph own what a node refers to.
  template <class T>
  void keep(std::unique_ptr<T> object) {
    engine.keep(object.release(), [](void* kept) { delete static_cast<T*>(kept); });
  }

  Space space;
  std::mutex mutex;  ///< Guards what follows.
  GraphEngine<Space> engine;
  void* root;
  std::vector<std::function<void(const Space&)>> checks;  ///< To make before each submission.
};

/// A node, without the types of its reference. It does not keep its graph alive.
template <class Space>
struct NodeHandle {
  std::weak_ptr<GraphState<Space>> graph;
  void* node = nullptr;
};

/// Keeps a graph alive and locked while a node is added. Fails if the graph can take no more nodes.
template <class Space>
class Adding {
 public:
  Adding(const Call& call, const NodeHandle<Space>& after) : graph_(after.graph.lock()) {
    if (graph_ == nullptr)
      fail({call.name, " ", label_of(call), ": the node is of no graph, or its graph is destroyed"});
    lock_ = std::unique_lock(graph_->mutex);
    if (graph_->engine.is_instantiated())
      fail({call.name, " ", label_of(call), ": the graph is instantiated or submitted, so it can take no more nodes"});
  }

  GraphState<Space>* operator->() const { return graph_.get(); }
  bool holds(const NodeHandle<Space>& node) const { return node.graph.lock() == graph_; }
  NodeHandle<Space> handle(void* node) const { return {graph_, node}; }

 private:
  std::shared_ptr<GraphState<Space>> graph_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace heddle::detail
