// Runs calls of the standard-like algorithms on a space and in a team, and holds each against its namesake in std.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>

#include <heddle/algorithms/standard.hpp>

#include "algorithms/vectors.hpp"

namespace heddle::test {

struct IsOdd {
  HEDDLE_FUNCTION bool operator()(int x) const { return x % 2 != 0; }
};
struct Greater {
  HEDDLE_FUNCTION bool operator()(int x, int y) const { return x > y; }
};
struct SameHalf {
  HEDDLE_FUNCTION bool operator()(int x, int y) const { return x / 2 == y / 2; }
};
struct Triple {
  HEDDLE_FUNCTION int operator()(int x) const { return 3 * x; }
};
struct Xor {
  HEDDLE_FUNCTION int operator()(int x, int y) const { return x ^ y; }
};

/// `a`, `b` and `c` have `n` elements. `k` is at most `n`, and the pattern is short.
template <class Sequence>
struct Inputs {
  Sequence a, b, c, pattern;
  int n, k;
};

/// The names that a case may use: `a` for the whole, and `a0` and `a1` for its ends.
#define HEDDLE_TEST_NAME_INPUTS(in, from)                                                                     \
  [[maybe_unused]] auto &a = in.a, &b = in.b, &c = in.c, &p = in.pattern;                                     \
  [[maybe_unused]] const auto a0 = from::begin(a), a1 = from::end(a), b0 = from::begin(b), b1 = from::end(b), \
                              c0 = from::begin(c), c1 = from::end(c), p0 = from::begin(p), p1 = from::end(p); \
  [[maybe_unused]] const int n = in.n, k = in.k;

#define HEDDLE_TEST_COUNT(ours, theirs) +1  // NOLINT
#define HEDDLE_TEST_OURS(ours, theirs) \
  if (which-- == 0) return static_cast<long>(ours);
#define HEDDLE_TEST_THEIRS(ours, theirs) \
  if (which-- == 0) return {static_cast<long>(theirs), #ours};

struct Answer {
  long value;
  const char* call;
};

/// Makes a class from a list of CASE(ours, theirs), where each is an expression that gives a number.
#define HEDDLE_TEST_CASES(Name, LIST)                                                \
  struct Name {                                                                      \
    static constexpr int cases = 0 LIST(HEDDLE_TEST_COUNT);                          \
    HEDDLE_DETAIL_CALLS_HOST                                                         \
    template <class On, class V>                                                     \
    HEDDLE_FUNCTION static long ours(int which, const On& on, const Inputs<V>& in) { \
      using namespace Experimental;                                                  \
      HEDDLE_TEST_NAME_INPUTS(in, Experimental)                                      \
      LIST(HEDDLE_TEST_OURS)                                                         \
      return 0;                                                                      \
    }                                                                                \
    static Answer theirs(int which, Inputs<Ints>& in) {                              \
      HEDDLE_TEST_NAME_INPUTS(in, std)                                               \
      LIST(HEDDLE_TEST_THEIRS)                                                       \
      return {};                                                                     \
    }                                                                                \
  }

template <class Cases, class Space>
struct InATeam {
  int which;
  Inputs<View<int*, Space>> inputs;
  View<long*, Space> answers;

  HEDDLE_FUNCTION void operator()(const typename TeamPolicy<Space>::member_type& team) const {
    const long answer = Cases::ours(which, team, inputs);
    single(PerThread(team), [&] { answers(team.team_rank()) = answer; });
  }
};

/// Few values make matches likely. Some rounds are sorted, or have `b` nearly equal to `a`.
inline Inputs<Ints> random_inputs(SeededRandom& draw, std::size_t n, int round) {
  Inputs<Ints> in{random_ints(draw, n, 5),          random_ints(draw, n, 5), Ints(n, -1),
                  random_ints(draw, draw(0, 3), 5), static_cast<int>(n),     static_cast<int>(draw(0, n))};
  if (round % 3 == 1) std::sort(in.a.begin(), in.a.end());
  if (round % 3 == 2) std::partition(in.a.begin(), in.a.end(), IsOdd());
  if (round % 2 == 1) std::copy_n(in.a.begin(), round % 4 == 1 ? in.n : in.k, in.b.begin());
  return in;
}

template <class Cases, class Space>
void expect_as_in_std() {
  SeededRandom draw(Cases::cases);
  int round = 0;
  for (const std::size_t n : Sizes{0, 1, 2, 3, 9, 40, 41, is_gpu<Space> ? 300 : 9000}) {
    const Inputs<Ints> given = random_inputs(draw, n, round++);
    for (int which = 0; which < Cases::cases; ++which) {
      Inputs<Ints> want = given;
      const Answer answer = Cases::theirs(which, want);
      for (const std::size_t team_size : Sizes{0, n == 40 ? 1U : 3U}) {
        SCOPED_TRACE(testing::Message() << answer.call << " with n = " << n << ", k = " << given.k << ", team of "
                                        << team_size);
        const Inputs<View<int*, Space>> in{view_of<Space>(given.a),
                                           view_of<Space>(given.b),
                                           view_of<Space>(given.c),
                                           view_of<Space>(given.pattern),
                                           given.n,
                                           given.k};
        if (team_size == 0) {
          ASSERT_EQ(Cases::ours(which, Space(), in), answer.value);
        } else {
          const View<long*, Space> answers("answers", team_size);
          parallel_for(TeamPolicy<Space>(1, team_size, 2), InATeam<Cases, Space>{which, in, answers});
          ASSERT_EQ(vector_of(answers), std::vector(team_size, answer.value));
        }
        ASSERT_EQ(vector_of(in.a), want.a);
        ASSERT_EQ(vector_of(in.b), want.b);
        ASSERT_EQ(vector_of(in.c), want.c);
      }
    }
  }
}

}  // namespace heddle::test
