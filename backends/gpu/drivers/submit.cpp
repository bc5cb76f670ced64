// Queues planned launches, copies and fills.
#include <memory>
#include <mutex>

#include <heddle/backends/gpu/drivers/plan.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::gpu {
namespace {

void submit_plan(const GpuLaunch& launch, const LaunchPlan& plan, const GpuInstance& instance) {
  if (plan.grid.blocks == 0) return;
  const KernelArguments indirect = {{"", 1}, {&plan.addresses, sizeof(Addresses)}};
  driver::launch(launch.call, instance.stream, launch.kernel, plan.grid,
                 plan.addresses.body != nullptr ? indirect : launch.arguments);
  instance.device.note_work();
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
      if (buffer->bytes > most_kept_bytes) buffer->clear(instance_.device);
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
  submit_plan(launch, plan_launch(launch, instance, instance.workspace), instance);
}

struct KeptPlan::State {
  State(const GpuLaunch& planned, GpuDevice& owner) : launch(planned), device(owner) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { workspace.clear(device); }

  const GpuLaunch& launch;
  GpuDevice& device;
  Workspace workspace;
  LaunchPlan plan;
};

KeptPlan::KeptPlan(const GpuLaunch& launch) {
  const GpuInstance& instance = require_instance(launch.call, launch.instance);
  auto state = std::make_unique<State>(launch, instance.device);
  state->plan = plan_launch(launch, instance, state->workspace);
  // Any instance may then use the workspace.
  const Workspace& used = state->workspace;
  if (used.scratch.bytes + used.counter.bytes + used.tagged.bytes != 0)
    driver::wait_for_stream(launch.call, instance.stream);
  state_ = state.release();
}

KeptPlan::~KeptPlan() { delete state_; }

void KeptPlan::submit(GpuInstance* instance) const {
  const Call& call = state_->launch.call;
  if (tools::awaits(call)) return tools::report_kernel(call, device_word(instance), [&] { submit(instance); });
  const GpuInstance& checked = require_instance(call, instance);
  if (&checked.device != &state_->device) fail({call.name, " ", call.label, ": it was planned for another device"});
  submit_plan(state_->launch, state_->plan, checked);
}

void drive_transfer(const Call& call, GpuInstance* instance, void* to, const void* from, std::size_t bytes) {
  const GpuInstance& checked = require_instance(call, instance);
  driver::copy(call, checked.stream, to, from, bytes);
  checked.device.note_work();
}

void drive_zero(const Call& call, GpuInstance* instance, void* data, std::size_t bytes) {
  if (tools::awaits(call) && bytes != 0)
    return tools::report_kernel(call, device_word(instance), [&] { drive_zero(call, instance, data, bytes); });
  const GpuInstance& checked = require_instance(call, instance);
  if (bytes == 0) return;
  driver::zero(call, checked.stream, data, bytes);
  checked.device.note_work();
}

}  // namespace heddle::detail::gpu
