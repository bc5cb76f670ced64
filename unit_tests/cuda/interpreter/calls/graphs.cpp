// The runtime's functions that make, print, instantiate and launch whole graphs, and those for user objects.
#include <algorithm>
#include <climits>
#include <fstream>
#include <iomanip>
#include <map>
#include <memory>

#include "runtime/operations.hpp"
#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

struct Executable {
  std::shared_ptr<const Plan> plan;  ///< A launch keeps the one that it was given.
  unsigned long long flags;
  Mark last_launch = {};
};

/// The references that the program itself holds.
struct HeldObject {
  std::weak_ptr<UserObject> object;
  UserObjects references;
};

template <class Handle, class Value>
std::map<Handle, Value>& table() {
  static auto* const all = new std::map<Handle, Value>;
  return *all;
}

template <class Handle, class Value>
Handle enter(Value value) {
  static std::uintptr_t last_handle = 0;
  return table<Handle, Value>().emplace(reinterpret_cast<Handle>(++last_handle), std::move(value)).first->first;
}

Executable& find_executable(cudaGraphExec_t handle) {
  const auto found = table<cudaGraphExec_t, Executable>().find(handle);
  if (found == table<cudaGraphExec_t, Executable>().end())
    fail(cudaErrorInvalidValue, "an executable graph is used that was destroyed, or never made");
  return found->second;
}

HeldObject& find_object(cudaUserObject_t handle, unsigned count) {
  require(count != 0 && count <= INT_MAX);
  const auto found = table<cudaUserObject_t, HeldObject>().find(handle);
  if (found == table<cudaUserObject_t, HeldObject>().end() || found->second.object.expired())
    fail(cudaErrorInvalidValue, "a user object is used that was destroyed, or never made");
  return found->second;
}

void drop_references(UserObjects& holder, const std::shared_ptr<UserObject>& object, unsigned count) {
  if (std::ranges::count(holder, object) < count)
    fail(cudaErrorInvalidValue, "more references to a user object are given up than are held");
  for (; count > 0; --count) holder.erase(std::ranges::find(holder, object));
}

std::string label_of(const Work& work) {
  switch (work.type) {
    case cudaGraphNodeTypeKernel:
      return std::string(work.kernel->launch.kernel->name);
    case cudaGraphNodeTypeMemcpy:
      return "MEMCPY";
    case cudaGraphNodeTypeMemset:
      return "MEMSET";
    case cudaGraphNodeTypeHost:
      return "HOST";
    case cudaGraphNodeTypeGraph:
      return "GRAPH";
    case cudaGraphNodeTypeMemAlloc:
      return "MEM_ALLOC";
    case cudaGraphNodeTypeMemFree:
      return "MEM_FREE";
    default:
      return "EMPTY";
  }
}

void print_dot(std::ostream& out, Graphs& graphs, cudaGraph_t graph) {
  out << "subgraph cluster_" << address_of(graph) << " {\n";
  for (cudaGraphNode_t handle : graphs.find(graph).nodes) {
    const Node& node = graphs.find(handle);
    out << "node_" << address_of(handle) << " [label=" << std::quoted(label_of(node.work)) << "];\n";
    for (cudaGraphNode_t before : node.dependencies)
      out << "node_" << address_of(before) << " -> node_" << address_of(handle) << ";\n";
    if (node.child != nullptr) print_dot(out, graphs, node.child);
  }
  out << "}\n";
}

