#include <heddle/algorithms/sort.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "algorithms/vectors.hpp"
#include "support/errors.hpp"

namespace heddle::test::sort_test {
namespace {

using Experimental::sort_by_key;

struct ByTens {
  HEDDLE_FUNCTION bool operator()(int a, int b) const { return a / 10 > b / 10; }
};
struct PlainLess {
  HEDDLE_FUNCTION bool operator()(double a, double b) const { return a < b; }
};
struct Triple {
  int a, b, c;
};

struct alignas(32) Wide {
  explicit Wide() = default;
  HEDDLE_FUNCTION bool operator<(const Wide& other) const { return words[15] < other.words[15]; }
  int words[16];
};

/// A key with a number that may be NaN, and its first place.
struct Sample {
  double x;
  int place;
};
enum class Flaw { none, or_equal, nan_in_key, nan_in_table, tolerance, circle, always, by_chance };
struct Flawed {
  HEDDLE_FUNCTION bool operator()(const Sample& a, const Sample& b) const {
    if (a.place < 0 || a.place >= count || b.place < 0 || b.place >= count) heddle::abort("compared what is no key");
    switch (flaw) {
      case Flaw::or_equal:
        return a.x <= b.x;
      case Flaw::nan_in_table:
        return table[a.place] < table[b.place];
      case Flaw::tolerance:
        return a.x < b.x - 20;
      case Flaw::circle:
        return (a.place + 1) % 3 == b.place % 3;
      case Flaw::always:
        return true;
      case Flaw::by_chance:
        return (a.place * 40503U + b.place) * 0x9E3779B9U >> 31 != 0;
      default:
        return a.x < b.x;
    }
  }
  Flaw flaw;
  const double* table;
  int count;
};

/// Lengths on each side of where the sorts change their method.
template <class Space>
Sizes lengths() {
  if (is_gpu<Space>) return {0, 1, 2, 31, 33, 64, 97, 1500};
  return {0, 1, 2, 24, 25, 513, 1500, 8193, 70001};
}

constexpr int shapes = 7;

/// Random, of few values, sorted, reversed, all equal, of every magnitude, and crowded but for two outliers.
Ints keys_of_shape(int shape, SeededRandom& draw, std::size_t count) {
  Ints keys = random_ints(draw, count, shape == 1 ? 5 : shape == 4 ? 0 : (1U << 31) - 1);
  for (std::size_t i = 0; i < count; ++i) {
    if (shape == 0) keys[i] = static_cast<int>(2U * static_cast<unsigned>(keys[i]));
    if (shape == 2) keys[i] = static_cast<int>(i / 2) - 9;
    if (shape == 3) keys[i] = 9 - static_cast<int>(i / (1 + count % 2));
    if (shape == 5) keys[i] >>= draw(0, 30);
    if (shape == 6) keys[i] = i == 1 ? INT32_MAX : i == 7 ? INT32_MIN : keys[i] % 3000;
  }
  return keys;
}

template <class Less>
Ints stable_order(const Ints& keys, Less less) {
  Ints order = indices(keys.size());
  std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return less(keys[i], keys[j]); });
  return order;
}

Ints pick(const Ints& values, const Ints& order) {
  Ints picked;
  picked.reserve(order.size());
  for (const int i : order) picked.push_back(values[i]);
  return picked;
}

// Special values are made and compared as bits, since -ffast-math lets a compiler assume that no double is one.
using Bits = std::vector<std::uint64_t>;
constexpr std::uint64_t sign_bit = 1ULL << 63;

Bits with_special_values(std::size_t count) {
  constexpr std::uint64_t nan = 0xfffULL << 51, infinity = 0x7ffULL << 52, zero = 0, least_denormal = 1;
  constexpr std::uint64_t special[] = {nan, infinity, zero, least_denormal};
  SeededRandom draw(count);
  Bits values(count);
  for (std::uint64_t& value : values) {
    const double ordinary = static_cast<double>(draw(0, 1 << 30)) / 7 - 1e8;
    value = draw(0, 3) == 0 ? special[draw(0, 3)] | draw(0, 1) * sign_bit : bit_cast<std::uint64_t>(ordinary);
  }
  return values;
}

