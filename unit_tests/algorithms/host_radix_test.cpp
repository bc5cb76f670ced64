// The host's radix sort, where it changes its method.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <heddle/algorithms/sorting/radix.hpp>

#include "support/views.hpp"

namespace heddle::test::host_radix_test {
namespace {

namespace sorting = detail::sorting;
using Row = std::pair<std::uint64_t, std::uint64_t>;

/// Sorts as if on so many workers, whose tasks run last to first.
void expect_stable_sort(const std::vector<std::uint64_t>& given, std::size_t workers) {
  std::vector<std::uint64_t> keys = given, values(given.size());
  std::vector<Row> expected, got;
  for (std::size_t i = 0; i < given.size(); ++i) expected.emplace_back(given[i], values[i] = i);
  std::sort(expected.begin(), expected.end());
  const auto backwards = [](const void* /*space*/, std::size_t tasks, sorting::Task task) {
    while (tasks > 0) task(--tasks);
  };
  sorting::radix_sort({workers, nullptr, backwards}, {sorting::KeyKind::unsigned_integer, 8, 8},
                      {reinterpret_cast<char*>(keys.data()), 8, reinterpret_cast<char*>(values.data()), 8},
                      keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) got.emplace_back(keys[i], values[i]);
  ASSERT_TRUE(got == expected) << given.size() << " keys, " << workers << " workers";
}

TEST(RadixSort, OrdersRunsOfAnyLengthThatShareTheirTopBits) {
  SeededRandom draw(5);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::uint64_t> keys(round < 4 ? 511 + round : draw(25, 1100));
    const std::size_t clusters = keys.size() / draw(1, 40) + 1, spread = draw(0, 1) == 0 ? 3 : 1000;
    for (std::uint64_t& key : keys) key = draw(0, clusters) << 50 | draw(0, spread);
    expect_stable_sort(keys, 1);
  }
}

TEST(RadixSort, GivesTheSameRowsOnManyWorkers) {
  SeededRandom draw(6);
  std::vector<std::uint64_t> keys(90'001);
  for (std::uint64_t& key : keys) key = draw(0, 50'000) << draw(0, 30);
  for (const std::size_t workers : {4, 5, 192}) expect_stable_sort(keys, workers);
}

}  // namespace
}  // namespace heddle::test::host_radix_test
