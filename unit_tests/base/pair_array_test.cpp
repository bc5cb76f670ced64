#include <heddle/base/array.hpp>
#include <heddle/base/pair.hpp>

#include <gtest/gtest.h>

#include <memory>
#include <numeric>
#include <string>
#include <utility>

namespace pair_array_test {
namespace {

using heddle::Array;
using heddle::pair;

static_assert(std::is_trivial_v<pair<int, double>>);
static_assert(std::is_trivial_v<Array<int, 3>> && std::is_aggregate_v<Array<int, 3>>);
static_assert(sizeof(Array<int, 3>) == sizeof(int[3]));
static_assert(std::is_same_v<decltype(Array{1.0, 2.0}), Array<double, 2>>);
static_assert(std::is_same_v<decltype(pair(1, 2.0)), pair<int, double>>);

TEST(Pair, ConvertsFromAndToStdPair) {
  const pair<long, double> p = std::pair(1, 2.5f);
  EXPECT_EQ(p.to_std_pair(), std::pair(1L, 2.5));
}

TEST(Pair, OrdersLikeStdPair) {
  for (int n = 0; n < 81; ++n) {
    const pair a(n % 3, n / 3 % 3), b(n / 9 % 3, n / 27);
    const auto x = a.to_std_pair(), y = b.to_std_pair();
    EXPECT_EQ((Array{a == b, a != b, (a < b), a <= b, (a > b), a >= b}),
              (Array{x == y, x != y, (x < y), x <= y, (x > y), x >= y}));
  }
}

TEST(Pair, ReferencesAssignThrough) {
  int a = 0, b = 0, c = 0, d = 0;
  heddle::tie(a, b) = heddle::make_pair(1, 2);
  const auto source = heddle::tie(a, b);
  heddle::tie(c, d) = source;
  pair<int&, int>(a, 0) = std::pair(5, 6);
  EXPECT_EQ((Array{a, b, c, d}), (Array{5, 2, 1, 2}));
}

TEST(Pair, BindsByStructure) {
  const auto [number, text] = heddle::make_pair(1, std::string("one"));
  EXPECT_EQ(number, 1);
  EXPECT_EQ(text, "one");
}

TEST(Array, MissingInitialisersGiveZero) {
  const Array<int, 4> a = {3, 4};
  EXPECT_EQ(std::accumulate(begin(a), end(a), 0), 7);
  EXPECT_EQ(a, (Array{3, 4, 0, 0}));
  EXPECT_NE(a, (Array{3, 4, 0, 1}));
}

TEST(Array, EmptyOneHoldsNoElement) {
  struct NoDefault {
    explicit NoDefault(int) {}
  };
  const Array<NoDefault, 0> a{};
  EXPECT_TRUE(a.empty());
  EXPECT_EQ(a.begin(), a.end());
  EXPECT_TRUE((Array<int, 0>{} == Array<int, 0>{}));
}

TEST(Array, TakesAnEnumeratorAsIndex) {
  enum Axis { x, y };
  static_assert(Array{5, 6}[y] == 6);
}

TEST(Array, ToArrayCopiesOrMoves) {
  static_assert(heddle::to_array("ab") == Array{'a', 'b', '\0'});
  static_assert(heddle::to_array<long>({1, 2}) == Array{1L, 2L});
  EXPECT_EQ(*heddle::to_array({std::make_unique<int>(3)})[0], 3);
}

TEST(Array, BindsByStructure) {
  Array a{1, 2};
  auto& [first, second] = a;
  first = second;
  EXPECT_EQ(heddle::get<0>(a), 2);
}

}  // namespace
}  // namespace pair_array_test
