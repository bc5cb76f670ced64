// Asks every member of teams of many sizes a question, and compares the answers with a formula.
#pragma once

#include <gtest/gtest.h>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test {

template <class Space>
using Team = typename TeamPolicy<Space>::member_type;

struct Shape {
  int league, size;
};

/// With 2 to 7 threads these cover teams of one, teams that fit, and larger teams in short and long leagues.
inline constexpr Shape shapes[] = {{5, 1}, {5, 2}, {4, 3}, {1, 7}, {9, 8}, {2, 65}};

/// One member, as a formula sees it.
struct Place {
  long team, rank, size, league;
};

template <class Space, class Question>
struct Ask {
  Question question;
  View<long**, Space> answers;

  HEDDLE_FUNCTION void operator()(const Team<Space>& team) const {
    // Lanes that disagree with their thread's first one spoil its answer.
    const long own = question(team);
    long first = own;
    single(
        PerThread(team), [&](long& value) { atomic_add(&answers(team.league_rank(), team.team_rank()), value); },
        first);
    if (own != first) atomic_add(&answers(team.league_rank(), team.team_rank()), 1L << 52);
  }
};

/// Not a template, so that the many questions share its code.
inline testing::AssertionResult match(const View<const long**, LayoutStride, HostSpace>& answers,
                                      long (*formula)(Place)) {
  const int league = answers.extent_int(0), size = answers.extent_int(1);
  for (int team = 0; team < league; ++team) {
    for (int rank = 0; rank < size; ++rank) {
      const long expected = formula({team, rank, size, league});
      if (answers(team, rank) == expected) continue;
      return testing::AssertionFailure() << "member " << rank << " of " << size << " in team " << team << " of "
                                         << league << " gives " << answers(team, rank) << ", not " << expected;
    }
  }
  return testing::AssertionSuccess();
}

/// Whether question(team) is formula(place) in every member, and every member runs once.
template <class... Traits, class Question>
testing::AssertionResult members_answer(const TeamPolicy<Traits...>& policy, const Question& question,
                                        long (*formula)(Place)) {
  using Space = typename TeamPolicy<Traits...>::execution_space;
  const View<long**, Space> answers("answers", policy.league_size(), policy.team_size());
  parallel_for(policy, Ask<Space, Question>{question, answers});
  return match(on_host(answers), formula);
}

/// The same for each of the shapes. A question may have a member `prepare(policy)`, to ask for scratch.
template <class Space, class Question>
testing::AssertionResult all_answer(const Question& question, long (*formula)(Place), int lanes = 1) {
  for (const Shape shape : shapes) {
    if (shape.size * lanes > 256) continue;  // A GPU runs more only if the kernel needs few registers.
    TeamPolicy<Space> policy(shape.league, shape.size, lanes);
    if constexpr (requires { question.prepare(policy); }) question.prepare(policy);
    if (auto result = members_answer(policy, question, formula); !result) return result;
  }
  return testing::AssertionSuccess();
}

/// The same for several vector lengths, if the question gives every lane of a thread the same answer.
template <class Space, class Question>
testing::AssertionResult all_lanes_answer(const Question& question, long (*formula)(Place)) {
  for (const int lanes : {1, 2, 8, 32}) {
    if (auto result = all_answer<Space>(question, formula, lanes); !result)
      return result << ", with " << lanes << " lanes";
  }
  return testing::AssertionSuccess();
}

/// A GPU runs a team of 1024 only if the kernel was compiled for that many.
template <class Space>
using LargestTeams = TeamPolicy<Space, LaunchBounds<1024>>;

/// 0 + 1 + ... + (n - 1)
HEDDLE_INLINE_FUNCTION long sum_below(long n) { return n * (n - 1) / 2; }

template <class T, class Space>
using Scratch = View<T, typename Space::scratch_memory_space, MemoryUnmanaged>;

}  // namespace heddle::test
