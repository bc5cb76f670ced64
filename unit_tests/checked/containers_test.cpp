// Indices that the containers refuse when bounds are checked.
#include <heddle/containers/dyn_rank_view.hpp>
#include <heddle/containers/offset_view.hpp>
#include <heddle/containers/scatter_view.hpp>

#include "support/errors.hpp"

namespace heddle::test::containers_test {
namespace {

TEST(ContainerBounds, AnOffsetViewReportsItsOwnIndices) {
  const Experimental::OffsetView<int*, HostSpace> line("line", {-3, 3});
  EXPECT_EQ(line(-3) + line(3), 0);
  EXPECT_TRUE(fails_with([&] { line(-4); }, {"\"line\"", "index -4", "[-3, 4)"}));
}

TEST(ContainerBounds, ADynRankViewNeedsAnIndexForEachDimension) {
  const DynRankView<int, HostSpace> box("box", 2, 3);
  EXPECT_EQ(box(1, 2, 0) + box[5], 0);
  EXPECT_TRUE(fails_with([&] { box(1); }, {"\"box\"", "rank 2", "1 indices"}));
  EXPECT_TRUE(fails_with([&] { box(1, 2, 1); }, {"\"box\"", "dimension 2"}));
  EXPECT_TRUE(fails_with([&] { subview(box, ALL, pair(0, 2))[3]; }, {"\"box\"", "contiguous"}));
}

TEST(ContainerBounds, AScatterViewStaysWithinOneCopy) {
  const Experimental::ScatterView<int*, LayoutRight, HostSpace> counts("counts", 4);
  EXPECT_TRUE(fails_with([&] { counts.access()(4) += 1; }, {"\"counts\"", "4"}));
}

}  // namespace
}  // namespace heddle::test::containers_test
