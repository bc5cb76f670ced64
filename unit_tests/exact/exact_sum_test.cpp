// ExactSum against independent exact arithmetic, bit for bit.
#include <array>
#include <cfenv>
#include <limits>

#include "exact/reference.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::exact_sum_test {
namespace {

using Exact = ExactSum<double>::value_type;
HEDDLE_SPACE_SUITE(ExactSums);

/// Text tells the zeros apart, and makes a NaN equal to itself.
std::string spelled(double value) {
  char text[32];
  std::snprintf(text, sizeof(text), "%a", value);
  return text;
}

template <class Space, class T>
struct Add {
  HEDDLE_FUNCTION void operator()(int i, typename ExactSum<T>::value_type& sum) const { sum += x(i); }
  View<T*, Space> x;
};

template <class Space, class T>
T sum_on(const std::vector<T>& terms) {
  T sum = 77;
  parallel_reduce(RangePolicy<Space>(0, terms.size()), Add<Space, T>{view_of<Space>(terms)}, ExactSum(sum));
  return sum;
}

template <class T>
T sum_directly(const std::vector<T>& terms) {
  typename ExactSum<T>::value_type sum;
  for (const T term : terms) sum += term;
  return sum.value();
}

std::vector<double> some_terms(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<double> terms = hard_terms<double>(random, count, true);
  terms.front() += 0x1p900;
  terms.back() -= 0x1p900;
  return terms;
}

template <class T>
void check_short_sums() {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const auto terms = hard_terms<T>(random, 1 + trial % 9, trial % 2 == 0);
    ASSERT_EQ(sum_directly(terms), reference_sum(terms)) << testing::PrintToString(terms);
  }
}
TEST(ExactValue, RoundsShortSumsCorrectly) {
  check_short_sums<double>();
  check_short_sums<float>();
}

TEST(ExactValue, HoldsTwoToTheSixtyFourOfTheLargestTerm) {
  const double most = std::numeric_limits<double>::max(), least = std::numeric_limits<double>::denorm_min();
  Exact up = most, down = -most, small = least;
  for (int doubling = 0; doubling < 63; ++doubling) up += up, down += down, small += small;
  EXPECT_EQ(up.value(), HUGE_VAL);
  EXPECT_EQ(down.value(), -HUGE_VAL);
  EXPECT_EQ((up + small + down).value(), std::ldexp(least, 63));
}

TEST(ExactValue, IgnoresTheRoundingMode) {
  const std::vector<double> terms(1000, 0.1);
  std::fesetround(FE_UPWARD);
  const double sum = sum_on<DefaultHostExecutionSpace>(terms);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(sum, 100);
}

template <class Space, class T>
void check_random_sums() {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < (is_gpu<Space> ? 6 : 60); ++trial) {
    const auto terms = hard_terms<T>(random, 1 + random() % (is_gpu<Space> ? 700 : 9000), trial % 3 != 0);
    ASSERT_EQ(sum_on<Space>(terms), reference_sum(terms)) << "in trial " << trial;
  }
}
HEDDLE_TEST(ExactSums, AgreeWithExactArithmetic) {
  check_random_sums<TypeParam, double>();
  check_random_sums<TypeParam, float>();
}

template <class Space, class T>
void check_edges() {
  using Limits = std::numeric_limits<T>;
  const T inf = Limits::infinity(), nan = Limits::quiet_NaN(), most = Limits::max(), least = Limits::denorm_min();
  const T ulp = Limits::epsilon(), top_ulp = most - std::nextafter(most, T(0)), zero = 0;
  const std::pair<std::vector<T>, T> cases[] = {{{-zero}, -zero},
                                                {{-zero, zero}, zero},
                                                {{-1, 1}, zero},
                                                {{inf, 1, inf}, inf},
                                                {{most, most, -inf}, -inf},
                                                {{inf, -inf}, nan},
                                                {{1, -nan}, nan},
                                                {{most, most, least, -most, -most}, least},
                                                {{-most, -most, most}, -most},
                                                {{most, top_ulp / 2}, inf},
                                                {{most, top_ulp / 2, -least}, most},
                                                {{Limits::min(), -least}, std::nextafter(Limits::min(), zero)},
                                                {{1, ulp / 2}, 1},
                                                {{1, ulp / 2, least}, 1 + ulp},
                                                {{1 + ulp, ulp / 2}, 1 + 2 * ulp}};
  for (auto [terms, expected] : cases) {
    const std::string name = testing::PrintToString(terms);
    EXPECT_EQ(spelled(sum_directly(terms)), spelled(expected)) << name;
    terms.resize(is_gpu<Space> ? 8 : 5000, -zero);  // On the host, enough for batches.
    EXPECT_EQ(spelled(sum_on<Space>(terms)), spelled(expected)) << name;
  }
  EXPECT_EQ(spelled(sum_on<Space>(std::vector<T>())), spelled(0));
}
HEDDLE_TEST(ExactSums, KeepZerosInfinitiesTiesAndOverflowsThatCancel) {
  check_edges<TypeParam, double>();
  check_edges<TypeParam, float>();
}

