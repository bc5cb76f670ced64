// Graphs as a program builds them, and the plans that instantiating them makes.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "runtime/work.hpp"

namespace heddle::interpreter {

using Nodes = std::vector<cudaGraphNode_t>;
using UserObjects = std::vector<std::shared_ptr<UserObject>>;

struct Node {
  Work work;
  cudaGraph_t child = nullptr;  ///< Which it owns.
  Nodes dependencies = {};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t original = nullptr;  ///< If it is a clone.
};

struct Graph {
  Nodes nodes;  ///< In the order of their making.
  UserObjects objects;
  bool is_child = false;
  bool is_being_captured = false;
};

/// A graph at one moment. Later changes of the graph do not reach it.
struct Plan {
  struct Step {
    cudaGraphNode_t node;
    Work work;
    std::vector<std::size_t> dependents = {};
    std::size_t dependencies = 0;
  };

  /// Of the steps that may run next, takes one at random. Gives how many ran, which a cycle makes fewer than all.
  std::size_t walk(SeededRandom& random, bool runs) const;

  std::vector<Step> steps;
  UserObjects objects;
};

/// No handle is used twice, and each function fails on one that is not live.
class Graphs {
 public:
  cudaGraph_t create();
  cudaGraph_t clone(cudaGraph_t original);
  void destroy(cudaGraph_t handle);
  Graph& find(cudaGraph_t handle);

  cudaGraphNode_t add(cudaGraph_t graph, std::span<const cudaGraphNode_t> dependencies, Node node);
  void remove(cudaGraphNode_t handle);
  Node& find(cudaGraphNode_t handle);
  /// Fails unless they are different nodes of that graph.
  void require_in(cudaGraph_t graph, std::span<const cudaGraphNode_t> nodes);

  Plan plan(cudaGraph_t handle, SeededRandom& random);

 private:
  std::map<cudaGraph_t, Graph> graphs_;
  std::map<cudaGraphNode_t, Node> nodes_;
  std::uintptr_t last_handle_ = 0;
};

}  // namespace heddle::interpreter
