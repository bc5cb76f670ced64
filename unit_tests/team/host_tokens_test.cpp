// Tokens on the host that are taken twice, or by teams inside a kernel.
#include <atomic>
#include <cstddef>
#include <numeric>
#include <thread>
#include <vector>

#include "support/host_spaces.hpp"
#include "team/teams.hpp"

namespace heddle::test::host_tokens_test {
namespace {

using Experimental::UniqueToken;
using Experimental::UniqueTokenScope;

/// Takes two tokens and gives one back. The other must still be its own.
template <class Tokens>
struct TakeTwice {
  void operator()(const auto& /*iteration*/) const {
    const int outer = tokens.acquire(), inner = tokens.acquire();
    counts(inner) += 1;
    tokens.release(inner);
    std::this_thread::yield();
    counts(outer) += 1;
    tokens.release(outer);
  }
  long total() const {
    long sum = 0;
    for (int token = 0; token < tokens.size(); ++token) sum += counts(token);
    return sum;
  }
  Tokens tokens = {};
  View<long*, HostSpace> counts{"counts", tokens.size()};
};

template <class Space, UniqueTokenScope Scope>
void expect_may_be_taken_twice() {
  const TakeTwice<UniqueToken<Space, Scope>> functor;
  functor(0);
  parallel_for(RangePolicy<Space>(0, 499), functor);
  parallel_for(TeamPolicy<Space>(50, 10), functor);
  EXPECT_EQ(functor.total(), 2000);
}

HEDDLE_HOST_SUITE(HostTokens);

TYPED_TEST(HostTokens, MayBeTakenTwiceInsideAndOutsideKernels) {
  expect_may_be_taken_twice<TypeParam, UniqueTokenScope::Instance>();
  expect_may_be_taken_twice<TypeParam, UniqueTokenScope::Global>();
}

TYPED_TEST(HostTokens, GlobalOnesStayUniqueWhenOtherThreadsJoinAKernel) {
  for (int round = 0; round < 20; ++round) {
    const UniqueToken<TypeParam, UniqueTokenScope::Global> tokens;
    std::vector<int> holders(tokens.size()), uses(tokens.size());
    std::atomic<int> clashes = 0;
    const auto use = [&](int i) {
      const int token = tokens.acquire();
      if (holders[token]++ != 0) ++clashes;
      if (i % 256 == round) std::this_thread::yield();
      ++uses[token], --holders[token];
      tokens.release(token);
    };
    const auto use_many = [&] {
      for (int i = 0; i < 1000; ++i) use(i);
    };
    std::thread one(use_many), two(use_many);
    parallel_for(RangePolicy<TypeParam>(0, 3000), use);
    one.join(), two.join();
    ASSERT_EQ(clashes, 0);
    ASSERT_EQ(std::accumulate(uses.begin(), uses.end(), 0), 5000);
  }
}

TYPED_TEST(HostTokens, AGlobalOneMayBeGivenBackByAnotherThread) {
  const UniqueToken<TypeParam, UniqueTokenScope::Global> tokens(TypeParam::concurrency() + 1);
  for (int round = 0; round < 3; ++round) {
    const int mine = tokens.acquire();
    EXPECT_EQ(mine, 0);
    std::thread([&] {
      const int second = tokens.acquire();
      EXPECT_NE(second, mine);
      tokens.release(second);
      tokens.release(mine);
      if (round != 1) return;
      EXPECT_EQ(tokens.acquire(), 0);
      tokens.release(0);
    }).join();
  }
}

#ifdef HEDDLE_ENABLE_OPENMP
TEST(HostTokensInNestedTeams, AreNotThoseOfTheOuterKernelsThreads) {
  const OpenMP space(3);
  const UniqueToken<OpenMP> tokens(12, space);
  std::vector<std::atomic<int>> threads(12);
  parallel_for(RangePolicy<OpenMP>(space, 0, 3), [&](int thread) {
    parallel_for(TeamPolicy<OpenMP>(1, thread == 0 ? 4 : 1), [&](const Team<OpenMP>& team) {
      const Experimental::AcquireUniqueToken<OpenMP> token(tokens);
      threads[token.value()] += 1 << (4 * thread);
      team.team_barrier();
    });
  });
  int taken = 0;
  for (const int by : threads) {
    EXPECT_TRUE(by == 0 || by == 1 || by == 1 << 4 || by == 1 << 8) << by;
    taken += by != 0 ? 1 : 0;
  }
  EXPECT_EQ(taken, 6);
}
#endif

}  // namespace
}  // namespace heddle::test::host_tokens_test
