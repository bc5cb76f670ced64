// A planted bug is a program with a switch: Check must report it as it is, and say nothing once it is fixed.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <string>

#include <heddle/core.hpp>

#include "support/views.hpp"

namespace heddle::test {

using Team = TeamPolicy<>::member_type;
using Scratch = View<double*, Check::scratch_memory_space, MemoryUnmanaged>;
using Doubles = View<double*>;

inline constexpr int reported = 66;

/// Sets a variable for the children of death tests.
class Variable {
 public:
  Variable(const char* name, const char* value) : name_(name) {
    if (const char* const old = std::getenv(name)) old_ = old;
    setenv(name, value, 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// Ends the child of a death test as a program would end.
[[noreturn]] inline void run_and_exit(void (*program)(bool), bool fixed) {
  program(fixed);
  fence();
  std::exit(testing::Test::HasFailure() ? 1 : 0);
}

inline void expect_warp_bug(void (*program)(bool), const char* pattern, const std::string& file) {
  const Variable narrow("HEDDLE_CHECK_WARP", "32");
  EXPECT_EXIT(run_and_exit(program, false), testing::ExitedWithCode(0), "^$");
  const Variable wide("HEDDLE_CHECK_WARP", "64");
  EXPECT_EXIT(run_and_exit(program, false), testing::ExitedWithCode(reported),
              testing::AllOf(testing::ContainsRegex(pattern), testing::HasSubstr("at " + file + ':')));
  EXPECT_EXIT(run_and_exit(program, true), testing::ExitedWithCode(0), "^$");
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

/// The same for a bug that only warps of 64 in lock step have. It must be silent with warps of 32.
#define PLANTED_WARP_BUG(name, pattern)                                          \
  void name(bool fixed);                                                         \
  TEST(PlantedWarpDeathTest, name) { expect_warp_bug(name, pattern, __FILE__); } \
  void name(bool fixed)
