#include <heddle/backends/gpu/drivers/plan.hpp>

#include <algorithm>
#include <climits>

#include <heddle/backends/gpu/drivers/grid.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {
namespace {

/// What a block's values may take of shared memory, so that several blocks stay resident.
constexpr std::size_t shared_budget = 32 << 10;
/// What the arrays of all threads may take of device memory, unless one block needs more.
constexpr std::size_t scratch_budget = std::size_t{256} << 20;

/// Gives a launch its parts of a workspace.
class Planner {
 public:
  Planner(const GpuLaunch& launch, GpuInstance& instance, Workspace* own)
      : launch_(launch), instance_(instance), workspace_(own) {}

  /// Takes blocks from a grid of teams until their scratch of level 1 fits, with `more` bytes for each.
  void fit_teams(Grid& grid, std::size_t more) {
    const std::size_t each = launch_.shape->scratch_bytes[1];
    if (each == 0) return;
    Workspace& used = workspace();
    // A graph holds the memory of all its nodes for as long as it lives.
    const std::size_t budget = instance_.device.properties().team_scratch_bytes / (used.is_replayed ? 8 : 1);
    grid.blocks = static_cast<unsigned>(std::clamp<std::size_t>(budget / each, 1, grid.blocks));
    const KernelArguments& arguments = launch_.arguments;
    const std::size_t rest = arguments.body.size + arguments.functor.size + 4 * driver::allocation_alignment;
    while (grid.blocks > 1 &&
           !used.try_reserve(launch_.call, used.scratch, grid.blocks * (each + more) + rest, instance_))
      grid.blocks /= 2;
  }

  /// Gets the pattern's scratch, and after it the room for the teams' scratch and for large parameters.
  char* scratch(const Grid& grid, std::size_t bytes) {
    const auto padded = [](std::size_t size) { return round_up(size, driver::allocation_alignment); };
    const KernelArguments& arguments = launch_.arguments;
    GpuTeamShape* const shape = launch_.shape;
    const std::size_t level1 = padded(bytes);
    const std::size_t body = level1 + (shape != nullptr ? padded(grid.blocks * shape->scratch_bytes[1]) : 0);
    const std::size_t functor = padded(arguments.body.size);
    const bool indirect = arguments.body.size + arguments.functor.size > most_parameter_bytes;

    char* start = nullptr;
    if (body != 0 || indirect) {
      Workspace& used = workspace();
      const std::size_t parameter_bytes = indirect ? functor + arguments.functor.size : 0;
      reserve(used.scratch, used.is_replayed ? body : body + parameter_bytes);
      start = used.scratch.data;
      if (indirect) {
        char* const place = used.is_replayed ? used.set_aside(launch_.call, parameter_bytes, instance_) : start + body;
        addresses_ = {place, place + functor};
      }
    }
    if (shape != nullptr) {
      shape->level1 = start + level1;
      shape->reused = grid.blocks < launch_.size;
    }
    return start;
  }

  unsigned* counter() {
    GpuBuffer& buffer = workspace().counter;
    if (reserve(buffer, sizeof(unsigned))) write(buffer.data, {nullptr, buffer.bytes});
    return reinterpret_cast<unsigned*>(buffer.data);
  }

  /// A ticket, and words none of which has the number of a scan to come. Those numbers wrap, so a workspace that scans
  /// share is cleared before then. One scan that is submitted again and again overwrites all of its words each time.
  void tagged_words(std::size_t count, ScanPlan& plan) {
    constexpr std::size_t ticket_words = driver::allocation_alignment / 8;
    Workspace& used = workspace();
    if (reserve(used.tagged, (ticket_words + count) * 8) || used.scans == UINT_MAX) {
      write(used.tagged.data, {nullptr, used.tagged.bytes});
      used.scans = 0;
    }
    ++used.scans;
    plan.ticket = reinterpret_cast<std::uint64_t*>(used.tagged.data);
    plan.tagged = plan.ticket + ticket_words;
  }

  void* mailbox() {
    const GpuValues& values = *launch_.values;
    if (values.deliver == nullptr) return nullptr;
    GpuBuffer& buffer = workspace().mailbox;
    if (captured_ != nullptr) {
      fail({launch_.call.name, " ", label_of(launch_.call),
            ": the instance's stream is being captured, so the result must be a View that the device can write"});
    }
    reserve(buffer, values.element_bytes * std::max<std::size_t>(values.count, 1));
    return mailbox_ = buffer.data;
  }

  /// Once the body is complete.
  LaunchPlan finish(Grid grid) {
    grid.iterations = launch_.size;
    grid.has_teams = launch_.shape != nullptr;
    if (grid.has_teams) grid.shape = *launch_.shape;
    if (addresses_.body != nullptr) {
      write(addresses_.body, launch_.arguments.body);
      write(addresses_.functor, launch_.arguments.functor);
    }
    return {grid, addresses_, mailbox_};
  }

 private:
  /// Only a launch that needs one asks whether its stream is being captured.
  Workspace& workspace() {
    if (workspace_ != nullptr) return *workspace_;
    captured_ = instance_.device.captured_memory(launch_.call, instance_);
    workspace_ = captured_ != nullptr ? &captured_->workspace : &instance_.workspace;
    return *workspace_;
  }
  bool reserve(GpuBuffer& buffer, std::size_t bytes) {
    return workspace().reserve(launch_.call, buffer, bytes, instance_);
  }
  void write(const void* to, Bytes from) {
    workspace().write(launch_.call, const_cast<void*>(to), from.data, from.size, instance_);
  }