cudaGraphExecUpdateResult compare_shapes(const Plan& old, const Plan& next) {
  if (!std::ranges::equal(old.steps, next.steps, {}, &Plan::Step::dependents, &Plan::Step::dependents))
    return cudaGraphExecUpdateErrorTopologyChanged;
  const auto type = [](const Plan::Step& step) { return step.work.type; };
  return std::ranges::equal(old.steps, next.steps, {}, type, type) ? cudaGraphExecUpdateSuccess
                                                                   : cudaGraphExecUpdateErrorNodeTypeChanged;
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  return serve([&](Runtime& runtime) {
    require(pGraph != nullptr && flags == 0);
    *pGraph = runtime.graphs.create();
  });
}
cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return serve([&](Runtime& runtime) { *pGraphClone = runtime.graphs.clone(originalGraph); });
}
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* pNode, cudaGraphNode_t originalNode, cudaGraph_t clonedGraph) {
  return serve([&](Runtime& runtime) {
    runtime.graphs.find(originalNode);
    const Nodes& nodes = runtime.graphs.find(clonedGraph).nodes;
    const auto found = std::ranges::find(nodes, originalNode,
                                         [&](cudaGraphNode_t node) { return runtime.graphs.find(node).original; });
    require(found != nodes.end());
    *pNode = *found;
  });
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return serve([&](Runtime& runtime) {
    const Graph& found = runtime.graphs.find(graph);
    if (found.is_child) fail(cudaErrorInvalidValue, "a graph is destroyed that a node owns");
    if (found.is_being_captured) fail(cudaErrorIllegalState, "a graph is destroyed while it is being captured");
    runtime.graphs.destroy(graph);
  });
}
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return serve([&](Runtime& runtime) {
    require(path != nullptr);
    runtime.graphs.find(graph);
    std::ofstream out(path);
    out << "digraph dot {\n";
    print_dot(out, runtime.graphs, graph);
    require(!(out << "}\n").flush().fail(), cudaErrorOperatingSystem);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph, unsigned long long flags) {
  return serve([&](Runtime& runtime) {
    require(pGraphExec != nullptr);
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
      fail(cudaErrorNotSupported, "graphs that a kernel launches are unknown");
    *pGraphExec =
        enter<cudaGraphExec_t>(Executable{std::make_shared<Plan>(runtime.graphs.plan(graph, runtime.random)), flags});
  });
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(pGraphExec, graph, flags);
}
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graphExec, unsigned long long* flags) {
  return serve([&](Runtime& /*runtime*/) { *flags = find_executable(graphExec).flags; });
}
/// Launches that are queued still run.
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return serve([&](Runtime& /*runtime*/) {
    find_executable(graphExec);
    table<cudaGraphExec_t, Executable>().erase(graphExec);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  return serve([&](Runtime& runtime) {
    require(resultInfo != nullptr);
    Executable& executable = find_executable(hGraphExec);
    Plan next = runtime.graphs.plan(hGraph, runtime.random);
    *resultInfo = {compare_shapes(*executable.plan, next), nullptr, nullptr};
    require(resultInfo->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    // It is still known by the nodes that it was made from.
    for (std::size_t k = 0; k < next.steps.size(); ++k) next.steps[k].node = executable.plan->steps[k].node;
    executable.plan = std::make_shared<Plan>(std::move(next));
  });
}
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* pNodeParams) {
  return serve([&](Runtime& runtime) {
    runtime.graphs.find(node);
    Executable& executable = find_executable(hGraphExec);
    Plan next = *executable.plan;
    const auto step = std::ranges::find(next.steps, node, &Plan::Step::node);
    require(step != next.steps.end() && step->work.kernel != nullptr &&
            step->work.kernel->launch.device == current_device());
    step->work = kernel_work(runtime, pNodeParams);
    executable.plan = std::make_shared<Plan>(std::move(next));
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    find_executable(graphExec);
    runtime.captures.require_uncaptured(*runtime.usable(stream), "cudaGraphUpload");
  });
}
/// A launch follows the last launch of the same executable, in whichever stream that was.
cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    Executable& executable = find_executable(graphExec);
    const std::shared_ptr<Stream>& queue = runtime.usable(stream);
    runtime.captures.require_uncaptured(*queue, "cudaGraphLaunch");
    runtime.streams.enqueue(queue, [plan = executable.plan, &runtime] { plan->walk(runtime.random, true); },
                            {executable.last_launch});
    executable.last_launch = runtime.streams.end_of(queue);
    if (runtime.launches_block) Streams::wait_for(executable.last_launch);
  });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object_out, void* ptr, cudaHostFn_t destroy,
                                 unsigned initialRefcount, unsigned flags) {
  return serve([&](Runtime& /*runtime*/) {
    require(object_out != nullptr && destroy != nullptr && initialRefcount != 0 && initialRefcount <= INT_MAX &&
            flags == cudaUserObjectNoDestructorSync);
    std::erase_if(table<cudaUserObject_t, HeldObject>(),
                  [](const auto& entry) { return entry.second.object.expired(); });
    const auto object = std::make_shared<UserObject>(destroy, ptr);
    *object_out = enter<cudaUserObject_t>(HeldObject{object, UserObjects(initialRefcount, object)});
  });
}
cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return serve([&](Runtime& /*runtime*/) {
    HeldObject& held = find_object(object, count);
    held.references.insert(held.references.end(), count, held.object.lock());
  });
}
cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return serve([&](Runtime& /*runtime*/) {
    HeldObject& held = find_object(object, count);
    drop_references(held.references, held.object.lock(), count);
  });
}
cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags) {
  return serve([&](Runtime& runtime) {
    require(flags == 0 || flags == cudaGraphUserObjectMove);
    UserObjects& references = runtime.graphs.find(graph).objects;
    HeldObject& held = find_object(object, count);
    const std::shared_ptr<UserObject> retained = held.object.lock();
    if (flags == cudaGraphUserObjectMove) drop_references(held.references, retained, count);
    references.insert(references.end(), count, retained);
  });
}
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return serve([&](Runtime& runtime) {
    drop_references(runtime.graphs.find(graph).objects, find_object(object, count).object.lock(), count);
  });
}
