// The runtime's functions that add, describe and remove a graph's nodes and edges.
#include <algorithm>

#include "calls/edges.hpp"
#include "runtime/operations.hpp"
#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

/// The dependencies are checked before the node is made.
template <class Make>
cudaError_t add_node(cudaGraphNode_t* handle, cudaGraph_t graph, const cudaGraphNode_t* dependencies, std::size_t count,
                     const Make& make) {
  return serve([&](Runtime& runtime) {
    require(handle != nullptr);
    const Nodes before = nodes_in(dependencies, count);
    runtime.graphs.require_in(graph, before);
    *handle = runtime.graphs.add(graph, before, make(runtime));
  });
}

Node copy_node(const Copy& copy) {
  require(!copy.shape.is_empty());
  return {copy_work(copy)};
}

Node& find_typed(Runtime& runtime, cudaGraphNode_t handle, cudaGraphNodeType type) {
  Node& node = runtime.graphs.find(handle);
  require(node.work.type == type);
  return node;
}

Nodes& dependencies_to_change(Runtime& runtime, cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
  runtime.graphs.require_in(graph, Nodes{from, to});
  return runtime.graphs.find(to).dependencies;
}

}  // namespace

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph, const cudaGraphNode_t* pDependencies,
                                  size_t numDependencies) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [](Runtime& /*runtime*/) { return Node(); });
}
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph, const cudaGraphNode_t* pDependencies,
                                   size_t numDependencies, const cudaKernelNodeParams* pNodeParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies,
                  [&](Runtime& runtime) { return Node{kernel_work(runtime, pNodeParams)}; });
}
cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph, const cudaGraphNode_t* pDependencies,
                                 size_t numDependencies, const cudaHostNodeParams* pNodeParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [&](Runtime& /*runtime*/) {
    require(pNodeParams != nullptr);
    return Node{host_work(pNodeParams->fn, pNodeParams->userData)};
  });
}
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                       const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                       cudaGraph_t childGraph) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [&](Runtime& runtime) {
    require(childGraph != graph);
    return Node{{cudaGraphNodeTypeGraph}, runtime.graphs.clone(childGraph)};
  });
}
cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph, const cudaGraphNode_t* pDependencies,
                                   size_t numDependencies, const cudaMemcpy3DParms* pCopyParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [&](Runtime& /*runtime*/) {
    require(pCopyParams != nullptr);
    return copy_node(copy_of(*pCopyParams));
  });
}
cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies, size_t numDependencies, void* dst,
                                     const void* src, size_t count, cudaMemcpyKind /*kind*/) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [&](Runtime& /*runtime*/) {
    return copy_node({{address_of(dst)}, {address_of(src)}, {count}});
  });
}
cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph, const cudaGraphNode_t* pDependencies,
                                   size_t numDependencies, const cudaMemsetParams* pMemsetParams) {
  return add_node(pGraphNode, graph, pDependencies, numDependencies, [&](Runtime& /*runtime*/) {
    require(pMemsetParams != nullptr);
    const cudaMemsetParams& fill = *pMemsetParams;
    const Shape shape{fill.width * fill.elementSize, fill.height};
    require(!shape.is_empty() && fill.elementSize <= 4 && fill.elementSize != 3 &&
            address_of(fill.dst) % fill.elementSize == 0);
    return Node{fill_work(current_device(), {address_of(fill.dst), fill.pitch}, shape, fill.value, fill.elementSize)};
  });
}
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return serve([&](Runtime& runtime) { runtime.graphs.remove(node); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* pType) {
  return serve([&](Runtime& runtime) { *pType = runtime.graphs.find(node).work.type; });
}
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* pGraph) {
  return serve([&](Runtime& runtime) { *pGraph = find_typed(runtime, node, cudaGraphNodeTypeGraph).child; });
}
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* pNodeParams) {
  return serve([&](Runtime& runtime) {
    KernelCall& call = *find_typed(runtime, node, cudaGraphNodeTypeKernel).work.kernel;
    *pNodeParams = {const_cast<void*>(call.host_address),
                    call.launch.grid,
                    call.launch.block,
                    static_cast<unsigned>(call.launch.shared_bytes),
                    call.arguments.data(),
                    nullptr};
  });
}
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* pNodeParams) {
  return serve([&](Runtime& runtime) {
    find_typed(runtime, node, cudaGraphNodeTypeKernel).work = kernel_work(runtime, pNodeParams);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     HEDDLE_SINCE_CUDA_13(const cudaGraphEdgeData* edgeData, ) size_t numDependencies) {
  return serve([&](Runtime& runtime) {
    HEDDLE_SINCE_CUDA_13(require_plain_edges(edgeData, numDependencies);)
    const Nodes first = nodes_in(from, numDependencies), second = nodes_in(to, numDependencies);
    for (std::size_t k = 0; k < numDependencies; ++k) {
      Nodes& before = dependencies_to_change(runtime, graph, first[k], second[k]);
      if (std::ranges::count(before, first[k]) != 0) fail(cudaErrorInvalidValue, "a dependency is given twice");
      before.push_back(first[k]);
    }
  });
}
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        HEDDLE_SINCE_CUDA_13(const cudaGraphEdgeData* edgeData, )
                                            size_t numDependencies) {
  return serve([&](Runtime& runtime) {
    HEDDLE_SINCE_CUDA_13(require_plain_edges(edgeData, numDependencies);)
    const Nodes first = nodes_in(from, numDependencies), second = nodes_in(to, numDependencies);
    for (std::size_t k = 0; k < numDependencies; ++k)
      require(std::erase(dependencies_to_change(runtime, graph, first[k], second[k]), first[k]) != 0);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
  return serve([&](Runtime& runtime) { give_nodes(runtime.graphs.find(graph).nodes, nodes, numNodes); });
}
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* pRootNodes, size_t* pNumRootNodes) {
  return serve([&](Runtime& runtime) {
    Nodes roots = runtime.graphs.find(graph).nodes;
    std::erase_if(roots, [&](cudaGraphNode_t node) { return !runtime.graphs.find(node).dependencies.empty(); });
    give_nodes(roots, pRootNodes, pNumRootNodes);
  });
}
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              HEDDLE_SINCE_CUDA_13(cudaGraphEdgeData* edgeData, ) size_t* numEdges) {
  return serve([&](Runtime& runtime) {
    require(numEdges != nullptr && (from == nullptr) == (to == nullptr));
    HEDDLE_SINCE_CUDA_13(give_plain_edges(edgeData, from, numEdges);)
    Nodes first, second;
    for (cudaGraphNode_t node : runtime.graphs.find(graph).nodes) {
      const Nodes& before = runtime.graphs.find(node).dependencies;
      first.insert(first.end(), before.begin(), before.end());
      second.resize(first.size(), node);
    }
    std::size_t room = from != nullptr ? *numEdges : 0;
    give_nodes(first, from, &room);
    give_nodes(second, to, numEdges);
  });
}
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* pDependencies,
                                         HEDDLE_SINCE_CUDA_13(cudaGraphEdgeData* edgeData, ) size_t* pNumDependencies) {
  return serve([&](Runtime& runtime) {
    HEDDLE_SINCE_CUDA_13(give_plain_edges(edgeData, pDependencies, pNumDependencies);)
    give_nodes(runtime.graphs.find(node).dependencies, pDependencies, pNumDependencies);
  });
}
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* pDependentNodes,
                                           HEDDLE_SINCE_CUDA_13(cudaGraphEdgeData* edgeData, )
                                               size_t* pNumDependentNodes) {
  return serve([&](Runtime& runtime) {
    HEDDLE_SINCE_CUDA_13(give_plain_edges(edgeData, pDependentNodes, pNumDependentNodes);)
    Nodes after = runtime.graphs.find(runtime.graphs.find(node).graph).nodes;
    std::erase_if(after, [&](cudaGraphNode_t other) {
      return std::ranges::count(runtime.graphs.find(other).dependencies, node) == 0;
    });
    give_nodes(after, pDependentNodes, pNumDependentNodes);
  });
}
