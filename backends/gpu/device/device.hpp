// A running device, and its instances.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#include <heddle/backends/gpu/device/workspace.hpp>
#include <heddle/backends/gpu/driver.hpp>
#include <heddle/backends/gpu/memory/pool.hpp>
#include <heddle/backends/gpu/space.hpp>
#include <heddle/base/function_ref.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail::gpu {

class GpuDevice;

/// What a graph that a program captured from an instance needs at each replay. The graph keeps it alive.
struct CapturedMemory {
  CapturedMemory() = default;
  CapturedMemory(const CapturedMemory&) = delete;
  CapturedMemory& operator=(const CapturedMemory&) = delete;
  ~CapturedMemory();

  Workspace workspace{.is_replayed = true};
  std::vector<std::shared_ptr<void>> freed;  ///< By the program, during the capture.
};

struct GpuInstance {
  /// To be called after anything is queued.
  void note_work();
  /// The state of any capture of the stream. It asks the driver only if the program has the stream, since a program
  /// cannot capture any other.
  driver::StreamCapture capture(const Call& call) const;

  GpuDevice& device;
  driver::GpuStream stream = {};
  bool is_adopted = false;  ///< Whether the program made the stream.
  bool owns_stream = true;  ///< Whether the instance destroys it.
  std::uint32_t id = 1;
  std::atomic<int> owners{1};
  std::atomic<std::thread::id> last_thread{};  ///< The last that queued work or asked for the stream.
  std::atomic<bool> is_lent{false};            ///< Whether the program has asked for the stream.

  std::mutex launching{};  ///< Guards the workspace, and that of a capture.
  Workspace workspace{};

  // The latest capture of the stream. The device guards these.
  std::uint64_t capture_id = 0;
  std::weak_ptr<CapturedMemory> captured{};
};

/// A kernel's limits and occupancies on one device, kept so that the driver is asked only once.
struct KernelInfo {
  struct Occupancy {
    unsigned threads;
    std::size_t shared_bytes;
    unsigned blocks;
  };
  driver::KernelLimits limits;
  unsigned best_threads;
  std::vector<Occupancy> occupancies = {};
};

/// Owns all that the engine keeps for one device. Any thread may use it between `start` and `stop`.
class GpuDevice {
 public:
  /// Each of its pools keeps up to `cache_bytes` of freed memory.
  void start(driver::Properties properties, std::size_t cache_bytes);
  /// Waits for every instance, and frees what they and the pools hold.
  void stop();
  /// Goes on as if there were no device, so that fences and destructors have nothing to do.
  void abandon(const char* why);

  bool is_running() const { return running_; }
  int number() const { return properties_.device; }
  const driver::Properties& properties() const { return properties_; }
  /// Fails, naming the call and the cause, unless the device can be used from here.
  void require(const Call& call) const;

  GpuInstance& default_instance() { return default_instance_; }
  /// The caller is its first owner.
  GpuInstance* add_instance(driver::GpuStream stream, bool is_adopted, bool owns_stream);
  /// Waits for an instance's work and frees what it holds, unless `stop` has done so.
  void retire(GpuInstance& instance);

  /// Null if there is too little. Work that used the memory before is complete, or is already queued on `first_user`.
  void* allocate(const Call& call, MemoryKind kind, std::size_t bytes, std::size_t alignment,
                 const GpuInstance* first_user);
  /// Frees without waiting. No work may still use the memory, except what is queued on `user`, if that is given. False
  /// if the memory is not a live allocation of this device.
  bool free(MemoryBlock block, const GpuInstance* user = nullptr) noexcept;

  void note_work() { ++queued_; }
  /// Whether Heddle has queued anything since the last complete `wait`.
  bool has_work() const { return awaited_ != queued_; }
  /// Waits for all of the device's work. During a capture it waits for the other instances only, and gives false.
  [[nodiscard]] bool wait(const Call& call);

  // In capture.cpp.
  /// Whether the program is capturing any stream of the device that can be known.
  bool has_capture(const Call& call);
  /// Null unless the instance's stream is being captured.
  std::shared_ptr<CapturedMemory> captured_memory(const Call& call, GpuInstance& instance);
  /// Shares `freed` with each capture whose instance this thread was the last to use.
  void share_with_captures(const Call& call, const std::shared_ptr<void>& freed);

  std::mutex loading;  ///< Guards `kernels`.
  std::unordered_map<const void*, KernelInfo> kernels;

 private:
  std::shared_ptr<CapturedMemory> memory_of(const Call& call, GpuInstance& instance,
                                            const driver::StreamCapture& capture) const;

  driver::Properties properties_;
  std::atomic<bool> running_{false};
  std::atomic<std::uint64_t> queued_{0}, awaited_{0};  ///< Work in all, and how much of it is known to be complete.
  std::array<GpuPool, 3> pools_{GpuPool(MemoryKind::device), GpuPool(MemoryKind::shared), GpuPool(MemoryKind::pinned)};
  GpuInstance default_instance_{*this};

  std::mutex listing_;  ///< Guards what follows.
  std::vector<GpuInstance*> instances_;
};

inline void GpuInstance::note_work() {
  last_thread.store(std::this_thread::get_id(), std::memory_order_relaxed);
  device.note_work();
}

/// One entry for each of the machine's devices. The first is the default one, which `initialize` starts; the others
/// start when they are first used.
std::list<GpuDevice>& devices();
/// Starts the device if need be.
GpuDevice& device_numbered(const Call& call, int number);
bool uses_several_devices();

/// The instance, or for null the default one of the default device.
GpuInstance& resolve(GpuInstance* instance);
/// The same, once its device is known to be usable.
GpuInstance& require_instance(const Call& call, GpuInstance* instance);
/// Likewise, the properties of the default device.
const driver::Properties& require_device(const Call& call);

/// The device id that profiling tools are given for the instance.
std::uint32_t device_word(GpuInstance* instance);

const Lifecycle& lifecycle();

/// Set while this thread runs a graph's host node. The device is waiting for that, so it cannot be used or waited for.
extern constinit thread_local bool in_host_node;

/// For destructors, where an error of the device can only end the program.
void or_abort(FunctionRef<> action) noexcept;

}  // namespace heddle::detail::gpu
