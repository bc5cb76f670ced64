#include <heddle/backends/host/teams/tokens.hpp>

#include <algorithm>
#include <atomic>
#include <memory>

#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/error.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/space/token_checks.hpp>

namespace heddle::detail::host {

/// One for each token. The first also counts the tokens whose holders are waiting for another.
struct alignas(64) HostTokens::State {
  std::atomic<const void*> thread{nullptr};
  std::atomic<int> fiber{0}, times{0};
  std::atomic<int> stuck{0};

  bool is_this_threads() const { return thread.load(std::memory_order_relaxed) == &this_worker; }

  bool take_again() {
    if (!is_this_threads() || fiber.load(std::memory_order_relaxed) != this_worker.fiber) return false;
    times.store(times.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    return true;
  }

  bool take_if_free() {
    const void* holder = thread.load(std::memory_order_relaxed);
    if (holder != nullptr || !thread.compare_exchange_strong(holder, &this_worker, std::memory_order_acquire))
      return false;
    fiber.store(this_worker.fiber, std::memory_order_relaxed);
    times.store(1, std::memory_order_relaxed);
    return true;
  }
};

HostTokens::HostTokens(int size, bool global, int threads)
    : size_(size), most_holders_(global ? 0 : static_cast<unsigned>(size)), one_each_(size >= threads) {
  const std::size_t count = checked_token_count(size);
  Memory memory{};
  owner_ = Allocation(HostSpace::resource(), "UniqueToken", count * sizeof(State), alignof(State), memory);
  owner_.allow_after_finalize();
  state_ = static_cast<State*>(memory.data);
  std::uninitialized_default_construct_n(state_, count);
}

int HostTokens::take() const {
  const int own = this_worker.id < size_ ? this_worker.id : this_worker.id % size_;
  if ((one_each_ && state_[own].take_again()) || state_[own].take_if_free()) return own;

  // Beside threads that use their own numbers unmarked, fibers keep to the tokens that none of those would take.
  const bool apart = this_worker.nested_fibers && static_cast<unsigned>(this_worker.sharers) <= most_holders_;
  const int step = apart ? this_worker.sharers : 1;
  int token = 0;
  const auto try_each = [&](bool (State::*attempt)()) {
    for (token = own % step; token < size_; token += step) {
      if ((state_[token].*attempt)()) return true;
    }
    return false;
  };
  if ((one_each_ && try_each(&State::take_again)) || try_each(&State::take_if_free)) return token;

  // A waiting thread releases nothing, not even for the other team members that it runs.
  const auto held =
      static_cast<int>(std::count_if(state_, state_ + size_, [](const State& s) { return s.is_this_threads(); }));
  if (apart || state_->stuck.fetch_add(held) + held == size_) {
    fail({"all ", size_, " tokens of a UniqueToken are held by threads that wait for another; make it larger"});
  }
  wait_until([&] { return try_each(&State::take_if_free); });
  state_->stuck.fetch_sub(held);
  return token;
}

void HostTokens::give_back(int token) const {
  check_returned_token(token, size_);
  State& state = state_[token];
  const int times = state.times.load(std::memory_order_relaxed);
  if (times > 1) return state.times.store(times - 1, std::memory_order_relaxed);
  state.thread.store(nullptr, std::memory_order_release);
}

}  // namespace heddle::detail::host
