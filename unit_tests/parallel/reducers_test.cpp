// The built-in reducers, those of users, and reduction_identity.
#include <gtest/gtest.h>

#include <climits>
#include <limits>

#include <heddle/core.hpp>

#include "parallel/ranges.hpp"
#include "support/spaces.hpp"

namespace {

/// Its default constructor gives no identity, so a reducer must ask reduction_identity.
struct Money {
  int cents = 12345;
  HEDDLE_FUNCTION void operator+=(const Money& other) { cents += other.cents; }
};

}  // namespace

template <>
struct heddle::reduction_identity<Money> {
  HEDDLE_FUNCTION static Money sum() { return {0}; }
};

namespace heddle::test::reducers_test {
namespace {

/// Where a minimum starts. These tests also run with -ffast-math, under which there is no infinity.
template <class T>
#if __FINITE_MATH_ONLY__
constexpr T top = std::numeric_limits<T>::max();
#else
constexpr T top = std::numeric_limits<T>::infinity();
#endif
constexpr double infinity = top<double>;

template <class T, std::size_t N>
struct OfferMax {
  Array<T, N> values;
  HEDDLE_FUNCTION void operator()(int i, T& most) const { most = values[i] > most ? values[i] : most; }
};

struct OfferInfinity {
  HEDDLE_FUNCTION void operator()(int /*i*/, double& least) const { least = infinity < least ? infinity : least; }
};

struct Arithmetic {
  HEDDLE_FUNCTION void operator()(int i, int& sum, double& product, int& least, float& most) const {
    sum += scrambled(i);
    product *= i % 500 == 3 ? -2 : 1;
    least = min(least, scrambled(i));
    most = max(most, static_cast<float>(scrambled(i)));
  }
};

/// Only index `odd_one` differs from the others.
struct Logic {
  int odd_one;
  HEDDLE_FUNCTION void operator()(int i, bool& all, int& any, unsigned& common, unsigned& seen) const {
    all = all && i != odd_one;
    any = any || i == odd_one;
    common &= i == odd_one ? 0x0FU : 0x3CU;
    seen |= i == odd_one ? 0x0FU : 0x3CU;
  }
};

/// Its values repeat, so ties are common.
struct Searches {
  using One = ValLocScalar<int, int>;
  using Both = MinMaxLocScalar<int, int>;
  HEDDLE_FUNCTION void operator()(int i, One& least, One& most, Both& both, MinMaxScalar<double>& span) const {
    const int x = scrambled(i) / 100;
    if (x < least.val) least = {x, i};
    if (x > most.val) most = {x, i};
    if (x < both.min_val) both = {x, both.max_val, i, both.max_loc};
    if (x > both.max_val || (last_max && x == both.max_val)) both = {both.min_val, x, both.min_loc, i};
    span = {min<double>(span.min_val, x), max<double>(span.max_val, x)};
  }
  bool last_max;
};

/// It improves all along, with ties, and neighbours have the same location.
struct Descent {
  HEDDLE_FUNCTION static double value(int i) { return (scrambled(i) - i) >> 7; }
  HEDDLE_FUNCTION void operator()(int i, ValLocScalar<double, int>& least) const {
    if (value(i) < least.val) least = {value(i), i / 50};
  }
};

template <std::size_t N>
struct OfferMinLoc {
  Array<int, N> values;
  HEDDLE_FUNCTION void operator()(int i, ValLocScalar<int, int>& least) const {
    if (values[i % N] < least.val) least = {values[i % N], i};
  }
};

struct OnlySevenOffers {
  HEDDLE_FUNCTION void operator()(int i, ValLocScalar<int, int>& least) const {
    if (i == 7 && INT_MAX <= least.val) least = {INT_MAX, i};
  }
};

struct MultiplesOf37 {
  HEDDLE_FUNCTION void operator()(int i, FirstLocScalar<int>& first, LastLocScalar<int>& last) const {
    if (i % 37 != 0) return;
    first.min_loc_true = min(first.min_loc_true, i);
    last.max_loc_true = max(last.max_loc_true, i);
  }
};

struct AddCents {
  HEDDLE_FUNCTION void operator()(int i, Money& total) const { total.cents += i; }
};

/// A user's reducer: the greatest common divisor.
template <class Space>
struct Gcd {
  using reducer = Gcd;
  using value_type = int;
  using result_view_type = View<int, Space, MemoryUnmanaged>;

  HEDDLE_FUNCTION static void combine(int& a, int b) {
    while (b != 0) {
      const int rest = a % b;
      a = b;
      b = rest;
    }
  }
  HEDDLE_FUNCTION void init(int& value) const { value = 0; }
  HEDDLE_FUNCTION void join(int& into, const int& from) const { combine(into, from); }
  HEDDLE_FUNCTION int& reference() const { return *result.data(); }
  HEDDLE_FUNCTION result_view_type view() const { return result; }