template <class To, class From>
std::vector<To> same_bits(const std::vector<From>& from) {
  std::vector<To> to(from.size());
  if (!from.empty()) std::memcpy(to.data(), from.data(), from.size() * sizeof(To));
  return to;
}

HEDDLE_SPACE_SUITE(Sort);

HEDDLE_TEST(Sort, LeavesEmptyAndEqualKeysAndSortsOnlyTheRangeGiven) {
  sort(View<int*, TypeParam>());
  const auto fours = view_of<TypeParam>(Ints(100, 4)), some = view_of<TypeParam>(Ints{9, 1, 2, 7, 5, 3});
  sort(fours);
  sort(some, 2, 5);
  EXPECT_EQ(vector_of(fours), Ints(100, 4));
  EXPECT_EQ(vector_of(some), (Ints{9, 1, 2, 5, 7, 3}));
}

HEDDLE_TEST(Sort, RunsOnTheDeviceOfItsInstance) {
  if constexpr (is_gpu<TypeParam>) {
    const auto space = TypeParam::on_device((device_id() + 1) % num_devices());
    const View<int*, TypeParam> keys(view_alloc(space, "keys"), 4);
    deep_copy(keys, view_of<TypeParam>(Ints{9, 1, 7, 2}));
    sort(space, keys);
    EXPECT_EQ(vector_of(keys), (Ints{1, 2, 7, 9}));
    deep_copy(keys, view_of<TypeParam>(Ints{19, 31, 7, 12}));
    sort(space, keys, ByTens());
    EXPECT_EQ(vector_of(keys), (Ints{31, 19, 12, 7}));
  } else {
    GTEST_SKIP() << "this needs a device";
  }
}

HEDDLE_TEST(Sort, OfAColumnLeavesTheOthers) {
  const auto cells = view_of<TypeParam>(Ints{9, 1, 2, 7, 5, 3});
  sort(subview(View<int**, LayoutRight, TypeParam>(cells.data(), 3, 2), ALL, 0));
  EXPECT_EQ(vector_of(cells), (Ints{2, 1, 5, 7, 9, 3}));
}

HEDDLE_TEST(Sort, AgreesWithAStableSortOnEveryShapeOfInput) {
  SeededRandom draw(1);
  for (const std::size_t count : lengths<TypeParam>()) {
    for (int shape = 0; shape < shapes; ++shape) {
      SCOPED_TRACE(testing::Message() << count << " keys of shape " << shape);
      const Ints given = keys_of_shape(shape, draw, count), order = stable_order(given, std::less());
      const auto alone = view_of<TypeParam>(given), values = view_of<TypeParam>(indices(count));
      const auto keys = strided_view_of<TypeParam>(given);
      sort(TypeParam(), alone);
      sort_by_key(TypeParam(), keys, values);
      ASSERT_EQ(vector_of(alone), pick(given, order));
      ASSERT_EQ(vector_of(keys), pick(given, order));
      ASSERT_EQ(vector_of(values), order);
    }
  }
}

HEDDLE_TEST(Sort, WithAComparatorIsStable) {
  SeededRandom draw(2);
  for (const std::size_t count : Sizes{0, 1, 9, 33, 700, 2100}) {
    for (int shape = 1; shape < 5; ++shape) {
      const Ints given = shape == 1 ? random_ints(draw, count, 999) : keys_of_shape(shape, draw, count);
      const Ints order = stable_order(given, ByTens());
      const auto alone = view_of<TypeParam>(given), keys = view_of<TypeParam>(given);
      const auto values = strided_view_of<TypeParam>(indices(count));
      sort(alone, ByTens());
      sort_by_key(TypeParam(), keys, values, ByTens());
      ASSERT_EQ(vector_of(alone), pick(given, order)) << count << " of shape " << shape;
      ASSERT_EQ(vector_of(values), order) << count << " of shape " << shape;
    }
  }
}

