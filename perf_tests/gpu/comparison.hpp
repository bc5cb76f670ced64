// Compares Heddle with hand-written CUDA for the same work, by time or by the interpreter's instruction counts.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <iostream>
#include <stdexcept>

#include <heddle/core.hpp>

#include "report.hpp"

#ifdef HEDDLE_CUDA_INTERPRETER
#include "machine/counts.hpp"
#endif

namespace heddle::perf {

enum class Mode { quick, count, time };

struct Case {
  const char *name, *other;
  int elements;
  const char* least_speed_ratio;
  /// Limits on Heddle's counts, as multiples of the other side's. Traffic covers both loads and bytes moved.
  double most_instructions = 1.2, most_traffic = 1.2;
  bool reads_only = false;  ///< Whether Heddle must make as many read-only loads as the other.
};

class Comparison {
 public:
  using Side = std::function<void()>;

  explicit Comparison(Mode mode) : mode_(mode) {
    if (mode == Mode::count) {
      std::puts("For each element, Heddle's count and then the other's\n");
      std::puts("| Case | Beside | Instructions | Fences | Global loads | Read-only | Bytes moved | Limits | Met |");
      std::puts("|---|---|---|---|---|---|---|---|---|");
    } else {
      Cuda().print_configuration(std::cout);
      print_heading();
    }
  }

  int size(int quick, int counted, int timed) const {
    return mode_ == Mode::quick ? quick : mode_ == Mode::count ? counted : timed;
  }

  /// Runs both sides, and prints a row.
  void operator()(const Case& pair, const Side& ours, const Side& theirs) {
    if (mode_ == Mode::count) return count(pair, ours, theirs);
    print_row(pair.name, pair.other, time_both(mode_ == Mode::quick ? 1 : 10, ours, theirs), pair.least_speed_ratio);
  }

  /// Whether every count was within its limit. A missed time does not fail.
  bool passed() const { return passed_; }

  CUstream_st* const stream = Cuda().cuda_stream();

 private:
#ifdef HEDDLE_CUDA_INTERPRETER
  static interpreter::Counts counts_of(const Side& side) {
    fence();
    interpreter::start_counting();
    side();
    fence();
    return interpreter::stop_counting();
  }

  void count(const Case& pair, const Side& ours, const Side& theirs) {
    using interpreter::Counts;
    const Counts own = counts_of(ours), other = counts_of(theirs);
    bool within = own.instructions != 0 && other.instructions != 0;
    std::printf("| %s | %s |", pair.name, pair.other);
    for (const auto what :
         {&Counts::instructions, &Counts::fences, &Counts::loads, &Counts::read_only_loads, &Counts::bytes}) {
      const double a = static_cast<double>(own.*what) / pair.elements,
                   b = static_cast<double>(other.*what) / pair.elements;
      std::printf(" %.2f, %.2f |", a, b);
      const double most = what == &Counts::instructions ? pair.most_instructions
                          : what == &Counts::fences     ? 1.2
                                                        : pair.most_traffic;
      // The allowance is for what a block does once, such as the fence of a reduction.
      if (what != &Counts::read_only_loads) within = within && a <= most * b + 0.005;
    }
    if (pair.reads_only) within = within && own.read_only_loads >= other.read_only_loads;
    std::printf(" %.1f, %.1f | %s |\n", pair.most_instructions, pair.most_traffic, within ? "yes" : "NO");
    passed_ = passed_ && within;
  }
#else
  void count(const Case& /*pair*/, const Side& /*ours*/, const Side& /*theirs*/) {
    passed_ = false;
    throw std::runtime_error("--count needs a build with Heddle_CUDA_INTERPRETER");
  }
#endif

  Mode mode_;
  bool passed_ = true;
};

void compare_boxes(Comparison& compare);
void compare_lookups(Comparison& compare);
void compare_sorts(Comparison& compare);
void compare_teams(Comparison& compare);

template <class T>
View<T*> filled(int n, T value) {
  View<T*> view("values", n);
  deep_copy(view, value);
  return view;
}

/// Whole numbers below `bound` in no order, so that every sum of them is exact.
template <class T>
View<T*> scattered(int n, unsigned bound) {
  const View<T*> view("values", n);
  const auto host = create_mirror_view(view);
  for (int i = 0; i < n; ++i) {
    const std::uint64_t mixed = (i + 1U) * 0x9E3779B97F4A7C15U;
    host(i) = static_cast<T>(((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15U >> 32) % bound);
  }
  deep_copy(view, host);
  return view;
}

template <class T>
int differences(const View<T*>& a, const View<T*>& b) {
  const auto first = create_mirror_view_and_copy(HostSpace(), a), second = create_mirror_view_and_copy(HostSpace(), b);
  int count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) count += first(i) != second(i) ? 1 : 0;
  return count;
}

}  // namespace heddle::perf
