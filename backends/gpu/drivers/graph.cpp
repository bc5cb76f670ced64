#include <heddle/backends/gpu/graph.hpp>

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/device/release.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {
namespace {

struct HostCallback {
  static void call(void* erased) {
    const auto& callback = *static_cast<const HostCallback*>(erased);
    in_host_node = true;
    or_abort([&] { callback.run(callback.context); });
    in_host_node = false;
  }

  void (*run)(void*);
  void* context;
};

}  // namespace

struct CompiledGraph::State {
  State(GpuDevice& owner, void* programs_graph) : device(owner), graph(programs_graph), owns(graph == nullptr) {
    if (owns) graph = driver::create_graph({"making", "a graph"}, device.number());
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (!device.is_running()) return;
    if (executable != nullptr) driver::destroy_executable(executable);
    if (owns) driver::destroy_graph(graph);
  }

  GpuDevice& device;
  void* graph;
  bool owns;
  void* executable = nullptr;
  std::deque<HostCallback> callbacks;
  std::vector<std::unique_ptr<void, void (*)(void*)>> kept;
};

CompiledGraph::CompiledGraph(GpuInstance* instance, void* native)
    : state_(new State(require_instance({"making", "a graph"}, instance).device, native)) {}

void CompiledGraph::retire(void* executable) noexcept {
  state_->executable = executable;
  or_abort([&] {
    std::shared_ptr<State> state(state_);
    if (!wait_for_devices({"ending", "a graph"})) destroy_later(std::move(state));
  });
}

void* CompiledGraph::join(void* const* after, std::size_t count) {
  const Call call{"when_all", "of a graph"};
  state_->device.require(call);
  std::vector<void*> distinct;
  for (void* const node : std::span(after, count)) {
    if (std::ranges::find(distinct, node) == distinct.end()) distinct.push_back(node);
  }
  return driver::add_empty(call, {state_->graph, state_->device.number(), distinct});
}

void* CompiledGraph::add_plan(void* after, const KeptPlan& plan) { return plan.add_to(state_->graph, after); }

void* CompiledGraph::add_host(void* after, Label label, void (*run)(void*), void* context) {
  const Call call{"then_host", label};
  state_->device.require(call);
  state_->callbacks.push_back({run, context});
  return driver::add_host(call, {state_->graph, state_->device.number(), {&after, 1}}, HostCallback::call,
                          &state_->callbacks.back());
}

void CompiledGraph::keep(void* object, void (*destroy)(void*)) { state_->kept.emplace_back(object, destroy); }

void* CompiledGraph::native() const { return state_->graph; }

void* CompiledGraph::make_executable() {
  const Call call{"instantiating", "a graph"};
  state_->device.require(call);
  // Programs set up their Views on one instance and submit to another, with no fence between.
  wait_for_devices(call);
  return driver::instantiate(call, state_->device.number(), state_->graph);
}

void CompiledGraph::launch(void* executable, GpuInstance* instance) {
  const Call call{"submitting", "a graph"};
  GpuInstance& checked = require_instance(call, instance);
  if (checked.capture(call).is_on)
    fail({call.name, " ", label_of(call),
          ": the instance's stream is being captured, and a capture cannot take a graph"});
  driver::launch_graph(call, checked.stream, executable);
  checked.note_work();
}

}  // namespace heddle::detail::gpu
