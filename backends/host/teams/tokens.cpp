#include <heddle/backends/host/teams/tokens.hpp>

#include <algorithm>
#include <atomic>
#include <memory>

#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/error.hpp>
#include <heddle/machine/system.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/space/token_checks.hpp>

namespace heddle::detail::host {
namespace {

/// What `favourite` points to while the bias is being ended, and afterwards.
constexpr char bias_marks[2] = {};
constexpr const void *bias_ending = &bias_marks[0], *bias_ended = &bias_marks[1];

bool is_this_threads(TokenState& state) {
  return std::atomic_ref(state.favoured_holder).load(std::memory_order_relaxed) == &this_worker ||
         std::atomic_ref(state.holder).load(std::memory_order_relaxed) == &this_worker;
}

bool take_again(TokenState& state) {
  if (!is_this_threads(state) || std::atomic_ref(state.fiber).load(std::memory_order_relaxed) != this_worker.fiber)
    return false;
  ++state.repeats;
  return true;
}

bool take_if_free(TokenState& state) {
  const std::atomic_ref favourite(state.favourite), favoured_holder(state.favoured_holder), holder(state.holder);
  const void* favoured = favourite.load(std::memory_order_acquire);
  if (favoured == nullptr && favourite.compare_exchange_strong(favoured, &this_worker)) favoured = &this_worker;
  // If that fails because the bias has just ended, the token may well be free.
  if (favoured == &this_worker && state.take_as_favourite()) return true;
  if (favoured != bias_ended) {
    if (favoured_holder.load(std::memory_order_relaxed) != nullptr) return false;
    favourite.store(bias_ending);
    if (!fence_all_threads())
      fail({"a UniqueToken cannot pass to another thread, since the system refuses membarrier"});
    favourite.store(bias_ended);
  }
  const void* other = holder.load(std::memory_order_relaxed);
  if (other != nullptr || favoured_holder.load(std::memory_order_acquire) != nullptr ||
      !holder.compare_exchange_strong(other, &this_worker, std::memory_order_acquire))
    return false;
  std::atomic_ref(state.fiber).store(this_worker.fiber, std::memory_order_relaxed);
  return true;
}

}  // namespace

HostTokens::HostTokens(int size, bool global, int threads)
    : size_(size), most_holders_(global ? 0 : static_cast<unsigned>(size)), one_each_(size >= threads) {
  const std::size_t count = checked_token_count(size);
  Memory memory{};
  owner_ = Allocation(HostSpace::resource(), "UniqueToken", count * sizeof(State), alignof(State), memory);
  owner_.allow_after_finalize();
  state_ = static_cast<State*>(memory.data);
  std::uninitialized_default_construct_n(state_, count);
  if (global && one_each_ && can_fence_all_threads()) return;
  for (std::size_t i = 0; i < count; ++i) state_[i].favourite = bias_ended;
}

int HostTokens::take() const {
  const int own = this_worker.id < size_ ? this_worker.id : this_worker.id % size_;
  if ((one_each_ && take_again(state_[own])) || take_if_free(state_[own])) return own;

  // The other threads of the outer kernel may be using their numbers as tokens, without marking them as held. So the
  // fibers of a nested team take only the tokens that equal their thread's number modulo the thread count.
  const bool apart = this_worker.nested_fibers && static_cast<unsigned>(this_worker.sharers) <= most_holders_;
  const int step = apart ? this_worker.sharers : 1;
  int token = 0;
  const auto try_each = [&](bool (*attempt)(State&)) {
    for (token = own % step; token < size_; token += step) {
      if (attempt(state_[token])) return true;
    }
    return false;
  };
  if ((one_each_ && try_each(take_again)) || try_each(take_if_free)) return token;

  // A waiting thread releases nothing, not even for the other team members that it runs.
  const auto held = static_cast<int>(std::count_if(state_, state_ + size_, is_this_threads));
  if (apart || std::atomic_ref(state_->stuck).fetch_add(held) + held == size_) {
    fail({"all ", size_, " tokens of a UniqueToken are held by threads that wait for another; make it larger"});
  }
  wait_until([&] { return try_each(take_if_free); });
  std::atomic_ref(state_->stuck).fetch_sub(held);
  return token;
}

void HostTokens::give_back(int token) const {
  check_returned_token(token, size_);
  State& state = state_[token];
  if (state.repeats > 0) return static_cast<void>(--state.repeats);
  const bool favoured = std::atomic_ref(state.holder).load(std::memory_order_relaxed) == nullptr;
  std::atomic_ref(favoured ? state.favoured_holder : state.holder).store(nullptr, std::memory_order_release);
}

}  // namespace heddle::detail::host