  const GpuLaunch& launch_;
  GpuInstance& instance_;
  Workspace* workspace_;
  std::shared_ptr<CapturedMemory> captured_;
  void* mailbox_ = nullptr;
  Addresses addresses_ = {};
};

LaunchPlan plan_for_kernel(const GpuLaunch& launch, Planner& planner) {
  const GridChooser chooser(launch);
  Grid grid = chooser.block(true);
  if (launch.size == 0) return {{.blocks = 0}};
  if (launch.shape == nullptr) {
    grid.shared_bytes = 0;
    chooser.cover(grid);
  } else {
    grid.blocks = chooser.blocks_to_cover(grid);
    planner.fit_teams(grid, 0);
  }
  planner.scratch(grid, 0);
  return planner.finish(grid);
}

/// Gives each thread an array of its own: in shared memory if a block's fit there, and otherwise in the scratch, of
/// which it returns the bytes for one block.
std::size_t place_arrays(const GpuLaunch& launch, const GpuValues& values, Grid& grid, ReducePlan& plan) {
  plan.stride = values.element_bytes * (values.count | 1);  // Odd, so that neighbours use different banks.
  plan.offset = round_up(grid.shared_bytes, values.alignment);
  const auto bytes = [&] { return std::size_t{grid.threads} * grid.lanes * plan.stride; };
  if (launch.shape == nullptr) {
    const bool warp_fits = plan.offset + warp_size() * plan.stride <= shared_budget;
    while (grid.threads > 1 && plan.offset + bytes() > (warp_fits ? shared_budget : scratch_budget)) grid.threads /= 2;
  }
  if (plan.offset + bytes() > shared_budget) return bytes();
  grid.shared_bytes = plan.offset + bytes();
  return 0;
}

LaunchPlan plan_reduce_kernel(const GpuLaunch& launch, const GpuValues& values, ReducePlan& plan, Planner& planner) {
  const GridChooser chooser(launch);
  Grid grid = chooser.block(false);
  const std::size_t block_bytes = values.is_array ? place_arrays(launch, values, grid, plan) : 0;
  grid.blocks = chooser.blocks_to_cover(grid);
  if (grid.blocks > chooser.device().multiprocessors) grid.blocks = std::min(grid.blocks, chooser.resident(grid));
  if (block_bytes != 0) {
    const std::size_t affordable = std::max<std::size_t>(scratch_budget / block_bytes, 1);
    grid.blocks = static_cast<unsigned>(std::min<std::size_t>(grid.blocks, affordable));
  }
  if (launch.shape != nullptr) planner.fit_teams(grid, values.element_bytes * values.count + block_bytes);
  const std::uint64_t workers = std::uint64_t{grid.blocks} * (launch.shape != nullptr ? 1 : grid.threads);
  plan.rounds = launch.size / workers;  // NOLINT(clang-analyzer-core.DivideZero): a grid has at least one block
  plan.rest = launch.size % workers;

  const std::size_t slot_bytes = round_up(grid.blocks * values.element_bytes * values.count, values.alignment);
  char* const scratch = planner.scratch(grid, slot_bytes + grid.blocks * block_bytes);
  plan.slots = scratch;
  plan.values = block_bytes != 0 ? scratch + slot_bytes : nullptr;
  plan.arrived = planner.counter();
  plan.mailbox = planner.mailbox();
  return planner.finish(grid);
}

LaunchPlan plan_scan_kernel(const GpuLaunch& launch, const GpuValues& values, ScanPlan& plan, Planner& planner) {
  const GridChooser chooser(launch);
  Grid grid = chooser.block(false);
  const std::size_t bytes = values.element_bytes;
  while (grid.threads > 1 && grid.threads * bytes > shared_budget) grid.threads /= 2;

  const std::uint64_t to_fill_device = divide_up(launch.size, grid.threads * chooser.device().multiprocessors);
  const unsigned affordable = odd_up_to(shared_budget / (grid.threads * bytes));
  plan.items = std::min(odd_up_to(std::min<std::uint64_t>(to_fill_device, most_scan_items(bytes))), affordable);
  const std::size_t tile = std::size_t{grid.threads} * plan.items;
  plan.offset = static_cast<unsigned>(round_up(grid.shared_bytes, values.alignment));
  grid.shared_bytes = plan.offset + tile * bytes;
  chooser.require_shared(grid.shared_bytes);

  const std::uint64_t tiles = divide_up(launch.size, tile);
  if (tiles > INT_MAX) {
    fail({launch.call.name, " ", label_of(launch.call), ": the range has ", launch.size,
          " indices, but the device can scan at most ", tile * INT_MAX, " of this type"});
  }
  plan.size = launch.size;
  plan.tiles = static_cast<unsigned>(tiles);
  plan.regular_tiles =
      plan.items == most_scan_items(bytes) && grid.threads % warp_size() == 0 && tiles > 0 ? plan.tiles - 1 : 0;
  // Blocks look back with a whole warp.
  if (tiles > 1 && grid.threads >= warp_size()) grid.blocks = std::min(plan.tiles, chooser.resident(grid));

  planner.scratch(grid, 0);
  if (grid.blocks > 1) planner.tagged_words((tiles + tiles / (warp_size() - 1)) * divide_up(bytes, 4), plan);
  plan.mailbox = planner.mailbox();
  return planner.finish(grid);
}

}  // namespace

LaunchPlan plan_launch(const GpuLaunch& launch, GpuInstance& instance, Workspace* own) {
  Planner planner(launch, instance, own);
  if (launch.reduce != nullptr) return plan_reduce_kernel(launch, *launch.values, *launch.reduce, planner);
  if (launch.scan != nullptr) return plan_scan_kernel(launch, *launch.values, *launch.scan, planner);
  return plan_for_kernel(launch, planner);
}

}  // namespace heddle::detail::gpu
