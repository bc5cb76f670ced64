// A floating-point scan on the host has the bits of a plain loop, so a running sum of weights never falls.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <heddle/algorithms/standard.hpp>
#include <heddle/core.hpp>

#include "parallel/ranges.hpp"
#include "support/host_spaces.hpp"

namespace heddle::test::host_scan_order_test {
namespace {

using Host = DefaultHostExecutionSpace;

/// Two of every three are 0.
template <class T>
std::vector<T> weights(int count) {
  std::vector<T> all(static_cast<std::size_t>(count));
  for (int i = 0; i < count; i += 3) all[i] = T(1) / static_cast<T>(1001 + scrambled(i));
  return all;
}

/// Whether each sum is above the one before or equal to it, and equal if its weight is 0.
template <class T, class Weight>
bool is_a_distribution(const std::vector<T>& sums, const std::vector<Weight>& weights) {
  for (std::size_t i = 1; i < sums.size(); ++i) {
    if (sums[i] < sums[i - 1] || (weights[i] == 0 && sums[i] != sums[i - 1])) return false;
  }
  return sums.back() > 0;
}

/// Calls check(space) with one thread, with a few, and with enough to guess the carries.
template <class Check>
void on_many_thread_counts(const Check& check) {
#ifdef HEDDLE_ENABLE_OPENMP
  for (const int threads : {1, 2, 3, 5, 16}) check(OpenMP(threads));
#else
  check(Host());
#endif
}

/// A token makes the launch fork, where timing might not.
template <class T, class Term>
struct RunningSum {
  void operator()(int i, T& sum, bool final) const {
    sum += term(i);  // NOLINT(bugprone-narrowing-conversions): some terms are wider than their sum on purpose
    if (final) sums[i] = sum;
  }
  Term term;
  T* sums;
  Experimental::UniqueToken<Host> token = {};
};

template <class T, class Weight, class Term>
void expect_a_distribution(const std::vector<Weight>& all, const Term& term) {
  std::vector<T> first;
  on_many_thread_counts([&](const Host& space) {
    std::vector<T> sums(all.size());
    T total = 0;
    parallel_scan(RangePolicy<Host, int>(space, 0, all.size()), RunningSum<T, Term>{term, sums.data()}, total);
    if (first.empty()) first = sums;
    EXPECT_TRUE(is_a_distribution(sums, all) && total == sums.back() && sums == first) << space.concurrency();
  });
}

TEST(ScanOrder, ASumOfWeightsNeverFallsAndAZeroHasNoWidth) {
  for (const int count : {4, 16, 1000, 200003}) {
    const auto floats = weights<float>(count);
    const auto doubles = weights<double>(count);
    expect_a_distribution<float>(floats, [&](int i) { return floats[i]; });
    expect_a_distribution<double>(doubles, [&](int i) { return doubles[i]; });
  }
}

TEST(ScanOrder, NorIfATermIsRoundedOnlyWithTheSum) {
  const auto all = weights<double>(200003);
  expect_a_distribution<float>(all, [&](int i) { return all[i]; });
  expect_a_distribution<double>(all, [&](int i) { return all[i] * (1.1 + i); });  // It may be fused.
}

TEST(ScanOrder, CostlyTermsGetThePlainLoopsBitsWhereverTimingRunsThem) {
  constexpr int count = 30000;
  const auto term = [](int i) { return std::exp(std::log1p(std::cbrt(1001.0 + scrambled(i)))); };
  std::vector<double> terms(count), plain(count), sums(count);
  double running = 0;
  for (int i = 0; i < count; ++i) plain[i] = running += terms[i] = term(i);
  on_many_thread_counts([&](const Host& space) {
    parallel_scan(RangePolicy<Host, int>(space, 0, count), [&](int i, double& sum, bool final) {
      const volatile double own = term(i);
      sum += own;
      if (final) sums[i] = sum;
    });
    EXPECT_TRUE(sums == plain) << space.concurrency();
  });
}

TEST(ScanOrder, HoldsForEachMemberOfAStruct) {
  const auto all = weights<double>(50001);
  on_many_thread_counts([&](const Host& space) {
    std::vector<double> sums(all.size());
    const Experimental::UniqueToken<Host> token;
    parallel_scan(RangePolicy<Host, int>(space, 0, all.size()), [&, token](int i, complex<double>& sum, bool final) {
      sum += complex<double>(1, all[i]);
      if (final) sums[i] = sum.imag();
    });
    EXPECT_TRUE(is_a_distribution(sums, all)) << space.concurrency();
  });
}

TEST(ScanOrder, HoldsInATeam) {
  const auto all = weights<float>(5003);
  std::vector<float> plain(all.size());
  float running = 0;
  for (std::size_t i = 0; i < all.size(); ++i) plain[i] = running += all[i];
  on_many_thread_counts([&](const Host& space) {
    for (const int size : {1, 2, 5, 64}) {
      std::vector<float> sums(all.size()), totals(static_cast<std::size_t>(size));
      parallel_for(TeamPolicy<Host>(space, 1, size), [&](const TeamPolicy<Host>::member_type& team) {
        const auto add = [&](int i, float& sum, bool final) {
          sum += all[i];
          if (final) sums[i] = sum;
        };
        parallel_scan(TeamThreadRange(team, 0), add);
        parallel_scan(TeamThreadRange(team, 5003), add, totals[team.team_rank()]);
      });
      EXPECT_TRUE(sums == plain && std::count(totals.begin(), totals.end(), running) == size) << size;
    }
  });
}

TEST(ScanOrder, HoldsForTheStandardLikeScans) {
  const auto all = weights<float>(200003);
  std::vector<float> sums(all.size());
  const View<const float*, HostSpace> in(all.data(), all.size());
  const View<float*, HostSpace> out(sums.data(), sums.size());
  on_many_thread_counts([&](const Host& space) {
    Experimental::inclusive_scan(space, in, out);
    EXPECT_TRUE(is_a_distribution(sums, all));
    Experimental::inclusive_scan(
        space, in, out, [](float a, float b) { return a + b; }, 0.3F);
    EXPECT_TRUE(is_a_distribution(sums, all));
    parallel_for(TeamPolicy<Host>(space, 1, 7),
                 [&](const TeamPolicy<Host>::member_type& team) { Experimental::inclusive_scan(team, in, out); });
    EXPECT_TRUE(is_a_distribution(sums, all));
  });
}

}  // namespace
}  // namespace heddle::test::host_scan_order_test
