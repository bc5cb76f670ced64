#include "runtime/graphs.hpp"

#include <set>
#include <utility>

#include "machine/fault.hpp"

namespace heddle::interpreter {

std::size_t Plan::walk(SeededRandom& random, bool runs) const {
  std::vector<std::size_t> waiting, ready;
  for (const Step& step : steps) {
    if (step.dependencies == 0) ready.push_back(waiting.size());
    waiting.push_back(step.dependencies);
  }
  std::size_t done = 0;
  for (; !ready.empty(); ++done) {
    std::swap(ready[random() % ready.size()], ready.back());
    const Step& step = steps[ready.back()];
    ready.pop_back();
    if (runs) step.work.run();
    for (const std::size_t next : step.dependents) {
      if (--waiting[next] == 0) ready.push_back(next);
    }
  }
  return done;
}

cudaGraph_t Graphs::create() { return graphs_.try_emplace(reinterpret_cast<cudaGraph_t>(++last_handle_)).first->first; }

cudaGraph_t Graphs::clone(cudaGraph_t original) {
  const Graph& source = find(original);
  for (cudaGraphNode_t handle : source.nodes) {
    if (find(handle).work.type == cudaGraphNodeTypeMemAlloc)
      fail(cudaErrorNotSupported, "a graph that allocates memory can be neither cloned nor a child");
  }
  cudaGraph_t copy = create();
  find(copy).objects = source.objects;
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
  for (cudaGraphNode_t handle : source.nodes) {
    Node node = find(handle);
    node.original = handle;
    if (node.child != nullptr) node.child = clone(node.child);
    twins[handle] = add(copy, {}, std::move(node));
  }
  for (const auto& [handle, twin] : twins) {
    for (cudaGraphNode_t before : find(handle).dependencies) find(twin).dependencies.push_back(twins[before]);
  }
  return copy;
}

void Graphs::destroy(cudaGraph_t handle) {
  for (cudaGraphNode_t node : find(handle).nodes) {
    if (find(node).child != nullptr) destroy(find(node).child);
    nodes_.erase(node);
  }
  graphs_.erase(handle);
}

Graph& Graphs::find(cudaGraph_t handle) {
  const auto found = graphs_.find(handle);
  if (found == graphs_.end()) fail(cudaErrorInvalidValue, "a graph is used that was destroyed, or never made");
  return found->second;
}

cudaGraphNode_t Graphs::add(cudaGraph_t graph, std::span<const cudaGraphNode_t> dependencies, Node node) {
  require_in(graph, dependencies);
  node.graph = graph;
  node.dependencies.assign(dependencies.begin(), dependencies.end());
  if (node.child != nullptr) find(node.child).is_child = true;
  auto* const handle = reinterpret_cast<cudaGraphNode_t>(++last_handle_);
  nodes_.emplace(handle, std::move(node));
  return find(graph).nodes.emplace_back(handle);
}

void Graphs::remove(cudaGraphNode_t handle) {
  Graph& graph = find(find(handle).graph);
  if (graph.is_being_captured) fail(cudaErrorIllegalState, "a node is removed from a graph that is being captured");
  std::erase(graph.nodes, handle);
  for (cudaGraphNode_t other : graph.nodes) std::erase(find(other).dependencies, handle);
  if (find(handle).child != nullptr) destroy(find(handle).child);
  nodes_.erase(handle);
}

Node& Graphs::find(cudaGraphNode_t handle) {
  const auto found = nodes_.find(handle);
  if (found == nodes_.end()) fail(cudaErrorInvalidValue, "a node is used that was destroyed, or never made");
  return found->second;
}

void Graphs::require_in(cudaGraph_t graph, std::span<const cudaGraphNode_t> nodes) {
  find(graph);
  std::set<cudaGraphNode_t> seen;
  for (cudaGraphNode_t node : nodes) {
    if (find(node).graph != graph) fail(cudaErrorInvalidValue, "a dependency is on a node of another graph");
    if (!seen.insert(node).second) fail(cudaErrorInvalidValue, "a dependency is given twice");
  }
}

Plan Graphs::plan(cudaGraph_t handle, SeededRandom& random) {
  const Graph& graph = find(handle);
  Plan made{{}, graph.objects};
  std::map<cudaGraphNode_t, std::size_t> places;
  for (cudaGraphNode_t node : graph.nodes) {
    places[node] = made.steps.size();
    Work& work = made.steps.emplace_back(Plan::Step{node, find(node).work}).work;
    if (find(node).child != nullptr)
      work.run = [inner = plan(find(node).child, random), &random] { inner.walk(random, true); };
  }
  for (const auto& [node, place] : places) {
    made.steps[place].dependencies = find(node).dependencies.size();
    for (cudaGraphNode_t before : find(node).dependencies) made.steps[places[before]].dependents.push_back(place);
  }
  if (made.walk(random, false) != made.steps.size()) fail(cudaErrorInvalidValue, "a graph has a cycle");
  return made;
}

}  // namespace heddle::interpreter
