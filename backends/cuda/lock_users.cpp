#include <heddle/backends/cuda/lock_users.hpp>

#include <map>
#include <mutex>

#include <heddle/backends/cuda/locks.hpp>
#include <heddle/backends/cuda/scopes.hpp>

namespace heddle::detail::cuda {
namespace {

struct LockUsers {
  std::mutex mutex;
  std::map<std::size_t, const void*> symbols;  ///< By number, since a library may be loaded again at the same address.
  std::size_t count = 0;
};

// Never destroyed, since the entries are static objects too.
LockUsers& lock_users() {
  static auto* const all = new LockUsers;
  return *all;
}

cudaError_t queue_pointer(OpenDevice& device, const void* symbol) {
  return cudaMemcpyToSymbolAsync(symbol, &device.locks, sizeof(device.locks), 0, cudaMemcpyHostToDevice, device.stream);
}

}  // namespace

LockUser::LockUser(const void* symbol) {
  const std::scoped_lock lock(lock_users().mutex);
  number_ = lock_users().count++;
  lock_users().symbols[number_] = symbol;
}

LockUser::~LockUser() {
  const std::scoped_lock lock(lock_users().mutex);
  lock_users().symbols.erase(number_);
}

void share_locks(const Call& call, OpenDevice& device, const void* symbol) {
  if (device.modules.contains(symbol)) return;
  check(call, "cudaMemcpyToSymbolAsync", queue_pointer(device, symbol));
  HEDDLE_CUDA(call, cudaStreamSynchronize, device.stream);
  device.modules.insert(symbol);
}

void share_locks_with_new_users(const Call& call, OpenDevice& device) {
  // A copy, since CUDA may load a library while one that is being loaded waits for the mutex.
  std::map<std::size_t, const void*> unseen;
  {
    LockUsers& all = lock_users();
    const std::scoped_lock lock(all.mutex);
    unseen.insert(all.symbols.lower_bound(device.lock_users_seen), all.symbols.end());
    device.lock_users_seen = all.count;
  }
  // A file that has no code for this device is an error only when one of its kernels is launched.
  for (const auto& [number, symbol] : unseen) forget(queue_pointer(device, symbol));
  if (!unseen.empty()) HEDDLE_CUDA(call, cudaStreamSynchronize, device.stream);
}

}  // namespace heddle::detail::cuda
