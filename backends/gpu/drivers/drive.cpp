// The drivers: each lays out its pattern's memory, and launches.
#include <algorithm>
#include <climits>
#include <mutex>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/drivers/grid.hpp>
#include <heddle/backends/gpu/launch.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::gpu {
namespace {

/// What a block's values may take of shared memory, so that several blocks stay resident.
constexpr std::size_t shared_budget = 32 << 10;
/// More scratch than this is not kept for the next launch.
constexpr std::size_t most_kept_scratch = 32 << 20;

/// One launch's hold on its instance.
class Session {
 public:
  explicit Session(const GpuLaunch& launch)
      : launch_(launch), instance_(require_instance(launch.call, launch.instance)), lock_(instance_.launching) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    for (GpuBuffer* buffer : {&instance_.scratch, &instance_.tagged, &instance_.mailbox}) {
      if (buffer->bytes > most_kept_scratch) buffer->clear();
    }
  }

  /// Gets the pattern's scratch, and after it the room for the teams' scratch and for large parameters.
  char* scratch(const Grid& grid, std::size_t bytes) {
    const auto padded = [](std::size_t size) { return round_up(size, driver::allocation_alignment); };
    const KernelArguments& arguments = launch_.arguments;
    GpuTeamShape* const shape = launch_.shape;
    const std::size_t level1 = padded(bytes);
    const std::size_t body = level1 + (shape != nullptr ? padded(grid.blocks * shape->scratch_bytes[1]) : 0);
    const std::size_t functor = body + padded(arguments.body.size);
    const bool indirect = arguments.body.size + arguments.functor.size > most_parameter_bytes;
    instance_.scratch.reserve(launch_.call, indirect ? functor + arguments.functor.size : body, instance_);

    char* const start = instance_.scratch.data;
    if (indirect) addresses_ = {start + body, start + functor};
    if (shape != nullptr) {
      shape->level1 = start + level1;
      shape->reused = grid.blocks < launch_.size;
    }
    return start;
  }

  unsigned* counter() {
    if (instance_.counter.reserve(launch_.call, sizeof(unsigned), instance_)) zero(instance_.counter);
    return reinterpret_cast<unsigned*>(instance_.counter.data);
  }

  /// Words none of which has the epoch that is returned in `plan`.
  void tagged_words(std::size_t count, ScanPlan& plan) {
    if (instance_.tagged.reserve(launch_.call, count * 8, instance_) || instance_.epoch == UINT_MAX) {
      zero(instance_.tagged);
      instance_.epoch = 0;
    }
    plan.tagged = reinterpret_cast<std::uint64_t*>(instance_.tagged.data);
    plan.epoch = ++instance_.epoch;
  }

  void* mailbox(const GpuValues& values) {
    if (values.deliver == nullptr) return nullptr;
    instance_.mailbox.reserve(launch_.call, values.element_bytes * std::max<std::size_t>(values.count, 1), instance_);
    return instance_.mailbox.data;
  }

  /// After `scratch`.
  void launch(Grid grid, const GpuValues* values = nullptr) {
    grid.iterations = launch_.size;
    grid.has_teams = launch_.shape != nullptr;
    if (grid.has_teams) grid.shape = *launch_.shape;
    const Call& call = launch_.call;
    KernelArguments arguments = launch_.arguments;
    if (addresses_.body != nullptr) {
      driver::copy(call, instance_.stream, const_cast<void*>(addresses_.body), arguments.body.data,
                   arguments.body.size);
      driver::copy(call, instance_.stream, const_cast<void*>(addresses_.functor), arguments.functor.data,
                   arguments.functor.size);
      arguments = {{"", 1}, {&addresses_, sizeof(addresses_)}};
    }
    driver::launch(call, instance_.stream, launch_.kernel, grid, arguments);
    note_work();
    if (values == nullptr || values->deliver == nullptr) return;
    driver::wait_for_stream(call, instance_.stream);
    values->deliver(values->reduction, instance_.mailbox.data);
  }

 private:
  void zero(const GpuBuffer& buffer) const { driver::zero(launch_.call, instance_.stream, buffer.data, buffer.bytes); }

  const GpuLaunch& launch_;
  GpuInstance& instance_;
  std::scoped_lock<std::mutex> lock_;
  Addresses addresses_ = {};
};

/// Gives each thread an array of its own: in shared memory if a block's fit there, and otherwise in the scratch, of
/// which it returns the bytes for one block.
std::size_t place_arrays(const GpuLaunch& launch, const GpuValues& values, Grid& grid, ReducePlan& plan) {
  plan.stride = values.element_bytes * (values.count | 1);  // Odd, so that neighbours use different banks.
  plan.offset = round_up(grid.shared_bytes, values.alignment);
  const auto bytes = [&] { return std::size_t{grid.threads} * grid.lanes * plan.stride; };
  if (launch.shape == nullptr) {
    const bool warp_fits = plan.offset + warp_size * plan.stride <= shared_budget;
    while (grid.threads > 1 && plan.offset + bytes() > (warp_fits ? shared_budget : scratch_budget)) grid.threads /= 2;
  }
  if (plan.offset + bytes() > shared_budget) return bytes();
  grid.shared_bytes = plan.offset + bytes();
  return 0;
}

}  // namespace

