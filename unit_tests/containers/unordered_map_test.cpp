#include <heddle/containers/unordered_map.hpp>

#include <map>
#include <random>

#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::unordered_map_test {
namespace {

template <class Space>
using Counts = UnorderedMap<int, int, Space>;
using Model = std::map<int, int>;

template <class Map>
Model contents(const Map& map) {
  auto host = create_mirror(map);
  deep_copy(host, map);
  Model model;
  for (unsigned i = 0; i < host.capacity(); ++i) {
    if (!host.valid_at(i)) continue;
    EXPECT_TRUE(model.emplace(host.key_at(i), host.value_at(i)).second);
    EXPECT_EQ(host.find(host.key_at(i)), i);
  }
  return model;
}

struct Outcomes {
  int success, existing, failed;
  bool operator==(const Outcomes&) const = default;
};

/// Adds 1 to the key first + i % keys, for each i below count.
template <class Map>
Outcomes count_keys(const Map& map, int count, int keys, int first = 0) {
  using Add = typename UnorderedMapInsertOpTypes<View<int*, typename Map::device_type>, unsigned>::AtomicAdd;
  Outcomes outcomes{};
  parallel_reduce(
      RangePolicy<typename Map::execution_space>(0, count),
      HEDDLE_LAMBDA(int i, int& success, int& existing, int& failed) {
        const auto result = map.insert(first + i % keys, 1, Add());
        success += result.success(), existing += result.existing(), failed += result.failed();
      },
      outcomes.success, outcomes.existing, outcomes.failed);
  return outcomes;
}

template <class Map>
int count_existing(const Map& map, int keys) {
  int found = 0;
  parallel_reduce(
      RangePolicy<typename Map::execution_space>(0, keys), HEDDLE_LAMBDA(int i, int& sum) { sum += map.exists(i); },
      found);
  return found;
}

/// Tries each key from `first` up to `last` twice.
template <class Map>
int erase_keys(const Map& map, int first, int last) {
  int erased = 0;
  parallel_reduce(
      RangePolicy<typename Map::execution_space>(2 * first, 2 * last),
      HEDDLE_LAMBDA(int i, int& sum) { sum += map.erase(i / 2); }, erased);
  return erased;
}

HEDDLE_SPACE_SUITE(HashMap);

HEDDLE_TEST(HashMap, SizeFollowsEveryChangeThroughAnyHandle) {
  std::mt19937 random(11);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  Counts<TypeParam> map(100), other(100);
  Model model;
  count_keys(other, 3, 3);
  EXPECT_EQ(other.size(), 3U);
  for (int step = 0; step < 40; ++step) {
    const auto handle = map;
    const int action = below(8), first = below(60), keys = 1 + below(20);
    if (action < 3) {
      count_keys(handle, keys, keys, first);
      for (int key = first; key < first + keys; ++key) model[key];
    } else if (action < 5) {
      handle.begin_erase();
      EXPECT_EQ(map.size(), model.size());
      erase_keys(handle, first, first + keys);
      model.erase(model.lower_bound(first), model.lower_bound(first + keys));
      EXPECT_EQ(map.size(), model.size());
      handle.end_erase();
    } else if (action == 5) {
      handle.clear();
      model.clear();
    } else if (action == 6) {
      deep_copy(map, other);
      model = contents(other);
    } else {
      map.rehash(100);
    }
    for (int asked = below(3); asked > 0; --asked) ASSERT_EQ(map.size(), model.size()) << step;
  }
  auto mirror = create_mirror(map);
  EXPECT_EQ(mirror.size(), 0U);
  deep_copy(mirror, map);
  EXPECT_EQ(mirror.size(), model.size());
}

TEST(RememberedCount, IsNotKeptIfAChangeOrAnotherCountOverlapsIt) {
  unsigned unchanged = 0, counted = 0, keys = 5, counts = 0;
  const auto plainly = [&](std::uint32_t& result) { result = keys, ++counts; };
  const auto overlapped = [&](std::uint32_t& result) {
    result = keys;
    ++keys, unchanged = 0;
    EXPECT_EQ(detail::remembered_count(unchanged, counted, plainly), 6U);
  };
  EXPECT_EQ(detail::remembered_count(unchanged, counted, overlapped), 5U);
  for (int again = 0; again < 3; ++again) EXPECT_EQ(detail::remembered_count(unchanged, counted, plainly), 6U);
  EXPECT_EQ(counts, 2U);
}

HEDDLE_TEST(HashMap, AFullMapReportsFailureAndKeepsWhatItHolds) {
  const Counts<TypeParam> map(200);
  ASSERT_EQ(map.capacity(), 256U);
  EXPECT_EQ(count_keys(map, 266, 266), (Outcomes{256, 0, 10}));
  EXPECT_TRUE(map.failed_insert());
  EXPECT_EQ(map.size(), 256U);
  map.reset_failed_insert_flag();
  EXPECT_FALSE(map.failed_insert());
  EXPECT_EQ(count_keys(map, 266, 266), (Outcomes{0, 256, 10}));
  EXPECT_TRUE(map.failed_insert());
  for (const auto& [key, count] : contents(map)) EXPECT_EQ(count, 2) << key;
  map.clear();
  EXPECT_EQ(map.size(), 0U);
  EXPECT_FALSE(map.failed_insert());
  EXPECT_EQ(count_existing(map, 266), 0);
  EXPECT_EQ(count_keys(map, 256, 256).success, 256);
}

HEDDLE_TEST(HashMap, RacingInsertsOfAKeyTakeOneSlot) {
  const Counts<TypeParam> map;
  EXPECT_EQ(count_keys(map, 128 * 30, 128), (Outcomes{128, 128 * 29, 0}));
  for (const auto& [key, count] : contents(map)) EXPECT_EQ(count, 30) << key;
}

HEDDLE_TEST(HashMap, ErasureHasAPhaseOfItsOwn) {
  const Counts<TypeParam> map;
  count_keys(map, 128, 128);
  EXPECT_TRUE(count_keys(map, 1, 1, 500).failed);
  EXPECT_EQ(erase_keys(map, 0, 10), 0);
  EXPECT_FALSE(map.end_erase());
  EXPECT_TRUE(map.begin_erase());
  EXPECT_FALSE(map.begin_erase());
  EXPECT_EQ(erase_keys(map, 28, 200), 100);
  EXPECT_EQ(count_existing(map, 200), 28);
  EXPECT_TRUE(count_keys(map, 1, 1, 500).failed);
  EXPECT_TRUE(map.end_erase());
  EXPECT_EQ(count_keys(map, 100, 100, 500).success, 100);
}

HEDDLE_TEST(HashMap, RandomOperationsMatchAStandardMap) {
  std::mt19937 random(7);
  const auto below = [&](int n) { return static_cast<int>(random() % n); };
  Counts<TypeParam> map;
  Model model;
  for (int step = 0; step < 60; ++step) {
    const int first = below(600), keys = 1 + below(150);
    if (below(3) != 0) {
      if (model.size() + keys > map.capacity()) map.rehash(model.size() + keys);
      EXPECT_EQ(count_keys(map, 2 * keys, keys, first).failed, 0);
      for (int key = first; key < first + keys; ++key) model[key] += 2;
    } else {
      map.begin_erase();
      erase_keys(map, first, first + keys);
      map.end_erase();
      model.erase(model.lower_bound(first), model.lower_bound(first + keys));
      if (below(2) == 0) map.rehash();
    }
    ASSERT_EQ(map.size(), model.size()) << "step " << step;
    ASSERT_EQ(contents(map), model) << "step " << step;
  }
}

HEDDLE_TEST(HashMap, APlainInsertKeepsTheFirstValueAndConstKeysAllowNewValues) {
  const Counts<TypeParam> map(view_alloc("map", TypeParam()), 10);
  const typename Counts<TypeParam>::modifiable_map_type values = map;
  const typename Counts<TypeParam>::const_map_type reader = values;
  parallel_for(
      RangePolicy<TypeParam>(0, 2), HEDDLE_LAMBDA(int key) {
        map.insert(key, 5);
        map.insert(key, 6);
        values.value_at(values.find(key)) *= 10 + key;
      });
  EXPECT_EQ(contents(reader), (Model{{0, 50}, {1, 55}}));
  static_assert(!std::is_convertible_v<decltype(reader), Counts<TypeParam>>);

  Counts<HostSpace> copy(1000);
  deep_copy(copy, reader);
  map.clear();
  EXPECT_EQ(copy.capacity(), map.capacity());
  EXPECT_EQ(copy.value_at(copy.find(1)), 55);
  EXPECT_EQ(copy.find(2), copy.invalid_index);
}

struct Edge {
  int from, to;
};
struct SameHash {
  HEDDLE_FUNCTION unsigned operator()(const Edge& /*edge*/) const { return 3; }
};

HEDDLE_TEST(HashMap, ASetWorksWhenAllKeysCollide) {
  UnorderedMap<Edge, void, TypeParam, SameHash> set(100);
  parallel_for(
      RangePolicy<TypeParam>(0, 200), HEDDLE_LAMBDA(int i) {
        set.insert({i % 10, i / 10 % 10});
      });
  EXPECT_TRUE(set.rehash(500));
  EXPECT_EQ(set.size(), 100U);
}

HEDDLE_TEST(HashMap, ASetErasesAndRehashes) {
  UnorderedMap<int, void, TypeParam> set(100);
  const RangePolicy<TypeParam> keys(0, 90);
  parallel_for(
      keys, HEDDLE_LAMBDA(int i) { set.insert(i); });
  set.begin_erase();
  parallel_for(
      keys, HEDDLE_LAMBDA(int i) { set.erase(3 * i); });
  set.end_erase();
  set.rehash(1000);
  int right = 0;
  parallel_reduce(
      keys, HEDDLE_LAMBDA(int i, int& sum) { sum += set.exists(i) == (i % 3 != 0) ? 1 : 0; }, right);
  EXPECT_EQ(right, 90);
  EXPECT_EQ(set.size(), 60U);
}

HEDDLE_TEST(HashMap, AnImpossibleCapacityIsRefused) {
  Counts<TypeParam> map(view_alloc("ids"), 1);
  count_keys(map, 3, 3);
  EXPECT_TRUE(fails_with([&] { map.rehash(-1); }, {"\"ids\"", "-1"}));
  EXPECT_TRUE(fails_with([&] { map.rehash(std::int64_t{1} << 32); }, {"\"ids\"", "4294967296"}));
  EXPECT_EQ(map.size(), 3U);
}

TEST(HashMapOnHost, ViewsAsValuesAreReleased) {
  const View<int*, HostSpace> value("value", 1);
  UnorderedMap<int, View<int*, HostSpace>, HostSpace> map(view_alloc(SequentialHostInit), 1);
  map.insert(1, value);
  map.rehash(1000);
  EXPECT_EQ(value.use_count(), 2);
  map.clear();
  EXPECT_EQ(value.use_count(), 1);
}

#ifndef __CUDACC__
/// Notes whether any was made or assigned by a kernel.
struct Watched {
  static inline bool in_kernel = false;
  Watched() { note(); }
  Watched(const Watched& /*other*/) { note(); }
  Watched& operator=(const Watched& /*other*/) {  // NOLINT(bugprone-unhandled-self-assignment)
    note();
    return *this;
  }
  ~Watched() { note(); }
  static void note() {
    if (detail::this_worker.in_kernel) in_kernel = true;
  }
};

TEST(HashMapOnHost, RehashingKeepsToSequentialHostInit) {
  UnorderedMap<int, Watched, HostSpace> map(view_alloc(SequentialHostInit), 1);
  map.insert(1);
  map.rehash(1000);
  map.rehash(2000);
  EXPECT_TRUE(map.exists(1));
  EXPECT_FALSE(Watched::in_kernel);
}
#endif

TEST(PodHash, GivesTheValuesOfMurmurHash3) {
  EXPECT_EQ(pod_hash<std::uint32_t>()(0), 0x2362f9deU);
  EXPECT_EQ(pod_hash<std::uint32_t>()(0x87654321, 0x5082edee), 0x2362f9deU);
  EXPECT_EQ((pod_hash<Array<unsigned char, 3>>()({0x21, 0x43, 0x65})), 0x7e4a8634U);
  EXPECT_EQ(pod_hash<std::int64_t>()(1), 1392991556U);
  EXPECT_TRUE(pod_not_equal_to<double>()(0.0, -0.0));
}

}  // namespace
}  // namespace heddle::test::unordered_map_test
