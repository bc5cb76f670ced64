// parallel_scan on a range.
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include <heddle/core.hpp>

#include "parallel/ranges.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test {

// In an unnamed namespace, nvcc would warn of the members that must not be called.
/// Its `final` is for when it is reduced.
struct Averaged {
  HEDDLE_FUNCTION void operator()(int i, int& sum, bool /*final*/) const { sum += i; }
  HEDDLE_FUNCTION void final(int& sum) const { sum /= 100; }
};

namespace scan_test {
namespace {

/// It adds to its output, so a second final call for an index would show.
template <class V>
struct Exclusive {
  V out;
  HEDDLE_FUNCTION void operator()(int i, typename V::value_type& sum, bool final) const {
    if (final) out(i) += sum + 1;
    sum += scrambled(i);
  }
};

template <class V>
struct InPlace {
  V data;
  HEDDLE_FUNCTION void operator()(std::size_t i, int& sum, const bool& final) const {
    const int value = data(i);
    if (final) data(i) = sum;
    sum += value;
  }
};

/// x -> a x + b. Joining is composition, which does not commute.
struct Affine {
  std::uint64_t a, b;
};
template <class V>
struct Digits {
  V out;
  HEDDLE_FUNCTION void init(Affine& f) const { f = {1, 0}; }
  HEDDLE_FUNCTION void join(Affine& f, const Affine& g) const { f = {f.a * g.a, g.a * f.b + g.b}; }
  HEDDLE_FUNCTION void operator()(int i, Affine& f, bool final) const {
    join(f, {base, static_cast<std::uint64_t>(i) + 1});
    if (final) out(i) = f.b;
  }
  std::uint64_t base;
};

struct Powers {};
struct Counts {};
template <class V>
struct Tagged {
  V out;
  HEDDLE_FUNCTION void init(Powers /*tag*/, int& product) const { product = 1; }
  HEDDLE_FUNCTION void join(Powers /*tag*/, int& into, const int& from) const { into *= from; }
  HEDDLE_FUNCTION void operator()(Powers /*tag*/, int i, int& product, bool final) const {
    product *= 3;
    if (final) out(i) = product;
  }
  HEDDLE_FUNCTION void operator()(const Counts& /*tag*/, int i, short& count, bool final) const {
    if (final) out(i) = count;
    ++count;
  }
};

struct RunningMax {
  HEDDLE_FUNCTION void operator()(int i, int& most, bool /*final*/) const { most = max(most, -5 - i); }
};

/// Ranks each index among those with the same remainder.
template <class V>
struct RankByRemainder {
  using value_type = typename V::value_type[];
  V ranks;
  int value_count;
  HEDDLE_FUNCTION void operator()(int i, value_type counts, bool final) const {
    if (final) ranks(i) = counts[i % value_count];
    ++counts[i % value_count];
  }
};

template <class Space, class V>
void scan_indices(int begin, int end, const V& out) {
  parallel_scan(
      "indices", RangePolicy<Space>(begin, end), HEDDLE_LAMBDA(int i, int& sum, bool final) {
        sum += i;
        if (final) out(i - begin) = sum;
      });
}

template <class Space, class T>
void expect_plain_loops_prefixes() {
  using V = ViewFor<T*, Space>;
  for_many_ranges<Space>([](const auto& policy) {
    std::vector<T> expected(static_cast<std::size_t>(policy.end()) + 3);
    T sum = 0, total = 99;
    for (int i = policy.begin(); i < policy.end(); sum += scrambled(i++)) expected[i] = sum + 1;
    const V out("out", expected.size());
    parallel_scan(policy, Exclusive<V>{out}, total);
    EXPECT_TRUE(total == sum && elements_of(out) == expected) << policy.begin() << " to " << policy.end();
  });
}

template <class Space, class T>
bool ranks_are_right(int count, int width) {
  using V = ViewFor<T*, Space>;
  const V ranks("ranks", count);
  parallel_scan(RangePolicy<Space>(0, count), RankByRemainder<V>{ranks, width});
  std::vector<T> expected(ranks.size());
  for (int i = width; i < count; ++i) expected[i] = expected[i - width] + 1;
  return elements_of(ranks) == expected;
}

HEDDLE_SPACE_SUITE(Scan);

HEDDLE_TEST(Scan, OfIntegersMatchesAPlainLoop) { expect_plain_loops_prefixes<TypeParam, int>(); }

HEDDLE_TEST(Scan, OfFloatingPointMatchesAPlainLoop) { expect_plain_loops_prefixes<TypeParam, double>(); }

HEDDLE_TEST(Scan, NeedsNoTotalAndNeedNotBeginAtZero) {
  const ViewFor<int*, TypeParam> out("out", 5);
  scan_indices<TypeParam>(3, 8, out);
  EXPECT_TRUE(elements_of(out) == (std::vector{3, 7, 12, 18, 25}));
}

HEDDLE_TEST(Scan, WorksInPlaceAndStoresItsTotalInAView) {
  using V = ViewFor<int*, TypeParam>;
  int values[] = {4, 1, 3, 2};
  const V data("data", 4);
  const ViewFor<int, TypeParam> total("total");
  deep_copy(data, View<int*, HostSpace>(values, 4));
  parallel_scan(RangePolicy<TypeParam>(0, 4), InPlace<V>{data}, total);
  EXPECT_TRUE(elements_of(data) == (std::vector{0, 4, 5, 8}));
  EXPECT_EQ(on_host(total)(), 10);
}

HEDDLE_TEST(Scan, KeepsTheEarlierOperandOnTheLeft) {
  using V = ViewFor<std::uint64_t*, TypeParam>;
  const V few("few", 5), many("many", 70001);
  parallel_scan(RangePolicy<TypeParam>(0, 5), Digits<V>{few, 10});
  EXPECT_TRUE(elements_of(few) == (std::vector<std::uint64_t>{1, 12, 123, 1234, 12345}));

  // An odd base never shifts the early digits out of 64 bits.
  parallel_scan(RangePolicy<TypeParam>(0, 70001), Digits<V>{many, 11});
  std::vector<std::uint64_t> expected(70001, 1);
  for (std::size_t i = 1; i < expected.size(); ++i) expected[i] = 11 * expected[i - 1] + i + 1;
  EXPECT_TRUE(elements_of(many) == expected);
}

HEDDLE_TEST(Scan, FindsTheAccumulatorAndHooksOfEachTag) {
  using V = ViewFor<int*, TypeParam>;
  const V out("out", 5);
  parallel_scan(RangePolicy<TypeParam, Powers>(0, 5), Tagged<V>{out});
  EXPECT_TRUE(elements_of(out) == (std::vector{3, 9, 27, 81, 243}));
  parallel_scan(RangePolicy<TypeParam, Counts>(0, 5), Tagged<V>{out});
  EXPECT_TRUE(elements_of(out) == (std::vector{0, 1, 2, 3, 4}));
}

HEDDLE_TEST(Scan, TakesAReducerAsItsTotal) {
  int most = 0;
  parallel_scan(RangePolicy<TypeParam>(0, 300), RunningMax(), Max<int>(most));
  EXPECT_EQ(most, -5);
}

HEDDLE_TEST(Scan, DoesNotRunTheFunctorsFinal) {
  int total = 0;
  parallel_scan(RangePolicy<TypeParam>(0, 100), Averaged(), total);
  EXPECT_EQ(total, 4950);
}

HEDDLE_TEST(Scan, CarriesAnArrayOfUpTo512Bytes) {
  const int count = is_interpreted<TypeParam> ? 701 : 20011;
  for (const int width : {1, 3, 128}) EXPECT_TRUE((ranks_are_right<TypeParam, int>(count, width))) << width;
  for (const int width : {1, 3, 64}) EXPECT_TRUE((ranks_are_right<TypeParam, double>(count, width))) << width;
}

HEDDLE_TEST(Scan, CarriesAWiderArrayOnlyOnTheHost) {
  if constexpr (is_gpu<TypeParam>) {
    EXPECT_TRUE(fails_with([] { ranks_are_right<TypeParam, int>(9, 129); }, {"parallel_scan", "is 129", "allows 128"}));
    EXPECT_TRUE(fails_with([] { ranks_are_right<TypeParam, double>(9, 65); }, {"is 65", "allows 64"}));
  } else {
    EXPECT_TRUE((ranks_are_right<TypeParam, int>(20011, 5000)));
    EXPECT_TRUE((ranks_are_right<TypeParam, double>(20011, 5000)));
  }
}

}  // namespace
}  // namespace scan_test
}  // namespace heddle::test
