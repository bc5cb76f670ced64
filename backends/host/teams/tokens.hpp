// What stands behind UniqueToken on the host.
#pragma once

#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/memory/allocation.hpp>

namespace heddle::detail::host {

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

 private:
  struct State;
  int take() const;
  void give_back(int token) const;

  /// With a token for every iteration that can be under way, a thread's own number will do. Outside a launch there are
  /// no holders, and the count wraps.
  HEDDLE_DETAIL_INLINE bool by_thread() const {
    return __builtin_expect(static_cast<unsigned>(running_worker().holders) - 1 < most_holders_, true);
  }

  Allocation owner_;
  State* state_ = nullptr;
  int size_;
  unsigned most_holders_;  ///< 0 for global tokens, which the threads of other instances take too.
  bool one_each_;          ///< There is one for each thread, so whoever takes a second gets the same again.
  [[maybe_unused]] KeepsPlace keeps_place_;
};

}  // namespace heddle::detail::host
