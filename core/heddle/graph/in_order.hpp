// The graph of a space whose launches are complete when they return. A device's graph has the same members.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <heddle/graph/command.hpp>

namespace heddle::detail {

/// Runs the nodes in the order in which they were added. A node depends only on earlier ones, so that keeps every edge,
/// and the pointers that stand for nodes can all be null.
template <class Space>
class InOrder {
 public:
  explicit InOrder(const Space& /*space*/) {}

  // Each of these gives a new node that follows `after`. What it refers to must last as long as the graph.
  static void* join(void* const* /*after*/, std::size_t /*count*/) { return nullptr; }
  /// Without an `instance` of its own, it runs on that of the submission.
  void* add_kernel(void* /*after*/, Command<Space>& command, const Space* instance) {
    steps_.push_back({&command, nullptr, instance != nullptr ? std::optional(*instance) : std::nullopt});
    return nullptr;
  }
  void* add_host(void* /*after*/, Label /*label*/, void (*run)(void*), void* context) {
    steps_.push_back({context, run, std::nullopt});
    return nullptr;
  }
  /// Calls destroy(object) once the graph is gone, and no submission is running.
  void keep(void* object, void (*destroy)(void*)) { kept_.emplace_back(object, destroy); }

  bool is_instantiated() const { return is_instantiated_; }
  void instantiate() { is_instantiated_ = true; }

  /// The fences wait for what other host threads have launched. Tools know them by these labels.
  void submit(const Space& space) const {
    const Space* last = &space;
    for (const Step& step : steps_) {
      if (step.on_host != nullptr) {
        last->fence("Kokkos::DefaultGraphNode::then_host: fence needed before host callback");
        step.on_host(step.target);
        continue;
      }
      const Space& next = step.instance ? *step.instance : space;
      if (next != *last) last->fence("Kokkos::DefaultGraphNode::execute_node: sync with predecessors");
      static_cast<Command<Space>*>(step.target)->submit(next);
      last = &next;
    }
  }

 private:
  struct Step {
    void* target;
    void (*on_host)(void*);  ///< Null if the target is a command.
    std::optional<Space> instance;
  };

  std::vector<std::unique_ptr<void, void (*)(void*)>> kept_;
  std::vector<Step> steps_;
  bool is_instantiated_ = false;
};

}  // namespace heddle::detail
