// What a kernel's header code and the compiled drivers tell each other.
//
// Planning chooses the grid and lays out the memory, and writes both into the kernel's body. Submitting launches that
// body as it is: whatever changes from one submission to the next is in the device's memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/gpu/kernel.hpp>
#include <heddle/backends/gpu/simt.hpp>
#include <heddle/backends/gpu/space.hpp>
#include <heddle/base/call.hpp>
#include <heddle/base/function_ref.hpp>
#include <heddle/policy/team_policy.hpp>
#include <heddle/space/copy_plan.hpp>

namespace heddle::detail::gpu {

/// `initialize` sets the vector length to the warp size. The device's other limits are lower than these, and are
/// checked at each launch.
extern constinit TeamLimits team_limits;

/// Larger parameters go through device memory. CUDA's limit is 32,764 bytes, with padding.
inline constexpr std::size_t most_parameter_bytes = 32000;

/// The only parameter of a kernel whose own are too large.
struct Addresses {
  const void *body, *functor;
};

/// What a TeamPolicy and its functor ask for.
struct TeamRequest {
  const League* league = nullptr;
  const void* functor = nullptr;
  Number (*functor_scratch)(const void* functor, int members) = nullptr;
};

struct ReducePlan {
  std::uint64_t rounds, rest;  ///< Every worker has `rounds` iterations, and the first `rest` have one more.
  void* slots;                 ///< A value for each block.
  unsigned* arrived;           ///< Counts the blocks that have filled their slot.
  void* mailbox;               ///< Null unless the host takes the result.

  // An array result has a value for each thread, `stride` bytes apart.
  char* values;  ///< Null if they are in shared memory, from `offset` on.
  std::size_t offset, stride;
};

/// An odd number of items keeps the threads of a scan on different banks when each walks its own.
constexpr unsigned odd_up_to(std::size_t most) { return most > 1 ? static_cast<unsigned>(most - 1) | 1 : 1; }
constexpr unsigned most_scan_items(std::size_t value_bytes) {
  return odd_up_to(value_bytes > 4 ? 128 / value_bytes : 32);
}

struct ScanPlan {
  std::uint64_t size;
  unsigned tiles, items;   ///< A tile has `items` iterations for each thread of a block.
  unsigned regular_tiles;  ///< Those before this one have whole warps and the most items, and are not the last.
  unsigned offset;         ///< Of the tile's values in shared memory.
  /// The low half counts the tiles taken, and is zero between launches. The high half counts the launches.
  std::uint64_t* ticket;
  std::uint64_t* tagged;
  void* mailbox;
};

/// A reduction's value, without its type.
struct GpuValues {
  std::size_t element_bytes, alignment, count;
  bool is_array;
  const void* reduction;
  /// Stores the results that are on the host. Null if there are none, and then the launch does not wait.
  void (*deliver)(const void* reduction, const void* value);
};

struct GpuLaunch {
  Call call;
  GpuInstance* instance;
  std::uint64_t size = 0;  ///< Iterations: each is a thread's, or a block's if there are teams.
  std::uint64_t tile = 0;  ///< The block size that the user asked for, if any.
  TeamRequest teams = {};
  GpuKernel kernel = {};
  KernelArguments arguments = {};
  const GpuValues* values = nullptr;  ///< Of a reduction or a scan.

  // The parts of the body that planning fills in, where it has them.
  GpuTeamShape* shape = nullptr;
  ReducePlan* reduce = nullptr;
  ScanPlan* scan = nullptr;
};

/// Plans a launch in the working memory of its instance, and submits it once.
void launch_once(const GpuLaunch& launch);

/// A launch that is planned in working memory of its own. The launch, and all that it points at, must outlive this.
class KeptPlan {
 public:
  explicit KeptPlan(const GpuLaunch& launch);
  KeptPlan(const KeptPlan&) = delete;
  KeptPlan& operator=(const KeptPlan&) = delete;
  ~KeptPlan();

  /// Makes it a node of one of the driver's graphs, and gives that node.
  void* add_to(void* graph, void* after) const;

 private:
  struct State;
  State* state_;
};

void drive_transfer(const Call& call, GpuInstance* instance, void* to, const void* from, std::size_t bytes);
void drive_zero(const Call& call, GpuInstance* instance, void* data, std::size_t bytes);

/// What a copy reads, and where it can be staged.
struct StridedSource {
  const void* data = nullptr;
  const CopyPlan* plan = nullptr;
  std::size_t element_bytes = 0, alignment = 0;
  const MemoryResource* staging = nullptr;
};

/// The instance, if its kernels can touch `data`. Otherwise one that lasts until finalize, of the device that can.
GpuInstance* instance_for(const Call& call, GpuInstance* instance, const void* data);
/// Calls run(an instance, the source's elements) so that its kernels can touch those and `to`, in the order of the work
/// on `instance`.
void where_memory_is(const Call& call, GpuInstance* instance, const void* to, const StridedSource& source,
                     FunctionRef<GpuInstance*, const void*> run);

/// The size that AUTO gives if `recommended`, and otherwise the largest that can be launched.
int team_size_for(const GpuLaunch& launch, bool recommended);
/// What a team can have at level 0 on the default device.
int most_shared_scratch();

}  // namespace heddle::detail::gpu
