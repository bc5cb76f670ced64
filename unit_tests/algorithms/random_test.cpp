#include <heddle/algorithms/random.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <set>
#include <thread>
#include <vector>

#include "algorithms/vectors.hpp"
#include "support/errors.hpp"

namespace heddle::test {
struct Coin {
  int side;
};
}  // namespace heddle::test

template <class Generator>
struct heddle::rand<Generator, heddle::test::Coin> {
  HEDDLE_FUNCTION static test::Coin draw(Generator& generator, test::Coin start, test::Coin end) {
    return test::Coin{generator.rand(start.side, end.side)};
  }
};

namespace heddle::test::random_test {
namespace {

using Words = std::vector<std::uint64_t>;
using HostPool = Random_XorShift64_Pool<DefaultHostExecutionSpace>;

template <class T>
bool all_differ(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return std::adjacent_find(values.begin(), values.end()) == values.end();
}

struct Moments {
  double mean = 0, variance = 0, least = HUGE_VAL, most = -HUGE_VAL;
  template <class T>
  explicit Moments(const std::vector<T>& values) {
    const auto count = static_cast<double>(values.size());
    for (const T value : values) {
      const auto x = static_cast<double>(value);
      mean += x / count;
      variance += x * x / count;
      least = std::min(least, x);
      most = std::max(most, x);
    }
    variance -= mean * mean;
  }
};

/// Within 5 standard errors of an even spread over [start, end).
template <class T>
void expect_even(const std::vector<T>& values, double start, double end) {
  const Moments got(values);
  const double width = end - start, error = 1 / std::sqrt(static_cast<double>(values.size()));
  EXPECT_TRUE(got.least >= start && got.most < end) << got.least << " to " << got.most;
  EXPECT_NEAR(got.mean, start + (width - (std::is_integral_v<T> ? 1 : 0)) / 2, 1.5 * width * error);
  EXPECT_NEAR(got.variance / (width * width), 1.0 / 12, 0.4 * error);
}

template <class Pool>
struct DrawSome {
  using Space = typename Pool::execution_space;
  static constexpr std::size_t count = 10000;
  Pool pool;
  View<int*, Space> dice{"dice", count}, wide{"wide", count};
  View<double*, Space> unit{"unit", count}, normal{"normal", count};
  View<std::uint64_t*, Space> words{"words", 2 * count};