void drive_for(const GpuLaunch& launch) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance), [&] { drive_for(launch); });
  const GridChooser chooser(launch);
  Grid grid = chooser.block(true);
  if (launch.size == 0) return;
  if (launch.shape == nullptr) grid.shared_bytes = 0;
  grid.blocks = chooser.blocks_to_cover(grid);
  Session session(launch);
  session.scratch(grid, 0);
  session.launch(grid);
}

void drive_reduce(const GpuLaunch& launch, const GpuValues& values, ReducePlan& plan) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance), [&] { drive_reduce(launch, values, plan); });
  const GridChooser chooser(launch);
  Grid grid = chooser.block(false);
  const std::size_t block_bytes = values.is_array ? place_arrays(launch, values, grid, plan) : 0;
  grid.blocks = chooser.blocks_to_cover(grid);
  if (grid.blocks > chooser.device().multiprocessors) grid.blocks = std::min(grid.blocks, chooser.resident(grid));
  if (block_bytes != 0) {
    const std::size_t affordable = std::max<std::size_t>(scratch_budget / block_bytes, 1);
    grid.blocks = static_cast<unsigned>(std::min<std::size_t>(grid.blocks, affordable));
  }
  const std::uint64_t workers = std::uint64_t{grid.blocks} * (launch.shape != nullptr ? 1 : grid.threads);
  plan.rounds = launch.size / workers;  // NOLINT(clang-analyzer-core.DivideZero): a grid has at least one block
  plan.rest = launch.size % workers;

  Session session(launch);
  const std::size_t slot_bytes = round_up(grid.blocks * values.element_bytes * values.count, values.alignment);
  char* const scratch = session.scratch(grid, slot_bytes + grid.blocks * block_bytes);
  plan.slots = scratch;
  plan.values = block_bytes != 0 ? scratch + slot_bytes : nullptr;
  plan.arrived = session.counter();
  plan.mailbox = session.mailbox(values);
  session.launch(grid, &values);
}

void drive_scan(const GpuLaunch& launch, const GpuValues& values, ScanPlan& plan) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance), [&] { drive_scan(launch, values, plan); });
  const GridChooser chooser(launch);
  Grid grid = chooser.block(false);
  const std::size_t bytes = values.element_bytes;
  while (grid.threads > 1 && grid.threads * bytes > shared_budget) grid.threads /= 2;

  // An odd number of items keeps the threads on different banks when each walks its own.
  const std::uint64_t to_fill_device = divide_up(launch.size, grid.threads * chooser.device().multiprocessors);
  const std::uint64_t most_items = std::clamp<std::uint64_t>(shared_budget / (grid.threads * bytes), 1, 15);
  plan.items = static_cast<unsigned>((std::clamp<std::uint64_t>(to_fill_device, 1, most_items) - 1) | 1);
  const std::size_t tile = std::size_t{grid.threads} * plan.items;
  plan.offset = static_cast<unsigned>(round_up(grid.shared_bytes, values.alignment));
  grid.shared_bytes = plan.offset + tile * bytes;
  chooser.require_shared(grid.shared_bytes);

  const std::uint64_t tiles = divide_up(launch.size, tile);
  if (tiles > INT_MAX) {
    fail({launch.call.name, " ", launch.call.label, ": the range has ", launch.size,
          " indices, but the device can scan at most ", tile * INT_MAX, " of this type"});
  }
  plan.size = launch.size;
  plan.tiles = static_cast<unsigned>(tiles);
  // Blocks look back with a whole warp.
  if (tiles > 1 && grid.threads >= warp_size) grid.blocks = std::min(plan.tiles, chooser.resident(grid));

  Session session(launch);
  session.scratch(grid, 0);
  if (grid.blocks > 1) {
    plan.ticket = session.counter();
    session.tagged_words((tiles + tiles / (warp_size - 1)) * divide_up(bytes, 4), plan);
  }
  plan.mailbox = session.mailbox(values);
  session.launch(grid, &values);
}

void drive_transfer(const Call& call, GpuInstance* instance, void* to, const void* from, std::size_t bytes) {
  driver::copy(call, require_instance(call, instance).stream, to, from, bytes);
  note_work();
}

void drive_zero(const Call& call, GpuInstance* instance, void* data, std::size_t bytes) {
  if (tools::awaits(call) && bytes != 0)
    return tools::report_kernel(call, device_word(instance), [&] { drive_zero(call, instance, data, bytes); });
  const GpuInstance& checked = require_instance(call, instance);
  if (bytes == 0) return;
  driver::zero(call, checked.stream, data, bytes);
  note_work();
}

}  // namespace heddle::detail::gpu
