#include <heddle/backends/gpu/device/release.hpp>

#include <iterator>
#include <mutex>
#include <utility>
#include <vector>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/base/error.hpp>

namespace heddle::detail::gpu {
namespace {

template <class T>
class Deferred {
 public:
  void add(std::vector<T> more) {
    if (more.empty()) return;
    const std::scoped_lock lock(mutex_);
    items_.insert(items_.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  }
  std::vector<T> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(items_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<T> items_;
};

// Never destroyed: a driver's thread may add to it at any time.
template <class T>
Deferred<T>& deferred() {
  static auto* const only = new Deferred<T>;
  return *only;
}

constinit thread_local bool last_wait_was_partial = false;

void free_now(MemoryBlock block) {
  // A device that has stopped takes its memory back too, and another thread may be starting one.
  if (devices().front().free(block)) return;
  const bool has_stopped = !devices().front().is_running();
  for (GpuDevice& device : devices()) {
    if ((has_stopped || device.is_running()) && device.free(block)) return;
  }
  fail({"the pointer to free is not from this memory space, or is freed already"});
}

}  // namespace

bool reclaim_memory(const Call& call) {
  if (in_host_node) return false;
  std::vector<MemoryBlock> blocks = deferred<MemoryBlock>().take();  // First: the wait covers no later ones.
  bool is_complete = true;
  for (GpuDevice& device : devices()) is_complete = device.wait(call) && is_complete;
  if (!is_complete) {
    deferred<MemoryBlock>().add(std::move(blocks));
    return false;
  }
  for (const MemoryBlock block : blocks) free_now(block);
  return true;
}

bool wait_for_devices(const Call& call) {
  if (!devices().front().is_running()) return true;
  std::vector<std::shared_ptr<void>> objects = deferred<std::shared_ptr<void>>().take();
  const bool is_complete = reclaim_memory(call);
  if (is_complete)
    objects.clear();
  else
    deferred<std::shared_ptr<void>>().add(std::move(objects));
  last_wait_was_partial = !is_complete;
  return is_complete;
}

void free_after_wait(MemoryBlock block) noexcept {
  or_abort([&] {
    if (!last_wait_was_partial || !devices().front().is_running()) return free_now(block);
    const std::shared_ptr<void> freed(block.data, [block](void* /*data*/) { free_later(block); });
    if (in_host_node) return;
    for (GpuDevice& device : devices()) {
      if (device.is_running()) device.share_with_captures({"freeing", "device memory"}, freed);
    }
  });
}

void free_later(MemoryBlock block) { deferred<MemoryBlock>().add({block}); }

void destroy_later(std::shared_ptr<void> object) { deferred<std::shared_ptr<void>>().add({std::move(object)}); }

}  // namespace heddle::detail::gpu
