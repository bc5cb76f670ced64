// The emulated device's graphs. A submission runs its nodes in any order that the edges allow.
#include <deque>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <heddle/backends/check/work.hpp>

namespace heddle::detail {
namespace check {
namespace {

struct EmulatedNode {
  std::size_t number;
  std::vector<std::size_t> after;
  DeviceOperation operation;
  std::function<void(DeviceOperation)> run;  ///< Empty if it only joins others.
};

using EmulatedGraph = std::deque<EmulatedNode>;

struct ExecutableGraph {
  explicit ExecutableGraph(const EmulatedGraph& graph) : nodes(graph), before(graph.size()) {
    for (EmulatedNode& node : nodes) {
      auto ancestors = std::make_shared<NodeSet>(device->watch != nullptr ? node.number : 0);
      for (const std::size_t earlier : node.after) {
        before[earlier].push_back(node.number);
        if (device->watch != nullptr) ancestors->add(earlier, *nodes[earlier].operation.ancestors);
      }
      node.operation.node = node.number;
      node.operation.ancestors = std::move(ancestors);
    }
  }

  void run(const DeviceOperation& submission) const {
    std::vector<std::size_t> unmet, ready;
    for (const EmulatedNode& node : nodes) {
      unmet.push_back(node.after.size());
      if (node.after.empty()) ready.push_back(node.number);
    }
    while (!ready.empty()) {
      std::swap(ready[device->random.below(ready.size())], ready.back());
      const EmulatedNode& node = nodes[ready.back()];
      ready.pop_back();
      if (node.run) {
        DeviceOperation operation = node.operation;
        operation.instance = submission.instance;
        operation.position = submission.position;
        operation.queued_at = submission.queued_at;
        operation.follows = submission.follows;
        node.run(std::move(operation));
      }
      for (const std::size_t later : before[node.number]) {
        if (--unmet[later] == 0) ready.push_back(later);
      }
    }
  }

  EmulatedGraph nodes;
  std::vector<std::vector<std::size_t>> before;  ///< For each node, those that name it.
  Frontier last_submission;
};

void* add_node(const gpu::driver::NodePlace& place, DeviceOperation operation,
               std::function<void(DeviceOperation)> run) {
  auto& graph = *static_cast<EmulatedGraph*>(place.graph);
  EmulatedNode node = {graph.size(), {}, std::move(operation), std::move(run)};
  for (void* const earlier : place.after) node.after.push_back(static_cast<const EmulatedNode*>(earlier)->number);
  return &graph.emplace_back(std::move(node));
}

void run_host_node(DeviceOperation operation, void (*run)(void*), void* context) {
  device->host_node = device->watch != nullptr ? &device->watch->begin(operation) : &operation;
  hook_state.in_host_node = true;
  hook_state.busy = false;
  run(context);
  hook_state.busy = true;
  hook_state.in_host_node = false;
  device->host_node = nullptr;
}

}  // namespace
}  // namespace check

namespace gpu::driver {

void* create_graph(const Call& /*call*/, int /*device*/) {
  const check::Unwatched unwatched;
  return new check::EmulatedGraph;
}

void destroy_graph(void* graph) noexcept {
  const check::Unwatched unwatched;
  delete static_cast<check::EmulatedGraph*>(graph);
}

void* add_empty(const Call& call, const NodePlace& place) {
  const check::DeviceLock lock;
  return check::add_node(place, {call.name, ""}, nullptr);
}

void* add_kernel(const Call& call, const NodePlace& place, const GpuKernel& kernel, const Grid& grid,
                 const KernelArguments& arguments) {
  const check::DeviceLock lock;
  const check::KernelWork work(call, place.device, kernel, grid, arguments);
  return check::add_node(place, work.operation, [work](check::DeviceOperation launch) { work.run(std::move(launch)); });
}

void* add_host(const Call& call, const NodePlace& place, void (*run)(void*), void* context) {
  const check::DeviceLock lock;
  return check::add_node(place, check::describe(call, place.device), [=](check::DeviceOperation operation) {
    check::run_host_node(std::move(operation), run, context);
  });
}

void* instantiate(const Call& /*call*/, int /*device*/, void* graph) {
  const check::DeviceLock lock;
  return new check::ExecutableGraph(*static_cast<const check::EmulatedGraph*>(graph));
}

void launch_graph(const Call& call, GpuStream stream, void* executable) {
  const check::DeviceLock lock;
  auto* const graph = static_cast<check::ExecutableGraph*>(executable);
  check::Queues& queues = check::device->queues;
  check::Stream& queue = check::queue_of(call, stream);
  queue.follow(graph->last_submission);
  check::DeviceOperation submission = {call.name, ""};
  check::announce(submission, queue);
  queues.add(queue, {[graph, submission] { graph->run(submission); }, 0, submission.queued_at});
  graph->last_submission = queues.frontier_of(queue);
}

void destroy_executable(void* executable) noexcept {
  const check::Unwatched unwatched;
  delete static_cast<check::ExecutableGraph*>(executable);
}

// Check has no call that would begin a capture.
StreamCapture capture_of(const Call& /*call*/, GpuStream /*stream*/) { return {}; }
bool has_capture(const Call& /*call*/, int /*device*/) { return false; }
void watch_graph(const Call& /*call*/, int /*device*/, void* /*graph*/, void (*done)(void*), void* context) {
  done(context);
}

}  // namespace gpu::driver
}  // namespace heddle::detail
