#include <heddle/backends/host/tokens.hpp>

#include <atomic>
#include <memory>

#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/error.hpp>
#include <heddle/space/host_space.hpp>
#include <heddle/space/token_checks.hpp>

namespace heddle::detail::host {

/// One for each token. The first also counts the tokens whose holders are waiting for another.
struct alignas(64) Tokens::State {
  std::atomic<const void*> holder{nullptr};
  std::atomic<int> stuck{0};
};

Tokens::Tokens(int size, bool global) : size_(size), most_sharers_(global ? 0 : static_cast<unsigned>(size)) {
  const std::size_t count = checked_token_count(size);
  Memory memory{};
  owner_ = Allocation(HostSpace::resource(), "UniqueToken", count * sizeof(State), alignof(State), memory);
  state_ = static_cast<State*>(memory.data);
  std::uninitialized_default_construct_n(state_, count);
}

int Tokens::take(State* state, int size) {
  const void* const me = &this_worker;
  int token = this_worker.id < size ? this_worker.id : this_worker.id % size;
  const auto try_each = [&] {
    for (int tried = 0; tried < size; ++tried, token = token + 1 < size ? token + 1 : 0) {
      const void* holder = state[token].holder.load(std::memory_order_relaxed);
      if (holder == nullptr && state[token].holder.compare_exchange_strong(holder, me, std::memory_order_acquire))
        return true;
    }
    return false;
  };
  if (try_each()) return token;

  // A waiting thread releases nothing, not even for the other team members that it runs.
  int held = 0;
  for (int t = 0; t < size; ++t) held += state[t].holder.load(std::memory_order_relaxed) == me ? 1 : 0;
  if (state->stuck.fetch_add(held) + held == size) {
    fail({"all ", size, " tokens of a UniqueToken are held by threads that wait for another; make it larger"});
  }
  wait_until(try_each);
  state->stuck.fetch_sub(held);
  return token;
}

void Tokens::give_back(State* state, int size, int token) {
  check_returned_token(token, size);
  state[token].holder.store(nullptr, std::memory_order_release);
}

}  // namespace heddle::detail::host
