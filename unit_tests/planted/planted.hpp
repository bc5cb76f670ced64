// A planted bug is a program with a switch: Check must report it as it is, and say nothing once it is fixed.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include <heddle/core.hpp>

#include "support/views.hpp"

namespace heddle::test {

using Team = TeamPolicy<>::member_type;
using Scratch = View<double*, Check::scratch_memory_space, MemoryUnmanaged>;
using Doubles = View<double*>;

inline constexpr int reported = 66;

/// Ends the child of a death test as a program would end.
[[noreturn]] inline void run_and_exit(void (*program)(bool), bool fixed) {
  program(fixed);
  fence();
  std::exit(0);
}

inline TeamPolicy<> teams_with_scratch(int league, int size, int doubles, int level = 0, int lanes = 1) {
  return TeamPolicy<>(league, size, lanes).set_scratch_size(level, PerTeam(Scratch::shmem_size(doubles)));
}

}  // namespace heddle::test

/// The body that follows has a `bool fixed`. The report must match the pattern, and give a line of the test's own file.
/// A report of the fixed twin would end the test program itself.
#define PLANTED_BUG(name, pattern)                                                                      \
  void name(bool fixed);                                                                                \
  TEST(PlantedDeathTest, name) {                                                                        \
    EXPECT_EXIT(run_and_exit(name, false), testing::ExitedWithCode(reported),                           \
                testing::AllOf(testing::ContainsRegex(pattern), testing::HasSubstr("at " __FILE__ ":"), \
                               testing::HasSubstr("Usual fix: ")));                                     \
    name(true);                                                                                         \
    fence();                                                                                            \
  }                                                                                                     \
  void name(bool fixed)