HEDDLE_TEST(Sort, ByKeyWithAComparatorIsStableAcrossTheTilesOfADevice) {
  SeededRandom draw(4);
  const Ints given = random_ints(draw, 5000, 99), order = stable_order(given, std::less());
  const auto keys = view_of<TypeParam>(std::vector<double>(given.begin(), given.end()));
  const auto values = view_of<TypeParam>(indices(given.size()));
  sort_by_key(TypeParam(), keys, values, PlainLess());
  EXPECT_EQ(vector_of(values), order);
  EXPECT_TRUE(std::ranges::equal(vector_of(keys), pick(given, order)));
}

HEDDLE_TEST(Sort, PutsNansAndSignedZerosInTotalOrder) {
  for (const std::size_t count : lengths<TypeParam>()) {
    Bits want = with_special_values(count);
    const auto keys = view_of<TypeParam>(same_bits<double>(want));
    sort(keys);
    const auto rank = [](std::uint64_t x) { return x >= sign_bit ? ~x : x | sign_bit; };
    std::sort(want.begin(), want.end(), [&](std::uint64_t a, std::uint64_t b) { return rank(a) < rank(b); });
    Bits got = same_bits<std::uint64_t>(vector_of(keys));
#ifdef HEDDLE_ENABLE_CUDA  // CUB leaves the zeros in the order that they came in.
    const auto is_zero = [](std::uint64_t x) { return x << 1 == 0; };
    const auto zeros = std::find_if(got.begin(), got.end(), is_zero);
    std::sort(zeros, std::find_if_not(zeros, got.end(), is_zero), std::greater());
#endif
    ASSERT_EQ(got, want) << count;
  }
}

HEDDLE_TEST(Sort, LosesNothingUnderAComparatorThatIsNoOrder) {
  for (const std::size_t count : Sizes{100, 1000, 4000}) {
    Bits want = with_special_values(count);
    const auto keys = view_of<TypeParam>(same_bits<double>(want));
    sort(keys, PlainLess());
    Bits got = same_bits<std::uint64_t>(vector_of(keys));
    std::sort(got.begin(), got.end());
    std::sort(want.begin(), want.end());
    ASSERT_EQ(got, want) << count;
  }
}

HEDDLE_TEST(Sort, KeepsEachKeyWithItsValueWhateverTheComparatorSays) {
  constexpr int count = 2500;  // Four tiles of a team on Cuda, the last of them short.
  SeededRandom draw(5);
  const Ints numbers = random_ints(draw, count, 99);
  const std::vector<double> special = same_bits<double>(with_special_values(count));
  const auto table = view_of<TypeParam>(special);
  for (const Flaw flaw : {Flaw::none, Flaw::or_equal, Flaw::nan_in_key, Flaw::nan_in_table, Flaw::tolerance,
                          Flaw::circle, Flaw::always, Flaw::by_chance}) {
    SCOPED_TRACE(testing::Message() << "flaw " << static_cast<int>(flaw));
    std::vector<Sample> samples(count);
    for (int i = 0; i < count; ++i) samples[i] = {flaw == Flaw::nan_in_key ? special[i] : numbers[i], i};
    const auto keys = view_of<TypeParam>(samples);
    const auto values = view_of<TypeParam>(indices(count));
    sort_by_key(TypeParam(), keys, values, Flawed{flaw, table.data(), count});
    Ints order = vector_of(values);
    samples = vector_of(keys);
    for (int i = 0; i < count; ++i) ASSERT_EQ(samples[i].place, order[i]) << i;
    if (flaw != Flaw::none) std::sort(order.begin(), order.end());
    ASSERT_EQ(order, flaw == Flaw::none ? stable_order(numbers, std::less()) : indices(count));
  }
}

HEDDLE_TEST(Sort, ByKeyMovesValuesOfAnySize) {
  SeededRandom draw(3);
  const Ints given = random_ints(draw, 900, 50), order = stable_order(given, std::less());
  std::vector<Triple> triples;
  for (const int i : indices(900)) triples.push_back({i, -i, 2 * i});
  const auto values = view_of<TypeParam>(triples);
  sort_by_key(TypeParam(), view_of<TypeParam>(given), values);
  triples = vector_of(values);
  for (std::size_t i = 0; i < 900; ++i) ASSERT_TRUE(triples[i].a == order[i] && triples[i].c == 2 * order[i]) << i;
}