  result_view_type result;
};

struct Divisors {
  HEDDLE_FUNCTION void operator()(int i, int& divisor, int& count) const {
    Gcd<HostSpace>::combine(divisor, i == 250 ? 30 : 12 * i);
    ++count;
  }
};

/// Derives from a built-in reducer, and brings its own join.
struct SaturatingSum : Sum<int> {
  using Sum::Sum;
  HEDDLE_FUNCTION void join(int& into, const int& from) const { into = min(into + from, 100); }
};
struct CountTo100 {
  HEDDLE_FUNCTION void operator()(int /*i*/, int& count) const { count = min(count + 1, 100); }
};

bool same(const Searches::One& a, const Searches::One& b) { return a.val == b.val && a.loc == b.loc; }
bool same(const Searches::Both& a, const Searches::Both& b) {
  return a.min_val == b.min_val && a.max_val == b.max_val && a.min_loc == b.min_loc && a.max_loc == b.max_loc;
}

template <class Space, template <class...> class Least, template <class...> class Most, template <class...> class Both>
bool searches_match_a_loop(const RangeCase& range, bool last_max) {
  Searches::One least{INT_MAX, INT_MAX}, most{INT_MIN, INT_MAX}, found_least{}, found_most{};
  Searches::Both both{INT_MAX, INT_MIN, INT_MAX, last_max ? INT_MIN : INT_MAX}, found_both{};
  MinMaxScalar<double> span{infinity, -infinity}, found_span{};
  const Searches functor{last_max};
  for (int i = range.begin; i < range.end; ++i) functor(i, least, most, both, span);
  parallel_reduce(RangePolicy<Space>(range.begin, range.end), functor, Least<int, int, HostSpace>(found_least),
                  Most<int, int, HostSpace>(found_most), Both<int, int, HostSpace>(found_both), MinMax(found_span));
  return same(least, found_least) && same(most, found_most) && same(both, found_both) &&
         span.min_val == found_span.min_val && span.max_val == found_span.max_val;
}

HEDDLE_SPACE_SUITE(Reducers);

HEDDLE_TEST(Reducers, ArithmeticOnesMatchAPlainLoop) {
  for (const RangeCase& range : range_cases()) {
    int sum = 0, least = INT_MAX, found_sum = 99, found_least = 99;
    double product = 1, found_product = 99;
    float most = -top<float>, found_most = 99;
    for (int i = range.begin; i < range.end; ++i) Arithmetic()(i, sum, product, least, most);
    parallel_reduce(RangePolicy<TypeParam>(range.begin, range.end), Arithmetic(), Sum<int>(found_sum),
                    Prod<double>(found_product), Min<int>(found_least), Max<float>(found_most));
    EXPECT_TRUE(found_sum == sum && found_product == product && found_least == least && found_most == most)
        << range.begin << " to " << range.end;
  }
}

HEDDLE_TEST(Reducers, LogicalOnesSeeASingleIndex) {
  for (const int odd_one : {-1, 0, 517, 999}) {
    bool all = false;
    int any = 99;
    unsigned common = 0, seen = ~0U;
    parallel_reduce(RangePolicy<TypeParam>(0, 1000), Logic{odd_one}, LAnd(all), LOr(any), BAnd(common), BOr(seen));
    if (odd_one < 0) {
      EXPECT_TRUE(all && any == 0 && common == 0x3C && seen == 0x3C);
    } else {
      EXPECT_TRUE(!all && any == 1 && common == 0x0C && seen == 0x3F) << odd_one;
    }
  }
}

HEDDLE_TEST(Reducers, SearchesMatchAPlainLoopTiesIncluded) {
  for (const RangeCase& range : range_cases()) {
    EXPECT_TRUE((searches_match_a_loop<TypeParam, MinLoc, MaxLoc, MinMaxLoc>(range, false))) << range.end;
    EXPECT_TRUE((searches_match_a_loop<TypeParam, MinFirstLoc, MaxFirstLoc, MinMaxFirstLastLoc>(range, true)))
        << range.end;
  }
}

HEDDLE_TEST(Reducers, ASearchOfRealsMatchesAPlainLoop) {
  for (const RangeCase& range : range_cases()) {
    ValLocScalar<double, int> found{}, expected{};
    const MinLoc<double, int> least(found);
    least.init(expected);
    for (int i = range.begin; i < range.end; ++i) Descent()(i, expected);
    parallel_reduce(RangePolicy<TypeParam>(range.begin, range.end), Descent(), least);
    EXPECT_TRUE(found.val == expected.val && found.loc == expected.loc) << range.end;
  }
}

HEDDLE_TEST(Reducers, MaxOfNegativeNumbersIsNegative) {
  double most = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 3), OfferMax<double, 3>{{-7.5, -2.25, -9}}, Max<double>(most));
  EXPECT_EQ(most, -2.25);
}

