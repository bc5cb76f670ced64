#include <heddle/backends/cuda/lock_users.hpp>

#include <mutex>

#include <heddle/backends/cuda/locks.hpp>

namespace heddle::detail::cuda {
namespace {

constinit std::mutex lock_users_mutex;

// Never destroyed, since the entries are static objects too.
std::vector<const void*>& listed_files() {
  static auto* const all = new std::vector<const void*>;
  return *all;
}

}  // namespace

LockUser::LockUser(const void* symbol) : symbol_(symbol) {
  const std::scoped_lock lock(lock_users_mutex);
  listed_files().push_back(symbol_);
}

LockUser::~LockUser() {
  const std::scoped_lock lock(lock_users_mutex);
  std::erase(listed_files(), symbol_);
}

std::vector<const void*> lock_users() {
  const std::scoped_lock lock(lock_users_mutex);
  return listed_files();
}

}  // namespace heddle::detail::cuda
