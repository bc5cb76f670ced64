// What stands behind UniqueToken on the host.
#pragma once

#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/space/allocation.hpp>

namespace heddle::detail::host {

class Tokens {
 public:
  Tokens(int size, bool global);

  HEDDLE_FUNCTION int size() const { return size_; }
  HEDDLE_FORCEINLINE_FUNCTION int acquire() const {
    int token = 0;
    HEDDLE_DETAIL_ON_HOST_PASS((token = this_worker.id; if (!by_thread()) token = (SamePlace(), take(state_, size_));))
    return token;
  }
  HEDDLE_FORCEINLINE_FUNCTION void release([[maybe_unused]] int token) const {
    HEDDLE_DETAIL_ON_HOST_PASS((if (!by_thread()) SamePlace(), give_back(state_, size_, token);))
  }

 private:
  struct State;
  static int take(State* state, int size);
  static void give_back(State* state, int size, int token);

  /// With a token for every iteration that can be under way, a thread's own number will do. Outside a launch there are
  /// no sharers, and the count wraps.
  HEDDLE_DETAIL_INLINE bool by_thread() const {
    return __builtin_expect(static_cast<unsigned>(this_worker.sharers) - 1 < most_sharers_, true);
  }

  Allocation owner_;
  State* state_ = nullptr;
  int size_;
  unsigned most_sharers_;  ///< 0 for global tokens, which the threads of other instances take too.
};

}  // namespace heddle::detail::host
