// The implementation of `UniqueToken` on the host.
#pragma once

#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/memory/allocation.hpp>

namespace heddle::detail::host {

/// A token is a biased lock. It is biased to the first thread that takes it, its favourite, which then takes it with
/// plain loads and stores. Any other thread first revokes the bias for good, and forces on all threads the fence that
/// the favourite omits.
struct alignas(128) TokenState {
  HEDDLE_DETAIL_INLINE bool favours_me() const {
    return __atomic_load_n(&favourite, __ATOMIC_RELAXED) == &running_worker();
  }
  HEDDLE_DETAIL_INLINE bool take_as_favourite() {
    if (!favours_me() || __atomic_load_n(&favoured_holder, __ATOMIC_ACQUIRE) != nullptr) return false;
    __atomic_store_n(&favoured_holder, &running_worker(), __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);  // Whoever ends the bias makes a real fence of this.
    if (favours_me()) return __atomic_store_n(&fiber, running_worker().fiber, __ATOMIC_RELAXED), true;
    return __atomic_store_n(&favoured_holder, nullptr, __ATOMIC_RELEASE), false;
  }
  HEDDLE_DETAIL_INLINE bool leave_as_favourite() {
    return favours_me() && repeats == 0 && (__atomic_store_n(&favoured_holder, nullptr, __ATOMIC_RELEASE), true);
  }
  const void *favourite = nullptr, *favoured_holder = nullptr, *holder = nullptr;
  int fiber = 0;    ///< The fiber of the holding thread that took it.
  int repeats = 0;  ///< How many more times that fiber has taken it.
  int stuck = 0;    ///< Used in the first token only: how many tokens are held by threads that wait for another.
};

class HostTokens {
 public:
  /// `threads` is the concurrency of the instance that they are for.
  HostTokens(int size, bool global, int threads);
  template <class Space>
  HostTokens(int size, bool global, const Space& space) : HostTokens(size, global, space.concurrency()) {}

  HEDDLE_FUNCTION int size() const { return size_; }
  HEDDLE_FORCEINLINE_FUNCTION int acquire() const {
    int token = 0;
    HEDDLE_DETAIL_ON_HOST_PASS((running_worker().keeps_place = true;  // For a kernel that reaches them by reference.
                                token = running_worker().id; if (!by_thread()) token = (SamePlace(), take());))
    return token;
  }
  HEDDLE_FORCEINLINE_FUNCTION void release([[maybe_unused]] int token) const {
    HEDDLE_DETAIL_ON_HOST_PASS((if (!by_thread()) SamePlace(), give_back(token);))
  }

  /// The same for global tokens. A thread's own is nearly always free, and then it needs no call and no locked
  /// instruction.
  HEDDLE_FORCEINLINE_FUNCTION int acquire_global() const {
    int token = 0;
    HEDDLE_DETAIL_ON_HOST_PASS((running_worker().keeps_place = true; token = running_worker().id;
                                if (token >= size_ || !state_[token].take_as_favourite()) token = take();))
    return token;
  }
  HEDDLE_FORCEINLINE_FUNCTION void release_global([[maybe_unused]] int token) const {
    HEDDLE_DETAIL_ON_HOST_PASS(
        (if (token < 0 || token >= size_ || !state_[token].leave_as_favourite()) give_back(token);))
  }

 private:
  using State = TokenState;
  int take() const;
  void give_back(int token) const;

  /// Whether there is a token for every iteration that can run at once, so that a thread's number can be its token.
  /// Outside a launch `holders` is 0, and the unsigned subtraction makes this false.
  HEDDLE_DETAIL_INLINE bool by_thread() const {
    return __builtin_expect(static_cast<unsigned>(running_worker().holders) - 1 < most_holders_, true);
  }

  Allocation owner_;
  State* state_ = nullptr;
  int size_;
  unsigned most_holders_;  ///< 0 for global tokens, which the threads of other instances take too.
  bool one_each_;          ///< There is one for each thread, so whoever takes a second gets the same again.
#ifdef __clang__           // g++ 11 warns of the attribute.
  [[maybe_unused]]
#endif
  KeepsPlace keeps_place_;
};

}  // namespace heddle::detail::host