/// A nested range has one accumulator, however long it is.
TEST(ExactSumOnHost, OutlastsTheRoomInItsBins) {
  using Teams = TeamPolicy<DefaultHostExecutionSpace>;
  constexpr int count = 5 << 20;
  constexpr double full = 0x1.fffffffffffffp0;  // The largest that a bin can be given.
  for (const double odd : {full, 0x1p-500}) {   // The second keeps each batch out of registers.
    double sum = 0;
    parallel_for(Teams(1, 1), [&](const Teams::member_type& team) {
      parallel_reduce(
          ThreadVectorRange(team, count), [odd](int i, Exact& s) { s += i % 64 != 0 ? full : odd; }, ExactSum(sum));
    });
    EXPECT_EQ(sum, full * (odd == full ? count : count - count / 64));
  }
}

/// The exponents span every width around that up to which a batch is summed in registers.
template <class T>
void check_terms_of_like_size() {
  using Limits = std::numeric_limits<T>;
  using Value = typename ExactSum<T>::value_type;
  using Teams = TeamPolicy<DefaultHostExecutionSpace>;
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 64 * 6 * 6; ++trial) {
    const int span = trial % 64, kind = trial / 64 % 6;
    const int lowest = Limits::min_exponent + span;
    const int tops[] = {Limits::max_exponent, Limits::max_exponent - 3, 1, lowest + 52, lowest, Limits::min_exponent};
    std::vector<T> terms(200);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const auto significand = (kind < 4 ? ~std::uint64_t{0} : random() | 1ULL << 63) >> (64 - Limits::digits);
      const int drop = kind >= 4 ? static_cast<int>(random() % (span + 1)) : (i % 64 == 9) == (kind < 2) ? span : 0;
      terms[i] = std::ldexp(static_cast<T>(significand), tops[trial / (64 * 6)] - drop - Limits::digits);
      if (kind < 4 ? kind % 2 == 1 : random() % 2 == 0) terms[i] = -terms[i];
      if (kind == 5 && random() % 4 == 0) terms[i] *= 0;
    }
    Value sum;
    std::fesetround(std::array{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[random() % 4]);
    parallel_for(Teams(1, 1), [&](const Teams::member_type& team) {
      parallel_reduce(
          ThreadVectorRange(team, terms.size()), [&](std::size_t i, Value& s) { s += terms[i]; }, ExactSum(sum));
    });
    std::fesetround(FE_TONEAREST);
    for (const T term : terms) sum -= term;  // One at a time, so that not even the last bit can hide.
    ASSERT_EQ(sum.value(), 0) << "in trial " << trial;
  }
}
TEST(ExactSumOnHost, LosesNoBitOfTermsOfLikeSize) {
  check_terms_of_like_size<double>();
  check_terms_of_like_size<float>();
}

HEDDLE_TEST(ExactSums, TakeAnyNumberOfTermsFromAnIteration) {
  const auto terms = some_terms(6000);
  const auto x = view_of<TypeParam>(terms);
  const View<double, TypeParam> sum("sum");
  parallel_reduce(
      RangePolicy<TypeParam>(0, 6000),
      HEDDLE_LAMBDA(int i, Exact& s) {
        if (i % 3 != 0) return;
        s += x(i);
        s -= -x(i + 1);
        s = s + x(i + 2);
      },
      ExactSum(sum));
  EXPECT_EQ(on_host(sum)(), reference_sum(terms));
}

HEDDLE_TEST(ExactSums, RoundEachProductAsTheProgramWroteIt) {
  const auto x = view_of<TypeParam>(std::vector<double>(200, 1 + 0x1p-30));
  double sum = 1;
  parallel_reduce(
      RangePolicy<TypeParam>(0, 200),
      HEDDLE_LAMBDA(int i, Exact& s) {
        s += -1 - 0x1p-29;
        s += x(i) * x(i);  // Fused with an addition, this would leave 2^-60.
      },
      ExactSum(sum));
  EXPECT_EQ(sum, 0);
}

