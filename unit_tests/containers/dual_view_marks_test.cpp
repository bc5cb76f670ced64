// A sync copies the elements that subviews marked and those of its own handle, and no others.
#include <heddle/containers/dual_view.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <vector>

#include "support/spaces.hpp"

namespace heddle::test::dual_view_marks_test {
namespace {

using testing::ElementsAre;

/// The elements of a View of rank 3, with the last index fastest.
template <class V>
std::vector<int> flattened(const V& view) {
  const View<int***, LayoutRight, HostSpace> host("flattened", view.extent(0), view.extent(1), view.extent(2));
  deep_copy(host, view);
  return {host.data(), host.data() + host.size()};
}

/// Gives the two sides different values everywhere, marks random subviews on one, and syncs through any handle.
template <class Space, class D>
void match_a_model(const D& dual, unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](int n) { return static_cast<int>(random() % static_cast<unsigned>(n)); };
  const int nx = dual.extent_int(0), ny = dual.extent_int(1), nz = dual.extent_int(2);
  const View<int***, LayoutRight, HostSpace> fresh("fresh", nx, ny, nz);
  int next = 0;
  const auto renew = [&](const auto& side) {
    for (std::size_t i = 0; i < fresh.size(); ++i) fresh.data()[i] = ++next;
    deep_copy(side, fresh);
    return flattened(fresh);
  };

  for (const int marks : {1, 3, 45, 2, 70, 5}) {
    const bool to_device = below(2) == 0;
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << marks << " marks, to_device " << to_device);
    std::vector<int> host = renew(dual.h_view), device = renew(dual.d_view);
    if (!is_gpu<Space>) host = device;
    const auto mark = [&](const auto& part) { to_device ? part.modify_host() : part.modify_device(); };
    const auto range = [&](int n) {
      const int first = below(n);
      return pair(first, first + below(std::min(n - first, marks > 9 ? 3 : n) + 1));
    };
    for (int m = 0; m < marks; ++m) {
      auto x = range(nx), y = range(ny), z = range(nz);
      if (const int kind = below(4); kind == 0) {
        x.second = x.first + 1;
        mark(subview(dual, x.first, y, z));
      } else if (kind == 1) {
        x = {0, nx}, y.second = y.first + 1, z.second = z.first + 1;
        mark(subview(subview(dual, ALL, y.first, ALL), ALL, z.first));
      } else {
        mark(subview(dual, x, y, z));
      }
      for (int i = x.first; i < x.second; ++i) {
        for (int j = y.first; j < y.second; ++j) {
          for (int k = z.first; k < z.second; ++k) {
            const int at = (i * ny + j) * nz + k;
            (to_device ? device : host)[at] = (to_device ? host : device)[at];
          }
        }
      }
    }
    const auto sync = [&](const auto& handle, const auto&... instance) {
      to_device ? handle.sync_device(instance...) : handle.sync_host(instance...);
    };
    const int plane = below(nx);
    std::copy_n((to_device ? host : device).begin() + plane * ny * nz, ny * nz,
                (to_device ? device : host).begin() + plane * ny * nz);
    if (below(2) == 0)
      sync(subview(dual, plane, ALL, ALL));
    else
      sync(subview(dual, plane, ALL, ALL), Space());
    EXPECT_FALSE(dual.need_sync_host() || dual.need_sync_device());
    EXPECT_EQ(flattened(dual.h_view), host);
    EXPECT_EQ(flattened(dual.d_view), device);
  }
}

HEDDLE_SPACE_SUITE(DualMarks);

HEDDLE_TEST(DualMarks, RandomSubviewsMatchAModel) {
  for (unsigned seed = 0; seed < 2; ++seed) {
    match_a_model<TypeParam>(DualView<int***, LayoutLeft, TypeParam>("left", 7, 5, 6), seed);
    match_a_model<TypeParam>(DualView<int***, LayoutRight, TypeParam>("right", 7, 5, 6), 10 + seed);
  }
}

HEDDLE_TEST(DualMarks, RandomSubviewsOfPaddedSidesMatchAModel) {
  DualView<int***, LayoutLeft, TypeParam> padded(view_alloc("padded", AllowPadding), 131, 2, 2);
  match_a_model<TypeParam>(padded, 20);
  resize(AllowPadding, padded, 133, 2, 2);
  padded.clear_sync_state();
  match_a_model<TypeParam>(padded, 21);
}

HEDDLE_TEST(DualMarks, RandomSubviewsOfSidesWithOtherStridesMatchAModel) {
  using D = DualView<int***, LayoutStride, TypeParam>;
  const typename D::t_dev device("device", LayoutStride(6, 2, 5, 13, 4, 70));
  if constexpr (is_gpu<TypeParam>) {
    const typename D::t_host host("host", LayoutStride(6, 45, 5, 9, 4, 2));
    for (unsigned seed = 30; seed < 32; ++seed) match_a_model<TypeParam>(D(device, host), seed);
  } else {
    match_a_model<TypeParam>(D(device, device), 30);
  }
}

HEDDLE_TEST(DualMarks, AMarkOfTheWholeCoversEarlierAndLaterSubviews) {
  const DualView<int***, TypeParam> dual("dual", 3, 1, 1);
  deep_copy(dual.h_view, 1);
  subview(dual, 0, ALL, ALL).modify_host();
  dual.modify_host();
  subview(dual, 1, ALL, ALL).modify_host();
  subview(dual, 1, ALL, ALL).sync_device();
  EXPECT_THAT(flattened(dual.d_view), ElementsAre(1, 1, 1));

  deep_copy(dual.h_view, 2);
  subview(dual, 0, ALL, ALL).modify_host();
  ++dual.modified_flags(0);
  dual.sync_device();
  EXPECT_THAT(flattened(dual.d_view), ElementsAre(2, 2, 2));
}

HEDDLE_TEST(DualMarks, ASyncOfTheWholeCopiesAllOfItWhicheverHandleMarked) {
  const DualView<int***, TypeParam> dual("dual", 3, 1, 1);
  deep_copy(dual.h_view, 1);
  subview(dual, 1, ALL, ALL).modify_host();
  dual.sync_device();
  EXPECT_THAT(flattened(dual.d_view), ElementsAre(1, 1, 1));
}

HEDDLE_TEST(DualMarks, ResizeDoesNotWidenTheMarks) {
  DualView<int***, TypeParam> dual("dual", 3, 1, 1);
  deep_copy(dual.d_view, 7);
  dual.h_view(1, 0, 0) = 1;
  subview(dual, 1, ALL, ALL).modify_host();
  resize(dual, 4, 1, 1);
  dual.sync_device();
  EXPECT_THAT(flattened(dual.d_view), ElementsAre(7, 1, 7, 0));
}

HEDDLE_TEST(DualMarks, ManyMarksOfFewElements) {
  const DualView<int***, TypeParam> dual("dual", 300, 1, 1);
  deep_copy(dual.d_view, 7);
  std::vector<int> expected(300, 7);
  for (int m = 0; m < 50000; ++m) {
    const int i = m % 100 * 3;
    expected[i] = dual.h_view(i, 0, 0) = i;
    subview(dual, i, ALL, ALL).modify_host();
  }
  subview(dual, 0, ALL, ALL).sync_device();
  EXPECT_EQ(flattened(dual.d_view), expected);
}

}  // namespace
}  // namespace heddle::test::dual_view_marks_test
