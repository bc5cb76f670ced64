// The library starts once in a process, so each test of its life runs in a child.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <unistd.h>

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace heddle::test {

/// Removes the library's variables, which whoever runs the tests may have set.
inline void clear_environment() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("HEDDLE_") || text.starts_with("KOKKOS_")) names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

/// The body passes if it gives true. All that it prints goes to standard error, where the parent can match it.
[[noreturn]] inline void run_child(bool (*body)()) {
  clear_environment();
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::exit(body() ? 0 : 1);
}

inline void expect_in_child(bool (*body)(), const char* output = "") {
  EXPECT_EXIT(run_child(body), testing::ExitedWithCode(0), output);
}

inline void expect_no_warning_in_child(bool (*body)()) {
  EXPECT_EXIT(run_child(body), testing::ExitedWithCode(0), testing::Not(testing::HasSubstr("heddle: warning")));
}

inline void expect_abort_in_child(bool (*body)(), const char* output) {
  EXPECT_EXIT(run_child(body), testing::KilledBySignal(SIGABRT), output);
}

/// Gives the outcome, and prints why if it is a failure.
inline bool passed(const testing::AssertionResult& outcome) {
  std::fputs(outcome.message(), stderr);
  return outcome;
}

}  // namespace heddle::test