HEDDLE_TEST(ExactSums, ShareABoxWithOtherResults) {
  const auto terms = some_terms(37 * 101);
  const auto x = view_of<TypeParam>(terms);
  double sum = 0, most = 0;
  float tenths = 0;
  int count = 0;
  parallel_reduce(
      MDRangePolicy<TypeParam, Rank<2>>({0, 0}, {37, 101}),
      HEDDLE_LAMBDA(int i, int j, double& m, Exact& s, int& n, ExactSum<float>::value_type& t) {
        m = heddle::max(m, x(i * 101 + j));
        s += x(i * 101 + j);
        ++n;
        t += 0.1F;
      },
      Max(most), ExactSum(sum), count, ExactSum(tenths));
  EXPECT_EQ(sum, reference_sum(terms));
  EXPECT_EQ(most, std::ranges::max(terms));
  EXPECT_EQ(count, 37 * 101);
  EXPECT_EQ(tenths, 0.1F * (37 * 101));
}

HEDDLE_TEST(ExactSums, PassUnroundedThroughEveryLevelOfATeam) {
  using Teams = TeamPolicy<TypeParam>;
  const auto terms = some_terms(3 * 5 * 150);
  const auto x = view_of<TypeParam>(terms);
  const View<double* [2], TypeParam> rounded("rounded", 3);
  const int size = std::min(2, TypeParam().concurrency());
  double sum = 0;
  parallel_reduce(
      Teams(3, size, 4),
      HEDDLE_LAMBDA(const typename Teams::member_type& team, Exact& total) {
        const int first = team.league_rank() * 750;
        Exact of_team, of_members = team.team_rank() == 0 ? 0x1p80 : 0;
        parallel_reduce(
            TeamThreadRange(team, 5),
            [&](int row, Exact& rows) {
              Exact of_row;
              parallel_reduce(
                  ThreadVectorRange(team, 150), [&](int i, Exact& s) { s += x(first + row * 150 + i); },
                  ExactSum(of_row));
              rows += of_row;
            },
            of_team);
        double direct = 0;
        parallel_reduce(
            TeamVectorRange(team, 750), [&](int i, Exact& s) { s += x(first + i); }, ExactSum(direct));
        of_members += 1;
        team.team_reduce(ExactSum(of_members));
        single(PerTeam(team), [&] {
          total += of_team;
          rounded(team.league_rank(), 0) = direct;
          rounded(team.league_rank(), 1) = (of_members -= 0x1p80).value();
        });
      },
      ExactSum(sum));
  EXPECT_EQ(sum, reference_sum(terms));
  const auto seen = on_host(rounded);
  for (int team = 0; team < 3; ++team) {
    EXPECT_EQ(seen(team, 0), reference_sum(std::vector(terms.begin() + team * 750, terms.begin() + (team + 1) * 750)));
    EXPECT_EQ(seen(team, 1), size);
  }
}

HEDDLE_TEST(ExactSums, JoinWhatAResultHolds) {
  const Add<TypeParam, double> add{view_of<TypeParam>(std::vector{1.0, -0x1p80})};
  const View<double, TypeParam> rounded("rounded");
  deep_copy(rounded, 0x1p80);
  parallel_reduce(RangePolicy<TypeParam>(0, 2), add, join_into(ExactSum(rounded)));
  EXPECT_EQ(on_host(rounded)(), 1);
  Exact whole = 0x1p80;
  for (int i = 0; i < 2; ++i) parallel_reduce(RangePolicy<TypeParam>(i, i + 1), add, join_into(ExactSum(whole)));
  EXPECT_EQ(whole.value(), 1);
}

TEST(ExactSumMisuse, IsNamed) {
  double rounded = 0;
  EXPECT_TRUE(fails_with([&] { ExactSum(rounded).reference(); }, {"team_reduce", "value_type"}));
  const Add<DefaultHostExecutionSpace, double> add{};
  const RangePolicy<DefaultHostExecutionSpace> none(0, 0);
  EXPECT_TRUE(fails_with([&] { parallel_reduce("dot", none, add, ExactSum(View<double, HostSpace>())); },
                         {"dot", "not allocated"}));
}

}  // namespace
}  // namespace heddle::test::exact_sum_test
