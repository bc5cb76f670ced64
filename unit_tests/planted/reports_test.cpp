// What a report says, the flags that govern it, and random kernels against a brute-force race check.
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include "planted/planted.hpp"

namespace heddle::test::reports_test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::Not;

constexpr int line_of_write = __LINE__ + 5, line_of_read = __LINE__ + 7;
void race(const char* label) {
  const Doubles a("a", 2), b("b", 1);
  parallel_for(label, RangePolicy(10, 12), [=](int i) {
    if (i == 10)
      a(1) = 1;
    else
      b(0) = a(1);
  });
  fence();
}

TEST(ReportDeathTest, GivesBothIterationsAndBothLines) {
  const auto at = [](int line) { return ", at " __FILE__ ":" + std::to_string(line) + '\n'; };
  EXPECT_EXIT(race("odd \"label\" %s"), ExitedWithCode(reported),
              AllOf(HasSubstr("heddle: data race between iterations, in parallel_for \"odd \"label\" %s\"\n"),
                    ContainsRegex("\n  functor [^\n]*race[^\n]*\n  View \"a\", element .1."),
                    HasSubstr("write by iteration 10" + at(line_of_write)),
                    HasSubstr("read by iteration 11" + at(line_of_read))));
}

constexpr int line_of_twin = __LINE__ + 4;
void twins() {
  const Doubles a("a", 1);
  parallel_for("first", 1, [=](int i) { a(0) = i; });
  parallel_for("twin", 2, [=](int i) { a(0) = i; });
  parallel_for("last", 1, [=](int i) { a(0) = i; });
  fence();
}

TEST(ReportDeathTest, GivesTheKernelsOwnLineThoughOthersHaveTheSameCode) {
  EXPECT_EXIT(twins(), ExitedWithCode(reported), HasSubstr(__FILE__ ":" + std::to_string(line_of_twin) + '\n'));
}

constexpr int line_of_branch = __LINE__ + 5;
void two_branches() {
  const Doubles low("low", 1), high("high", 1);
  parallel_for(2, [first = low.data(), second = high.data()](int i) {
    if (i < 2) {
      *first = i;
    } else {
      *second = i;
    }
  });
  fence();
}

TEST(ReportDeathTest, GivesTheLineOfTheBranchThatRan) {
  EXPECT_EXIT(two_branches(), ExitedWithCode(reported),
              HasSubstr(__FILE__ ":" + std::to_string(line_of_branch) + '\n'));
}

constexpr int line_of_reduction = __LINE__ + 4;
void early_result() {
  const View<int, SharedSpace> sum("sum");
  const auto count = [](int, int& own) { ++own; };
  parallel_reduce("count", 3, count, sum);
  std::exit(sum());
}

TEST(ReportDeathTest, GivesTheLaunchForAnAccessByTheLibrary) {
  EXPECT_EXIT(early_result(), ExitedWithCode(reported),
              HasSubstr(__FILE__ ":" + std::to_string(line_of_reduction) + '\n'));
}

void several_bugs(bool /*fixed*/) {
  for (int round = 0; round < 3; ++round) race("race");
  const Doubles short_one("short_one", 4);
  parallel_for("overrun", 9, [=](int i) { short_one(i) = 1; });
  int count = 0;
  parallel_reduce(
      "skip", TeamPolicy<>(40, 40),
      [](const Team& team, int& own) {
        if (team.team_rank() < 7) own += team.team_scan(1);
        team.team_barrier();
      },
      count);
  parallel_reduce(
      1000, [](int, int& own) { ++own; }, count);
  std::fprintf(stderr, "counted %d\n", count);
}

TEST(ReportDeathTest, StopsAtTheFirstUnlessItIsToKeepGoing) {
  EXPECT_EXIT(run_and_exit(several_bugs, false), ExitedWithCode(reported), Not(HasSubstr("short_one")));
  const Variable flag("HEDDLE_CHECK_KEEP_GOING", "1");
  EXPECT_EXIT(run_and_exit(several_bugs, false), ExitedWithCode(reported),
              ContainsRegex(
                  "\"race\".*\"overrun\".*\"skip\".*counted 1000.*reported 3 bugs, and left out [1-9][0-9]* repeats"));
}

