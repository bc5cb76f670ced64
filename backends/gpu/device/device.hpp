// A running device, and its instances.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <heddle/backends/gpu/driver.hpp>
#include <heddle/backends/gpu/memory/pool.hpp>
#include <heddle/backends/gpu/space.hpp>
#include <heddle/base/function_ref.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail::gpu {

class GpuDevice;

/// Memory that only grows, so that a launch does not allocate.
struct GpuBuffer {
  /// Returns whether the memory is new.
  bool reserve(const Call& call, std::size_t wanted, const GpuInstance& user);
  void clear(GpuDevice& device) noexcept;

  MemoryKind kind = MemoryKind::device;
  char* data = nullptr;
  std::size_t bytes = 0;
};

/// The working memory of launches that run one after another.
struct Workspace {
  void clear(GpuDevice& device) noexcept;

  GpuBuffer scratch{};  ///< Holds nothing from one launch to the next.
  GpuBuffer counter{};  ///< Zero between launches.
  GpuBuffer tagged{};   ///< A scan's ticket, and words that are stamped with the scan that wrote them.
  GpuBuffer mailbox{MemoryKind::pinned};  ///< Where a kernel leaves a result for the host.
  std::uint32_t scans = 0;                ///< Those planned since `tagged` was cleared.
};

struct GpuInstance {
  GpuDevice& device;
  driver::Stream stream = nullptr;
  bool owns_stream = true;
  std::uint32_t id = 1;
  std::atomic<int> owners{1};

  std::mutex launching{};  ///< Guards the workspace.
  Workspace workspace{};
};

/// What a device has said of a kernel.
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
  const driver::Properties& properties() const { return properties_; }
  /// Fails, naming the call and the cause, unless the device can be used from here.
  void require(const Call& call) const;

  GpuInstance& default_instance() { return default_instance_; }
  /// The caller is its first owner.
  GpuInstance* add_instance(driver::Stream stream, bool owns_stream);
  /// Waits for an instance's work and frees what it holds, unless `stop` has done so.
  void retire(GpuInstance& instance);

  /// Null if there is too little. Earlier users of the memory are done with it, or are ahead on `first_user`.
  void* allocate(const Call& call, MemoryKind kind, std::size_t bytes, std::size_t alignment,
                 const GpuInstance* first_user);
  /// False if the memory is not in use from this device. It does not wait.
  bool free(MemoryKind kind, void* data) noexcept;

  /// To be called after anything is queued, so that host memory is not freed under it.
  void note_work() { ++queued_; }
  bool has_work() const { return awaited_ != queued_; }
  void fence();

  std::mutex loading;  ///< Guards `kernels`.
  std::unordered_map<const void*, KernelInfo> kernels;

 private:
  driver::Properties properties_;
  std::atomic<bool> running_{false};
  std::atomic<std::uint64_t> queued_{0}, awaited_{0};  ///< Work in all, and how much of it is known to be complete.
  std::array<GpuPool, 3> pools_{GpuPool(MemoryKind::device), GpuPool(MemoryKind::shared), GpuPool(MemoryKind::pinned)};
  GpuInstance default_instance_{*this};

  std::mutex listing_;  ///< Guards what follows.
  std::vector<Queue> queues_;
  std::uint32_t last_id_ = 1;
};

/// The first is the default one, which `initialize` starts. Change the list only while no other thread uses the engine.
std::list<GpuDevice>& devices();

/// The instance, or for null the default one of the default device.
GpuInstance& resolve(GpuInstance* instance);
/// The same, once its device is known to be usable.
GpuInstance& require_instance(const Call& call, GpuInstance* instance);
/// Likewise, the properties of the default device.
const driver::Properties& require_device(const Call& call);

/// What tools know the instance by.
std::uint32_t device_word(GpuInstance* instance);

const Lifecycle& lifecycle();

/// For destructors, where an error of the device can only end the program.
void or_abort(FunctionRef<> action) noexcept;

}  // namespace heddle::detail::gpu