HEDDLE_TEST(Sort, TakesKeysAndValuesOf64Bytes) {
  SeededRandom draw(6);
  const Ints given = random_ints(draw, 1100, 50), order = stable_order(given, std::less());
  std::vector<Wide> rows(given.size());
  for (const int i : indices(given.size())) rows[i].words[0] = i, rows[i].words[15] = given[i];
  const auto keys = view_of<TypeParam>(rows), values = view_of<TypeParam>(rows);
  sort_by_key(TypeParam(), keys, values);
  for (const auto& sorted : {vector_of(keys), vector_of(values)}) {
    for (std::size_t i = 0; i < sorted.size(); ++i) ASSERT_EQ(sorted[i].words[0], order[i]) << i;
  }
}

HEDDLE_TEST(Sort, RefusesMismatchedLengthsAndRangesAndChangesNothing) {
  const auto keys = view_of<TypeParam>(Ints{5, 4, 3, 2, 1}, "keys"),
             values = view_of<TypeParam>(Ints{1, 2, 3}, "values");
  EXPECT_TRUE(
      fails_with([&] { sort_by_key(TypeParam(), keys, values); }, {"5 keys in \"keys\"", "3 values in \"values\""}));
  EXPECT_TRUE(fails_with([&] { sort(keys, 2, 6); }, {"\"keys\"", "[2, 6)", "5 elements"}));
  EXPECT_TRUE(fails_with([&] { sort(keys, 3, 2); }, {"[3, 2)"}));
  EXPECT_TRUE(fails_with([&] { sort(keys, -1, 2); }, {"[-1, 2)"}));
  EXPECT_EQ(vector_of(keys), (Ints{5, 4, 3, 2, 1}));
}

/// Random bits as keys of one type, alone and with their own copies as 8-byte values.
template <class T>
void expect_sorted_as_by_std(std::size_t count) {
  SeededRandom draw(sizeof(T));
  std::vector<T> want(count);
  for (T& key : want) {
    const std::uint64_t bits = (draw(0, ~0U >> 1) << 33) + (draw(0, ~0U >> 1) << 2) + draw(0, 3);
    key = static_cast<T>(static_cast<std::int64_t>(bits) >> draw(0, 40));
  }
  const std::vector<T> given = want;
  std::vector<T> alone = want, keys = want;
  const Ints numbers = indices(count);
  std::vector<std::size_t> values(numbers.begin(), numbers.end());
  std::sort(want.begin(), want.end());
  sort(DefaultHostExecutionSpace(), View<T*, HostSpace>(alone.data(), count));
  sort_by_key(DefaultHostExecutionSpace(), View<T*, HostSpace>(keys.data(), count),
              View<std::size_t*, HostSpace>(values.data(), count));
  bool paired = true;
  for (std::size_t i = 0; i < count; ++i) paired = paired && given[values[i]] == want[i];
  EXPECT_TRUE(alone == want && keys == want && paired) << count << " keys of " << sizeof(T) << " bytes";
}

TEST(HostSort, TakesEveryKindOfNumber) {
  for (const std::size_t count : Sizes{300, 70000}) {
    expect_sorted_as_by_std<signed char>(count);
    expect_sorted_as_by_std<unsigned short>(count);
    expect_sorted_as_by_std<float>(count);
    expect_sorted_as_by_std<std::int64_t>(count);
    expect_sorted_as_by_std<std::uint64_t>(count);
  }
}

TEST(HostSort, MovesElementsThatOwnMemory) {
  SeededRandom draw(4);
  std::vector<std::string> words;
  for (const int number : random_ints(draw, 3000, 999)) words.push_back(std::to_string(number) + std::string(30, '.'));
  std::vector<std::string> want = words;
  std::sort(want.begin(), want.end());
  sort(View<std::string*, HostSpace>(words.data(), words.size()));
  EXPECT_TRUE(words == want);
}

}  // namespace
}  // namespace heddle::test::sort_test
