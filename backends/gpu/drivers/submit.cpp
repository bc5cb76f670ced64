// Queues planned launches, copies and fills.
#include <memory>
#include <mutex>

#include <heddle/backends/gpu/device/release.hpp>
#include <heddle/backends/gpu/drivers/plan.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/events.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {
namespace {

KernelArguments arguments_of(const GpuLaunch& launch, const LaunchPlan& plan) {
  if (plan.addresses.body == nullptr) return launch.arguments;
  return {{"", 1}, {&plan.addresses, sizeof(Addresses)}};
}

void submit_plan(const GpuLaunch& launch, const LaunchPlan& plan, GpuInstance& instance) {
  if (plan.grid.blocks == 0) return;
  driver::launch(launch.call, instance.stream, launch.kernel, plan.grid, arguments_of(launch, plan));
  instance.note_work();
  if (launch.values == nullptr || launch.values->deliver == nullptr) return;
  driver::wait_for_stream(launch.call, instance.stream);
  launch.values->deliver(launch.values->reduction, plan.mailbox);
}

/// One launch's hold on its instance's workspace.
class WorkspaceLock {
 public:
  explicit WorkspaceLock(GpuInstance& instance) : instance_(instance), lock_(instance.launching) {}
  WorkspaceLock(const WorkspaceLock&) = delete;
  WorkspaceLock& operator=(const WorkspaceLock&) = delete;
  ~WorkspaceLock() {
    constexpr std::size_t most_kept_bytes = 32 << 20;
    Workspace& used = instance_.workspace;
    for (GpuBuffer* buffer : {&used.scratch, &used.tagged, &used.mailbox}) {
      if (buffer->bytes > most_kept_bytes) buffer->clear(instance_);
    }
  }

 private:
  GpuInstance& instance_;
  std::scoped_lock<std::mutex> lock_;
};

}  // namespace

void launch_once(const GpuLaunch& launch) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance), [&] { launch_once(launch); });
  GpuInstance& instance = require_instance(launch.call, launch.instance);
  const WorkspaceLock lock(instance);
  submit_plan(launch, plan_launch(launch, instance, nullptr), instance);
}

struct KeptPlan::State {
  State(const GpuLaunch& planned, GpuDevice& owner) : launch(planned), device(owner) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    const std::vector<MemoryBlock> blocks = workspace.take_blocks();
    if (!blocks.empty()) or_abort([&] { wait_for_devices(launch.call); });
    for (const MemoryBlock block : blocks) free_after_wait(block);
  }

  const GpuLaunch& launch;
  GpuDevice& device;
  Workspace workspace{.is_replayed = true};
  LaunchPlan plan;
};

KeptPlan::KeptPlan(const GpuLaunch& launch) {
  GpuInstance& instance = require_instance(launch.call, launch.instance);
  auto state = std::make_unique<State>(launch, instance.device);
  state->plan = plan_launch(launch, instance, &state->workspace);
  state_ = state.release();
}

KeptPlan::~KeptPlan() { delete state_; }

void* KeptPlan::add_to(void* graph, void* after) const {
  const GpuLaunch& launch = state_->launch;
  if (launch.values != nullptr && launch.values->deliver != nullptr) {
    fail({launch.call.name, " ", label_of(launch.call),
          ": in a graph the result must be a View that the device can write, such as one in SharedHostPinnedSpace"});
  }
  const driver::NodePlace place = {graph, state_->device.number(), {&after, 1}};
  if (state_->plan.grid.blocks == 0) return driver::add_empty(launch.call, place);
  return driver::add_kernel(launch.call, place, launch.kernel, state_->plan.grid, arguments_of(launch, state_->plan));
}

void drive_transfer(const Call& call, GpuInstance* instance, void* to, const void* from, std::size_t bytes) {
  GpuInstance& checked = require_instance(call, instance);
  driver::copy(call, checked.stream, to, from, bytes);
  checked.note_work();
}

void drive_zero(const Call& call, GpuInstance* instance, void* data, std::size_t bytes) {
  if (tools::awaits(call) && bytes != 0)
    return tools::report_kernel(call, device_word(instance), [&] { drive_zero(call, instance, data, bytes); });
  require_instance(call, instance);
  if (bytes == 0) return;
  where_memory_is(call, instance, data, {}, [&](GpuInstance* runner, const void* /*source*/) {
    driver::zero(call, resolve(runner).stream, data, bytes);
    resolve(runner).note_work();
  });
}

}  // namespace heddle::detail::gpu