  HEDDLE_FUNCTION void operator()(int i) const {
    auto generator = pool.get_state(), other = pool.get_state();
    unit(i) = generator.drand();
    dice(i) = static_cast<int>(generator.urand(6));
    normal(i) = generator.normal(3, 2);
    wide(i) = generator.rand(-2000000000, 2000000000);
    words(2 * i) = generator.urand64();
    words(2 * i + 1) = other.urand64();
    pool.free_state(other);
    pool.free_state(generator);
  }
};

template <class Pool>
void expect_good_draws(const Pool& pool) {
  const DrawSome<Pool> draws{pool};
  parallel_for(RangePolicy<typename Pool::execution_space>(0, draws.count), draws);
  const Ints dice = vector_of(draws.dice);
  EXPECT_EQ(std::set(dice.begin(), dice.end()), (std::set{0, 1, 2, 3, 4, 5}));
  expect_even(vector_of(draws.wide), -2e9, 2e9);
  expect_even(vector_of(draws.unit), 0, 1);
  const Moments normal(vector_of(draws.normal));
  EXPECT_NEAR(normal.mean, 3, 0.1);
  EXPECT_NEAR(normal.variance, 4, 0.3);
  EXPECT_TRUE(all_differ(vector_of(draws.words)));
}

template <class Space>
Words draw_words(const Space& space, const Random_XorShift64_Pool<Space>& pool, int count) {
  const View<std::uint64_t*, Space> words("words", count);
  parallel_for(
      RangePolicy<Space>(space, 0, count), HEDDLE_LAMBDA(int i) { words(i) = pool.get_state().urand64(); });
  return vector_of(words);
}

/// Draws 8 words from one stream, and gives the generator back after each `batch` of them.
template <class Pool>
Words draw_in_batches(const Pool& pool, int batch, bool numbered) {
  using Space = typename Pool::execution_space;
  const View<std::uint64_t*, Space> words("words", 8);
  for (int first = 0; first < 8; first += batch) {
    parallel_for(
        RangePolicy<Space>(0, 1), HEDDLE_LAMBDA(int) {
          auto generator = numbered ? pool.get_state(2) : pool.get_state();
          for (int k = first; k < first + batch; ++k) words(k) = generator.urand64();
          pool.free_state(generator);
        });
  }
  return vector_of(words);
}

template <class Pool>
void expect_streams_to_go_on() {
  EXPECT_EQ(draw_in_batches(Pool(3, 5), 2, true), draw_in_batches(Pool(3, 5), 8, true));
  if (!is_gpu<typename Pool::execution_space>) {
    EXPECT_EQ(draw_in_batches(Pool(3), 2, false), draw_in_batches(Pool(3), 8, false));
  }
}

HEDDLE_SPACE_SUITE(Random);

HEDDLE_TEST(Random, AStreamGoesOnFromTheGeneratorThatWasFreed) {
  expect_streams_to_go_on<Random_XorShift64_Pool<TypeParam>>();
  expect_streams_to_go_on<Random_XorShift1024_Pool<TypeParam>>();
  expect_streams_to_go_on<Random_SFC64_Pool<TypeParam>>();
}

HEDDLE_TEST(Random, ThreadsThatShareAStreamNeverDrawTheSame) {
  const Random_XorShift64_Pool<TypeParam> pool(3, 2);
  const View<std::uint64_t*, TypeParam> words("words", is_gpu<TypeParam> ? 500 : 50000);
  parallel_for(
      RangePolicy<TypeParam>(0, words.size()), HEDDLE_LAMBDA(int i) {
        auto generator = pool.get_state(1);
        words(i) = generator.urand64();
        pool.free_state(generator);
      });
  EXPECT_TRUE(all_differ(vector_of(words)));
}

HEDDLE_TEST(Random, EveryPoolDrawsEvenlyAndNeverTwiceTheSame) {
  expect_good_draws(Random_XorShift64_Pool<TypeParam>(1));
  expect_good_draws(Random_XorShift64_Pool<TypeParam>(TypeParam(), 0, 1));
  expect_good_draws(Random_XorShift1024_Pool<TypeParam>(1));
  expect_good_draws(Random_SFC64_Pool<TypeParam>(TypeParam(), 1));
}

HEDDLE_TEST(Random, ATeamMayHoldGeneratorsAcrossABarrier) {
  using Policy = TeamPolicy<TypeParam>;
  const Random_XorShift64_Pool<TypeParam> pool(5);
  const View<std::uint64_t*, TypeParam> words("words", 4 * 16);
  parallel_for(
      Policy(4, 16), HEDDLE_LAMBDA(const typename Policy::member_type& team) {
        auto generator = pool.get_state();
        team.team_barrier();
        words(16 * team.league_rank() + team.team_rank()) = generator.urand64();
        pool.free_state(generator);
      });
  EXPECT_TRUE(all_differ(vector_of(words)));
}

HEDDLE_TEST(Random, AStreamDependsOnTheSeedAndItsNumberAlone) {
  const Random_SFC64_Pool<TypeParam> whole(7, 10), upper(7, 5, 5), other(8, 10);
  const View<std::uint64_t*, TypeParam> words("words", 3);
  parallel_for(
      RangePolicy<TypeParam>(0, 1), HEDDLE_LAMBDA(int) {
        words(0) = whole.get_state(8).urand64();
        words(1) = upper.get_state(3).urand64();
        words(2) = other.get_state(8).urand64();
      });
  const Words got = vector_of(words);
  EXPECT_EQ(got[0], got[1]);
  EXPECT_NE(got[0], got[2]);
}

HEDDLE_TEST(Random, AFillDependsOnNeitherTheSpaceNorTheLayout) {
  const View<int***, LayoutRight, HostSpace> want("want", 7, 1, 45);
  const View<int***, LayoutLeft, TypeParam> left("left", 7, 1, 45), wider("wider", 9, 1, 45);
  const Random_XorShift64_Pool<TypeParam> pool(3);
  fill_random(want, HostPool(3), -50, 50);
  fill_random(left, pool, -50, 50);
  EXPECT_EQ(elements_of(left), elements_of(want));
  fill_random(TypeParam(), left, pool, -50, 50);
  EXPECT_NE(elements_of(left), elements_of(want));

  fill_random(subview(wider, make_pair(0, 7), ALL, ALL), Random_XorShift64_Pool<TypeParam>(3), -50, 50);
  Ints padded = elements_of(want);
  padded.resize(9 * 45);
  EXPECT_EQ(elements_of(wider), padded);
}

HEDDLE_TEST(Random, FillsEveryKindOfElement) {
  const Random_XorShift1024_Pool<TypeParam> pool(9);
  const View<float*, TypeParam> floats("floats", 3001);
  const View<std::int64_t*, TypeParam> longs("longs", 3001);
  const View<complex<double>, TypeParam> one("one");
  const View<Coin*, TypeParam> coins("coins", 100);
  fill_random(floats, pool, 8);
  fill_random(longs, pool, -(1LL << 62), 1LL << 62);
  fill_random(one, pool, {1, 10}, {2, 20});
  fill_random(coins, pool, Coin{1}, Coin{3});
  fill_random(View<float*, TypeParam>(), pool, 8);
  expect_even(vector_of(floats), 0, 8);
  expect_even(vector_of(longs), -0x1p62, 0x1p62);
  const complex<double> z = on_host(one)();
  EXPECT_TRUE(z.real() >= 1 && z.real() < 2 && z.imag() >= 10 && z.imag() < 20);
  std::set<int> sides;
  for (const Coin coin : vector_of(coins)) sides.insert(coin.side);
  EXPECT_EQ(sides, (std::set{1, 2}));
}

HEDDLE_TEST(Random, PhiloxDependsOnTheSeedAndTheIndexAlone) {
  const View<double*, TypeParam> drawn("drawn", 2000), filled("filled", 2000);
  parallel_for(
      RangePolicy<TypeParam>(0, 2000), HEDDLE_LAMBDA(int i) { drawn(i) = Random_Philox(11, 100 + i).drand(); });
  fill_random(filled, Random_Philox(11, 100), 1.0);
  std::vector<double> want(2000);
  for (std::size_t i = 0; i < want.size(); ++i) want[i] = Random_Philox(11, 100 + i).drand();
  EXPECT_EQ(vector_of(drawn), want);
  EXPECT_EQ(vector_of(filled), want);
  expect_even(want, 0, 1);
}

HEDDLE_TEST(Random, NamesWhatIsWrong) {
  using Pool = Random_XorShift64_Pool<TypeParam>;
  const View<int*, TypeParam> view("view", 3);
  EXPECT_TRUE(fails_with([] { Pool(1, 0); }, {"states, not 0"}));
  EXPECT_TRUE(fails_with([&] { fill_random(view, Pool(), 5); }, {"give it a seed"}));
  EXPECT_TRUE(fails_with([&] { fill_random(view, Pool(1), 5, 2); }, {"from 5 to 2"}));
}

// The known answers that come with Random123, and the 10,000th word that C++26 requires of philox4x32.
TEST(Philox, GivesThePublishedWords) {
  using Block = Random_Philox::Block;
  EXPECT_TRUE(Random_Philox(0, 0).block(0) == (Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_TRUE(Random_Philox(~0ULL, ~0ULL).block(~0ULL) == (Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_TRUE(Random_Philox(0x299f31d0a4093822, 0x0370734413198a2e).block(0x85a308d3243f6a88) ==
              (Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  Random_Philox generator(20111115);
  for (int draw = 1; draw < 5000; ++draw) generator.urand64();
  EXPECT_EQ(generator.urand(), 1955073260U);
}

TEST(Draws, KeepToTheirIntervalAtTheLimits) {
  Random_XorShift64<HostSpace> generator(0);
  using Bytes = rand<decltype(generator), unsigned char>;
  constexpr double huge = std::numeric_limits<double>::max();
  std::vector<unsigned> thirds;
  std::vector<unsigned char> bytes;
  for (int draw = 0; draw < 5000; ++draw) {
    ASSERT_EQ(generator.frand(1, std::nextafter(1.0F, 2.0F)), 1);
    ASSERT_TRUE(std::isfinite(generator.drand(-huge, huge)));
    ASSERT_EQ(generator.rand64(INT64_MIN, INT64_MIN + 1), INT64_MIN);
    ASSERT_TRUE(generator.rand() >= 0 && generator.rand64() >= 0);
    thirds.push_back(generator.urand(3U << 30));  // A remainder would favour the lowest third.
    bytes.push_back(Bytes::draw(generator));
  }
  expect_even(thirds, 0, 3U << 30);
  expect_even(bytes, 0, 256);
  EXPECT_EQ(generator.rand(7, 7), 7);
  EXPECT_EQ(generator.urand(0), 0U);
  EXPECT_TRUE(fails_with([&] { generator.rand(5, 2); }, {"from 5 to 2"}));
  EXPECT_TRUE(fails_with([] { HostPool().get_state(); }, {"give the pool a seed"}));
  EXPECT_TRUE(fails_with([] { HostPool(1, 4).get_state(4); }, {"4 states has no state 4"}));
}

TEST(Draws, SpanIntervalsWiderThanTheirTypeCanCount) {
  Random_Philox generator(3, 0);
  int negative = 0, negative64 = 0;
  for (int i = 0; i < 4000; ++i) {
    negative += generator.rand(INT32_MIN, INT32_MAX) < 0 ? 1 : 0;
    negative64 += generator.rand64(INT64_MIN, INT64_MAX) < 0 ? 1 : 0;
  }
  EXPECT_NEAR(negative, 2000, 200);
  EXPECT_NEAR(negative64, 2000, 200);
}

TEST(HostRandom, AGeneratorMadeByHandSeedsItsStream) {
  const HostPool pool(1, 4);
  HostPool::generator_type mine(12345, 3);
  pool.free_state(mine);
  EXPECT_EQ(pool.get_state(3).urand64(), mine.urand64());
}

// A kernel this cheap would otherwise move to its caller after the first launch, and draw from one stream alone.
TEST(HostRandom, OneSeedGivesTheSameNumbersOnEveryLaunch) {
  const DefaultHostExecutionSpace space;
  const Words first = draw_words(space, HostPool(4), 16);
  for (int launch = 0; launch < 50; ++launch) ASSERT_EQ(draw_words(space, HostPool(4), 16), first) << launch;
}

TEST(HostRandom, InstancesOnTwoThreadsMayShareAPool) {
  const HostPool pool(6);
  const auto parts = Experimental::partition_space(DefaultHostExecutionSpace(), 1, 1);
  Words theirs;
  std::thread other([&] { theirs = draw_words(parts[0], pool, 20000); });
  Words all = draw_words(parts[1], pool, 20000);
  const Words more = draw_words(DefaultHostExecutionSpace(), pool, 20000);
  other.join();
  all.insert(all.end(), theirs.begin(), theirs.end());
  all.insert(all.end(), more.begin(), more.end());
  EXPECT_TRUE(all_differ(all));
}

}  // namespace
}  // namespace heddle::test::random_test
