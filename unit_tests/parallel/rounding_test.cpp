// What the grouping of floating-point terms must not change: a NaN that is kept, and a product that stays in range.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test::rounding_test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr int rows = 40, columns = 101, count = rows * columns;

/// Gives a body of (index, accumulator) its indices from a range, a box, a league or a nested range.
template <class Space, class Body>
struct AnyShape {
  using Team = typename TeamPolicy<Space>::member_type;
  template <class T>
  HEDDLE_FUNCTION void operator()(int i, T& value) const {
    body(i, value);
  }
  template <class T>
  HEDDLE_FUNCTION void operator()(int row, int column, T& value) const {
    body(row * columns + column, value);
  }
  template <class T>
  HEDDLE_FUNCTION void operator()(const Team& team, T& value) const {
    body(team.league_rank(), value);
  }
  Body body;
};

template <class Space, class Reducer, class Body>
struct Nested {
  using T = typename Reducer::value_type;
  HEDDLE_FUNCTION void operator()(const typename TeamPolicy<Space>::member_type& team) const {
    T value;
    parallel_reduce(TeamVectorRange(team, count), body, Reducer(value));
    single(PerTeam(team), [&] { result() = value; });
  }
  Body body;
  View<T, Space> result{"result"};
};

template <class Space, class Reducer, class Body, class Check>
void expect_in_every_shape(const Body& body, const Check& is_right) {
  typename Reducer::value_type value{};
  const AnyShape<Space, Body> functor{body};
  parallel_reduce(RangePolicy<Space, int>(0, count), functor, Reducer(value));
  EXPECT_TRUE(is_right(value)) << "in a range";
  using Box = MDRangePolicy<Space, int, Rank<2, Iterate::Right, Iterate::Right>>;
  parallel_reduce(Box({0, 0}, {rows, columns}), functor, Reducer(value));
  EXPECT_TRUE(is_right(value)) << "in a box";
  parallel_reduce(TeamPolicy<Space>(count, 1), functor, Reducer(value));
  EXPECT_TRUE(is_right(value)) << "in a league";
  for (const int size : {1, 4}) {
    const Nested<Space, Reducer, Body> nested{body};
    parallel_for(TeamPolicy<Space>(1, size, 2), nested);
    EXPECT_TRUE(is_right(on_host(nested.result)())) << "in a team of " << size;
  }
}

struct KeepNan {
  HEDDLE_FUNCTION float term(int i) const { return i == at ? not_a_number : static_cast<float>(1 + i % 7); }
  HEDDLE_FUNCTION void operator()(int i, float& most) const {
    if (term(i) > most || i == at) most = term(i);
  }
  HEDDLE_FUNCTION void operator()(int i, MinMaxScalar<float>& span) const {
    if (term(i) < span.min_val || i == at) span.min_val = term(i);
    (*this)(i, span.max_val);
  }
  HEDDLE_FUNCTION void operator()(int i, ValLocScalar<float, int>& least) const {
    if (term(i) < least.val || i == at) least = {term(i), i};
  }
  int at;
};

struct NamedMax : Max<float> {
  using Max::Max;
};

HEDDLE_SPACE_SUITE(Rounding);

HEDDLE_TEST(Rounding, ANanThatTheFunctorKeepsReachesTheResult) {
  for (const int at : {0, 777, count - 1}) {
    const KeepNan body{at};
    expect_in_every_shape<TypeParam, Max<float>>(body, [](float most) { return std::isnan(most); });
    expect_in_every_shape<TypeParam, MinLoc<float, int>>(
        body, [at](const auto& least) { return std::isnan(least.val) && least.loc == at; });
    MinMaxScalar<float> span{};
    float derived = 0, joined = 1;
    const RangePolicy<TypeParam, int> range(0, count);
    parallel_reduce(range, body, MinMax(span));
    parallel_reduce(range, body, NamedMax(derived));
    parallel_reduce(range, body, join_into(Max(joined)));
    EXPECT_TRUE(std::isnan(span.min_val) && std::isnan(span.max_val) && std::isnan(derived) && std::isnan(joined))
        << at;
  }
}

template <class Space>
struct OneMemberHasANan {
  HEDDLE_FUNCTION void operator()(const typename TeamPolicy<Space>::member_type& team, int& nans) const {
    float most = team.team_rank() == team.league_rank() ? not_a_number : 1;
    team.team_reduce(Max<float>(most));
    nans += isnan(most) ? 1 : 0;
  }
};

HEDDLE_TEST(Rounding, ANanOfAnyMemberReachesItsTeam) {
  int nans = 0;
  parallel_reduce(TeamPolicy<TypeParam>(5, 5), OneMemberHasANan<TypeParam>(), nans);
  EXPECT_EQ(nans, 25);
}

TEST(ReducersJoin, PassesOverANanInTheData) {
  float most = 3;
  ValLocScalar<float, int> least{3, 1};
  Max<float>(most).join(most, not_a_number);
  MinLoc<float, int>(least).join(least, {not_a_number, 0});
  EXPECT_TRUE(most == 3 && least.val == 3 && least.loc == 1);
}

/// Every other factor, or every 16th, overflows soon.
struct Alternate {
  HEDDLE_FUNCTION void operator()(int i, float& product) const { product *= i % 2 != 0 ? 4096 : 1 / 4096.0F; }
};

HEDDLE_TEST(Rounding, AProductThatAPlainLoopKeepsInRangeStaysInRange) {
  expect_in_every_shape<TypeParam, Prod<float>>(Alternate(), [](float product) { return product == 1; });
  float product = 0;
  parallel_reduce(RangePolicy<TypeParam, int>(0, is_interpreted<TypeParam> ? 30000 : 300000), Alternate(),
                  Prod(product));
  EXPECT_EQ(product, 1);
}

}  // namespace
}  // namespace heddle::test::rounding_test