HEDDLE_TEST(Reducers, ExtremesOfInfinitiesAreInfinite) {
  double most = 0, least = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 3), OfferMax<double, 3>{{-infinity, -infinity, -infinity}}, Max(most));
  parallel_reduce(RangePolicy<TypeParam>(0, 3), OfferInfinity(), Min(least));
  EXPECT_TRUE(most == -infinity && least == infinity);
}

HEDDLE_TEST(Reducers, ExtremesOfAnEmptyRangeAreTheIdentities) {
  double most = 0, least = 0;
  parallel_reduce(RangePolicy<TypeParam>(7, 7), OfferMax<double, 3>{}, Max(most));
  parallel_reduce(RangePolicy<TypeParam>(7, 7), OfferInfinity(), Min(least));
  EXPECT_TRUE(most == -infinity && least == infinity);
}

HEDDLE_TEST(Reducers, TheFirstOfEqualValuesIsFound) {
  ValLocScalar<int, int> least{};
  parallel_reduce(RangePolicy<TypeParam>(0, 5), OfferMinLoc<5>{{4, 1, 8, 1, 1}}, MinFirstLoc(least));
  EXPECT_TRUE(same(least, {1, 1}));
  parallel_reduce(RangePolicy<TypeParam>(0, 100), OfferMinLoc<5>{{6, 6, 6, 6, 6}}, MinLoc(least));
  EXPECT_TRUE(same(least, {6, 0}));
}

HEDDLE_TEST(Reducers, AValueEqualToTheIdentityKeepsItsLocation) {
  ValLocScalar<int, int> least{};
  parallel_reduce(RangePolicy<TypeParam>(0, 9), OnlySevenOffers(), MinLoc<int, int>(least));
  EXPECT_EQ(least.loc, 7);
}

HEDDLE_TEST(Reducers, FirstLocAndLastLocFindTheEndsOfTheMatches) {
  FirstLocScalar<int> first{};
  LastLocScalar<int> last{};
  parallel_reduce(RangePolicy<TypeParam>(40, 1000), MultiplesOf37(), FirstLoc(first), LastLoc(last));
  EXPECT_TRUE(first.min_loc_true == 74 && last.max_loc_true == 999);
}

HEDDLE_TEST(Reducers, StoreIntoTheViewThatTheyWereGiven) {
  const ViewFor<double, TypeParam> most("most");
  const Max<double, typename TypeParam::memory_space> reducer(most);
  parallel_reduce(RangePolicy<TypeParam>(0, 3), OfferMax<double, 3>{{1, 5, 2}}, reducer);
  EXPECT_EQ(on_host(most)(), 5);
  EXPECT_TRUE(reducer.view().data() == most.data() && !reducer.references_scalar());
}

HEDDLE_TEST(Reducers, StartAUsersTypeFromItsReductionIdentity) {
  Money total;
  parallel_reduce(RangePolicy<TypeParam>(0, 100), AddCents(), Sum<Money>(total));
  EXPECT_EQ(total.cents, 4950);
}

HEDDLE_TEST(Reducers, AUsersOwnWorksBesideASum) {
  int divisor = 0, count = 0;
  const Gcd<HostSpace> reducer{Gcd<HostSpace>::result_view_type(&divisor)};
  parallel_reduce(RangePolicy<TypeParam>(0, 400), Divisors(), reducer, count);
  EXPECT_TRUE(divisor == 6 && count == 400);
}

HEDDLE_TEST(Reducers, ADerivedOneUsesItsOwnJoin) {
  int count = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 5000), CountTo100(), SaturatingSum(count));
  EXPECT_EQ(count, 100);
}

TEST(ReductionIdentity, IsNeutralForEachOperation) {
  using Int = reduction_identity<int>;
  EXPECT_TRUE(Int::sum() == 0 && Int::prod() == 1 && Int::min() == INT_MAX && Int::max() == INT_MIN);
  EXPECT_TRUE(Int::lor() == 0 && Int::land() == 1 && Int::bor() == 0 && Int::band() == -1);
  EXPECT_TRUE(reduction_identity<unsigned char>::band() == 255 && reduction_identity<unsigned>::max() == 0);
  EXPECT_TRUE(reduction_identity<float>::min() == top<float> && reduction_identity<float>::max() == -top<float>);
  EXPECT_TRUE(reduction_identity<complex<float>>::prod() == complex<float>(1, 0));
}

}  // namespace
}  // namespace heddle::test::reducers_test
