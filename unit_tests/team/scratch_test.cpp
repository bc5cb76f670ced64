// Scratch memory for teams and threads.
#include <cstddef>
#include <cstdint>

#include "team/teams.hpp"

namespace heddle::test::scratch_test {
namespace {

HEDDLE_SPACE_SUITE(TeamScratch);

long yes(Place /*at*/) { return 1; }

HEDDLE_INLINE_FUNCTION std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

HEDDLE_TEST(TeamScratch, TheSizeOfAViewIncludesRoomToAlignIt) {
  EXPECT_EQ((Scratch<double*, TypeParam>::shmem_size(10)), 88U);
  EXPECT_EQ((Scratch<char*, TypeParam>::shmem_size(3)), 16U);
  EXPECT_EQ((Scratch<complex<double>*, TypeParam>::shmem_size(1)), 32U);
}

/// Fills a piece for the team and one for the thread at both levels, and sums them once all have written.
template <class Space>
struct FillFourPieces {
  using Piece = Scratch<int*, Space>;
  static constexpr int shared_size = 11, own_size = 3;

  void prepare(TeamPolicy<Space>& policy) const {
    for (const int level : {0, 1})
      policy.set_scratch_size(level, PerTeam(Piece::shmem_size(shared_size)), PerThread(Piece::shmem_size(own_size)));
  }

  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    const Piece shared0(team.team_shmem(), shared_size), own0(team.thread_scratch(0), own_size);
    const Piece own1(team.thread_scratch(1), own_size), shared1(team.team_scratch(1), shared_size);
    parallel_for(TeamThreadRange(team, shared_size), [&](int i) {
      shared0(i) = team.league_rank();
      shared1(i) = 10 * i;
    });
    for (int i = 0; i < own_size; ++i) {
      own0(i) = 1000 * team.team_rank();
      own1(i) = 100000 * (team.team_rank() + team.league_rank());
    }
    team.team_barrier();
    long sum = 0;
    for (int i = 0; i < shared_size; ++i) sum += shared0(i) + shared1(i);
    for (int i = 0; i < own_size; ++i) sum += own0(i) + own1(i);
    return sum;
  }
};

HEDDLE_TEST(TeamScratch, TeamsThreadsAndLevelsHaveSeparatePieces) {
  EXPECT_TRUE(all_answer<TypeParam>(FillFourPieces<TypeParam>(), [](Place at) {
    return 11 * at.team + 550 + 3000 * at.rank + 300000 * (at.rank + at.team);
  }));
}

template <class Space>
struct MixAlignments {
  using Chars = Scratch<char*, Space>;
  using Complexes = Scratch<complex<double>*, Space>;

  void prepare(TeamPolicy<Space>& policy) const {
    const std::size_t bytes = Chars::shmem_size(3) + Complexes::shmem_size(2) + Chars::shmem_size(1);
    policy.set_scratch_size(0, PerTeam(bytes)).set_scratch_size(1, PerThread(bytes));
  }

  HEDDLE_FUNCTION static bool follow_each_other(const typename Space::scratch_memory_space& scratch) {
    const std::uintptr_t first = address(Chars(scratch, 3).data()), second = address(Complexes(scratch, 2).data());
    const std::uintptr_t third = address(Chars(scratch, 1).data());
    return first != 0 && first % 8 == 0 && second >= first + 3 && second % 16 == 0 && third >= second + 32 &&
           third % 8 == 0;
  }

  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    return follow_each_other(team.team_scratch(0)) && follow_each_other(team.thread_scratch(1));
  }
};

HEDDLE_TEST(TeamScratch, ViewsFitInTheSumOfTheirSizesAndAreAligned) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(MixAlignments<TypeParam>(), yes));
}

template <class Space>
struct Overrun {
  void prepare(TeamPolicy<Space>& policy) const { policy.set_scratch_size(0, PerTeam(64)); }

  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    const bool refused = Scratch<double*, Space>(team.team_scratch(0), 1000).data() == nullptr &&
                         team.team_scratch(0).get_shmem(SIZE_MAX) == nullptr &&
                         team.thread_scratch(0).get_shmem(SIZE_MAX / 2 + 1) == nullptr &&
                         team.team_scratch(1).get_shmem(1) == nullptr;
    const std::uintptr_t first = address(team.team_shmem().get_shmem(24));
    return refused && first != 0 && address(team.team_shmem().get_shmem(40)) == first + 24;
  }
};

HEDDLE_TEST(TeamScratch, AnOverrunGivesNullAndTakesNothing) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(Overrun<TypeParam>(), yes));
}

template <class Space>
struct OddAlignment {
  struct Triple {
    double x, y, z;
  };
  using Triples = Scratch<Triple*, Space>;

