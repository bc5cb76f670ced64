// A comparator is copied as a functor is: only by the calling thread.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include <heddle/algorithms/sort.hpp>

#include "support/host_spaces.hpp"

namespace heddle::test::host_comparator_test {
namespace {

struct Descending {
  explicit Descending(std::atomic<int>& count) : foreign_copies(count) {}
  Descending(const Descending& other) : foreign_copies(other.foreign_copies), caller(other.caller) {
    if (std::this_thread::get_id() != caller) ++foreign_copies;
  }
  bool operator()(int a, int b) const { return a > b; }
  std::atomic<int>& foreign_copies;
  std::thread::id caller = std::this_thread::get_id();
};

HEDDLE_HOST_SUITE(Comparator);

TYPED_TEST(Comparator, IsCopiedOnlyByTheCallingThread) {
  const View<int*, HostSpace> keys("keys", 20000);
  for (int i = 0; i < 20000; ++i) keys(i) = i * 7919 % 20011;
  std::atomic<int> foreign_copies = 0;
  heddle::sort(TypeParam(), keys, Descending(foreign_copies));
  EXPECT_EQ(foreign_copies, 0);
  EXPECT_TRUE(std::is_sorted(keys.data(), keys.data() + 20000, [](int a, int b) { return a > b; }));
}

}  // namespace
}  // namespace heddle::test::host_comparator_test
