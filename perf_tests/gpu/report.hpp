// Times two ways of doing one thing in turn, and prints a row of a table.
#pragma once

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include <heddle/core.hpp>

namespace heddle::perf {

/// Microseconds for each call.
struct Times {
  double heddle, other;
};

/// The medians of 11 alternating rounds, after one that warms up. A round is `calls` calls and then a fence.
template <class Ours, class Theirs>
Times time_both(int calls, const Ours& ours, const Theirs& theirs) {
  const auto round = [&](const auto& action) {
    const Timer timer;
    for (int call = 0; call < calls; ++call) action();
    fence();
    return timer.seconds() * 1e6 / calls;
  };
  std::vector<double> first, second;
  for (int repeat = 0; repeat < 12; ++repeat) {
    first.push_back(round(ours));
    second.push_back(round(theirs));
  }
  const auto median = [](std::vector<double>& times) {
    std::sort(times.begin() + 1, times.end());
    return times[6];
  };
  return {median(first), median(second)};
}

inline void print_heading() {
  std::puts("| Case | Beside | Heddle, us | Other, us | Speed ratio | Target | Met |\n|---|---|---|---|---|---|---|");
}

inline void print_row(const char* name, const char* other, Times times, const std::string& target, bool met) {
  std::printf("| %s | %s | %.2f | %.2f | %.3f | %s | %s |\n", name, other, times.heddle, times.other,
              times.other / times.heddle, target.c_str(), met ? "yes" : "NO");
}

inline void print_row(const char* name, const char* other, Times times, const char* least_ratio) {
  print_row(name, other, times, least_ratio, times.other / times.heddle >= std::stod(least_ratio));
}

inline void require_right(bool right, const std::string& name) {
  if (!right) throw std::runtime_error(name + " gave a wrong result");
}

}  // namespace heddle::perf