  void prepare(TeamPolicy<Space>& policy) const {
    policy.set_scratch_size(0, PerTeam(8 + Triples::shmem_size(2) + 50)).set_scratch_size(1, PerTeam(64));
  }
  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    team.team_shmem().get_shmem(8);
    const std::uintptr_t triples = address(Triples(team.team_shmem(), 2).data());
    const std::uintptr_t raw = address(team.team_shmem().get_shmem_aligned(1, 40));
    const bool exact = team.team_scratch(1).get_shmem(64) != nullptr && team.team_scratch(1).get_shmem(1) == nullptr;
    return triples != 0 && triples % sizeof(Triple) == 0 && raw != 0 && raw % 40 == 0 && exact;
  }
};

template <class Space>
struct CountedByHand {
  struct Nine {
    double values[9];
  };
  void prepare(TeamPolicy<Space>& policy) const {
    policy.set_scratch_size(0, PerTeam(8 + 2 * sizeof(Nine))).set_scratch_size(1, PerTeam(4 * sizeof(Nine)));
  }
  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    using Nines = Scratch<Nine*, Space>;
    team.team_scratch(0).get_shmem(8);
    return Nines(team.team_scratch(0), 2).is_allocated() && Nines(team.team_scratch(1), 1).is_allocated() &&
           Nines(team.team_scratch(1), 3).is_allocated();
  }
};

HEDDLE_TEST(TeamScratch, StructsFitInTheBytesThatTheyTake) {
  EXPECT_TRUE(all_answer<TypeParam>(CountedByHand<TypeParam>(), yes));
}

HEDDLE_TEST(TeamScratch, AnAlignmentNeedNotBeAPowerOfTwoAndLevelOneHasNothingToSpare) {
  EXPECT_TRUE(all_answer<TypeParam>(OddAlignment<TypeParam>(), yes));
}

template <class Space>
struct AsksForItself {
  std::size_t team_shmem_size(int team_size) const { return Scratch<long*, Space>::shmem_size(team_size); }

  HEDDLE_FUNCTION void operator()(const Team<Space>& team, long& sum) const {
    const Scratch<long*, Space> ranks(team.team_shmem(), team.team_size());
    ranks(team.team_rank()) = team.team_rank();
    team.team_barrier();
    sum += ranks(team.team_size() - 1 - team.team_rank());
  }
};

HEDDLE_TEST(TeamScratch, AFunctorMayAskForItsOwn) {
  for (const Shape shape : shapes) {
    long sum = 99;
    parallel_reduce(TeamPolicy<TypeParam>(shape.league, shape.size), AsksForItself<TypeParam>(), sum);
    EXPECT_EQ(sum, shape.league * sum_below(shape.size));
  }
}

struct TouchBothEnds {
  int level, bytes;
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    auto* const start = static_cast<char*>(team.team_scratch(level).get_shmem(bytes));
    single(PerTeam(team), [&] { start[0] = start[bytes - 1] = static_cast<char>(team.league_rank() + 1); });
    team.team_barrier();
    return start[0] + start[bytes - 1];
  }
};

HEDDLE_TEST(TeamScratch, TheReportedMaximumCanBeUsed) {
  for (const int level : {0, 1}) {
    const int bytes = TeamPolicy<TypeParam>::scratch_size_max(level);
    EXPECT_TRUE(members_answer(TeamPolicy<TypeParam>(3, 2).set_scratch_size(level, PerTeam(bytes)),
                               TouchBothEnds{level, bytes}, [](Place at) { return 2 * (at.team + 1); }));
  }
}

template <class Space>
struct CountViewsThatFit {
  using Floats = View<float*, typename Space::scratch_memory_space, MemoryUnmanaged>;
  HEDDLE_FUNCTION void operator()(const typename TeamPolicy<Space>::member_type& team, int& fitted) const {
    const Floats first(team.team_scratch(0), 5), second(team.team_scratch(0), 5), own(team.thread_scratch(1), 3);
    fitted += first.is_allocated() + second.is_allocated() + own.is_allocated();
  }
};

HEDDLE_TEST(TeamScratch, ARequestThatForgetsAlignmentStillFits) {
  auto policy = TeamPolicy<TypeParam>(1, 9);
  policy.set_scratch_size(0, PerTeam(10 * sizeof(float))).set_scratch_size(1, PerThread(3 * sizeof(float)));
  int fitted = 0;
  parallel_reduce(policy, CountViewsThatFit<TypeParam>(), fitted);
  EXPECT_EQ(fitted, 27);
}

}  // namespace
}  // namespace heddle::test::scratch_test
