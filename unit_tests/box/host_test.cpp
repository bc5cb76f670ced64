// What host back ends promise for boxes: the order, the use of threads and the same bits.
#include <array>
#include <set>
#include <stdexcept>
#include <thread>
#include <type_traits>
#include <vector>

#include "box/boxes.hpp"
#include "support/errors.hpp"
#include "support/host_spaces.hpp"

namespace heddle::test::host_test {
namespace {

using Host = DefaultHostExecutionSpace;

TEST(HostBox, TheLastIndexRunsFastestByDefault) {
  const Host one_thread = Experimental::partition_space(Host(), 0, 1)[0];
  const std::vector expected{code_of(0, 0), code_of(0, 1), code_of(0, 2), code_of(1, 0), code_of(1, 1), code_of(1, 2)};
  EXPECT_EQ(visits(MDRangePolicy<Host, Rank<2>>(one_thread, {0, 0}, {2, 3}), 6), expected);
  static_assert(std::is_same_v<MDRangePolicy<Host, Rank<2>>::index_type, std::size_t>);
}

TEST(HostBox, AnExceptionReachesTheCaller) {
  const auto throw_at_one_point = [](int i, int j) {
    if (i == 38 && j == 5) throw std::runtime_error("a bad cell");
  };
  EXPECT_TRUE(fails_with(
      [&] {
        parallel_for(MDRangePolicy<Host, Rank<2>>({0, 0}, {40, 9}), throw_at_one_point);
      },
      {"a bad cell"}));
}

#ifdef HEDDLE_ENABLE_OPENMP

using Plane = MDRangePolicy<OpenMP, Rank<2>>;

/// The thread that ran each point. The first launch of a kernel always forks, so each caller names a kernel of its own.
template <int Kernel>
std::vector<std::thread::id> owners(int rows, int columns, std::array<int, 2> tile = {}) {
  std::vector<std::thread::id> owner(static_cast<std::size_t>(rows) * columns);
  parallel_for(Plane(OpenMP(3), {0, 0}, {rows, columns}, tile),
               [&](int i, int j) { owner[i * columns + j] = std::this_thread::get_id(); });
  return owner;
}

std::size_t distinct(const std::vector<std::thread::id>& ids) { return std::set(ids.begin(), ids.end()).size(); }

TEST(HostBox, ThinBoxesUseEveryThread) {
  EXPECT_EQ(distinct(owners<0>(1, 400000)), 3U);
  EXPECT_EQ(distinct(owners<1>(130000, 3)), 3U);
  EXPECT_EQ(distinct(owners<2>(2, 2)), 3U);
}

TEST(HostBox, ATileStaysOnOneThread) {
  const auto owner = owners<3>(10, 11, {4, 3});
  EXPECT_EQ(distinct(owner), 3U);
  for (int i = 0; i < 10; ++i) {
    for (int j = 0; j < 11; ++j) ASSERT_EQ(owner[i * 11 + j], owner[i / 4 * 4 * 11 + j / 3 * 3]) << i << ", " << j;
  }
}

#endif

struct Harmonic {
  void operator()(int i, int j, float& sum) const { sum += 1.0F / static_cast<float>(1 + i + j); }
};

void expect_same_bits(Corner<2> upper, Corner<2> tile) {
  double exact = 0;
  for_each_point<2>({}, upper, Iterate::Right, [&](const Corner<2>& at) { exact += 1.0 / (1.0 + at[0] + at[1]); });
  expect_reproducible_sum(exact, [&]<class Space, class Kind>(const Space& space, Schedule<Kind> /*schedule*/) {
    float sum = 0;
    parallel_reduce(MDRangePolicy<Space, Rank<2>, Schedule<Kind>>(space, {0, 0}, upper, tile), Harmonic(), sum);
    return sum;
  });
}

TEST(HostBox, AFloatSumHasTheSameBitsAtAnyThreadCount) { expect_same_bits({1001, 999}, {}); }
TEST(HostBox, ATiledSumHasTheSameBitsAtAnyThreadCount) { expect_same_bits({301, 299}, {7, 20}); }
TEST(HostBox, AThinSumHasTheSameBitsAtAnyThreadCount) {
  expect_same_bits({1, 40000}, {});
  expect_same_bits({13000, 3}, {});
}

}  // namespace
}  // namespace heddle::test::host_test