TEST(ReportDeathTest, TheSummaryCountsEachPairOfLines) {
  const Variable flag("HEDDLE_CHECK_KEEP_GOING", "1");
  const std::string lines =
      ", at " __FILE__ ":" + std::to_string(line_of_write) + " and " __FILE__ ":" + std::to_string(line_of_read);
  EXPECT_EXIT(
      (race("first"), race("second"), race("third"), std::exit(0)), ExitedWithCode(reported),
      AllOf(Not(HasSubstr("\"second\"")), HasSubstr("heddle: Check reported 1 bug, and left out 2 repeats\n"
                                                    "  data race between iterations, in parallel_for \"first\"" +
                                                    lines + " (3 times)\n")));
}

void race_at_every_distance(bool /*fixed*/) {
  const View<int> count("count");
  parallel_for(TeamPolicy<>(3, 4, 2), [=](const Team&) { ++count(); });
}

TEST(ReportDeathTest, OneLineThatRacesAmongLanesThreadsAndTeamsIsOneBug) {
  const Variable flag("HEDDLE_CHECK_KEEP_GOING", "1");
  EXPECT_EXIT(run_and_exit(race_at_every_distance, false), ExitedWithCode(reported), "reported 1 bug,");
}

TEST(ReportDeathTest, AnExemptKernelIsNotReportedButOthersAre) {
  const Variable flag("HEDDLE_CHECK_EXEMPT", "relax, sweep *");
  EXPECT_EXIT((race("relax"), race("sweep 12"), std::exit(0)), ExitedWithCode(0), "^$");
  EXPECT_EXIT((race("relax"), race("relaxed")), ExitedWithCode(reported), "\"relaxed\"");
}

TEST(ReportDeathTest, ThePlainEmulatorSeesNoRace) {
  const Variable flag("HEDDLE_CHECK_DETECT", "no");
  EXPECT_EXIT((race("race"), std::exit(0)), ExitedWithCode(0), "^$");
}

/// One access of a random kernel of 2 teams of 3 threads, with a barrier between phases.
struct Step {
  int team, thread, phase, element;
  bool writes, is_atomic;
};

bool has_race(const std::vector<Step>& steps) {
  for (const Step& a : steps) {
    for (const Step& b : steps) {
      const bool unordered = a.team != b.team || (a.thread != b.thread && a.phase == b.phase);
      if (unordered && a.element == b.element && a.writes && !(a.is_atomic && b.is_atomic)) return true;
    }
  }
  return false;
}

void perform(const std::vector<Step>& list) {
  const View<Step*> steps("steps", list.size());
  deep_copy(steps, View<const Step*, HostSpace>(list.data(), list.size()));
  const View<int*> cells("cells", 3), sums("sums", 6);
  parallel_for(TeamPolicy<>(2, 3), [=](const Team& team) {
    for (int phase = 0; phase < 3; ++phase) {
      for (int k = 0; k < steps.extent_int(0); ++k) {
        const Step step = steps(k);
        if (step.team != team.league_rank() || step.thread != team.team_rank() || step.phase != phase) continue;
        int& cell = cells(step.element);
        if (!step.writes)
          sums(3 * step.team + step.thread) += step.is_atomic ? atomic_load(&cell) : cell;
        else if (step.is_atomic)
          atomic_store(&cell, k + 1);
        else
          cell = k + 1;
      }
      team.team_barrier();
    }
  });
  fence();
}

// Each kernel is as full of accesses as it can be without a race, and is then given one more.
TEST(ReportDeathTest, RandomKernelsAreReportedJustWhenTheyRace) {
  std::mt19937 random(7);
  const auto below = [&](unsigned count) { return static_cast<int>(random() % count); };
  const Variable no_lines("PATH", "");
  for (int round = 0; round < 25; ++round) {
    std::vector<Step> lawful, racy;
    for (int attempt = 0; attempt < 40; ++attempt) {
      std::vector<Step> more = lawful;
      more.push_back({below(2), below(3), below(3), below(3), below(3) == 0, below(4) == 0});
      (has_race(more) ? racy : lawful) = more;
    }
    perform(lawful);
    if (!racy.empty()) {
      EXPECT_EXIT(perform(racy), ExitedWithCode(reported), "data race.*\"cells\"") << "round " << round;
    }
  }
}

}  // namespace
}  // namespace heddle::test::reports_test
