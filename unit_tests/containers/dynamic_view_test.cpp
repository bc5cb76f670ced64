#include <heddle/containers/dynamic_view.hpp>

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::dynamic_view_test {
namespace {

using Experimental::DynamicView;

HEDDLE_SPACE_SUITE(Chunked);

/// Sets the elements from `first` on to their index plus 1.
template <class Dynamic>
void number_from(int first, const Dynamic& view) {
  parallel_for(
      RangePolicy<typename Dynamic::execution_space>(first, view.size()), HEDDLE_LAMBDA(int i) { view(i) = i + 1; });
}

HEDDLE_TEST(Chunked, GrowsAndShrinksUnderEveryHandleAndKeepsItsElements) {
  DynamicView<int*, TypeParam> view("particles", 5, 100);
  const DynamicView<const int*, TypeParam> earlier = view;
  EXPECT_EQ(view.chunk_size(), 8U);
  EXPECT_FALSE(view.is_allocated());

  int size = 0, numbered = 0;
  for (const int next : {20, 21, 104, 16, 40, 0, 3}) {
    view.resize_serial(next);
    numbered = min(size, next);
    size = next;
    int kept = 0, sized = 0;
    parallel_reduce(
        RangePolicy<TypeParam>(0, size),
        HEDDLE_LAMBDA(int i, int& right, int& seen) {
          right += earlier(i) == (i < numbered ? i + 1 : 0) ? 1 : 0;
          seen += earlier.extent_int(0) == size ? 1 : 0;
        },
        kept, sized);
    EXPECT_EQ(kept, size);
    EXPECT_EQ(sized, size);
    EXPECT_EQ(earlier.allocation_extent(), (size + 7U) / 8 * 8);
    number_from(numbered, view);
  }
  EXPECT_EQ(earlier.label(), "particles");
}

HEDDLE_TEST(Chunked, CopiesToAndFromViewsAndMirrors) {
  DynamicView<int*, TypeParam> view("particles", 4, 20);
  view.resize_serial(10);
  number_from(0, view);

  const auto mirror = create_mirror(view);
  deep_copy(mirror, view);
  EXPECT_EQ(mirror.label(), "particles_mirror");
  for (int i = 0; i != 10; ++i) EXPECT_EQ(mirror(i), i + 1);

  deep_copy(mirror, 7);
  deep_copy(view, mirror);
  const View<int*, HostSpace> few("few", 6), many("many", 12);
  deep_copy(view, few);
  deep_copy(many, view);
  EXPECT_THAT(std::vector(many.data(), many.data() + 12), testing::ElementsAre(0, 0, 0, 0, 0, 0, 7, 7, 7, 7, 0, 0));
  EXPECT_EQ(create_mirror_view_and_copy(HostSpace(), view)(9), 7);
  EXPECT_EQ(create_mirror_view(view).size(), 10U);
}

HEDDLE_TEST(Chunked, RefusesSizesThatItCannotHave) {
  using Dynamic = DynamicView<int*, TypeParam>;
  Dynamic view("particles", 4, 10);
  view.resize_serial(12);
  EXPECT_TRUE(fails_with([&] { view.resize_serial(13); }, {"\"particles\"", "up to 12", "13"}));
  EXPECT_TRUE(fails_with([&] { view.resize_serial(-1); }, {"-1"}));
  EXPECT_EQ(view.size(), 12U);
  EXPECT_TRUE(fails_with([] { Dynamic("cells", -4, 10); }, {"\"cells\"", "-4"}));
  EXPECT_EQ(Dynamic().size(), 0U);
}

HEDDLE_TEST(Chunked, IsCopiedAndFilledInAnInstancesOrder) {
  const TypeParam space = new_instance<TypeParam>();
  DynamicView<int*, TypeParam> ids("ids", 4, 100);
  ids.resize_serial(10);
  deep_copy(space, ids, 3);
  parallel_for(
      RangePolicy<TypeParam>(space, 0, 10), HEDDLE_LAMBDA(int i) { ids(i) *= i; });
  const auto host = create_mirror(WithoutInitializing, ids);
  deep_copy(space, host, ids);
  space.fence();
  EXPECT_EQ((Ints{host(0), host(5), host(9)}), (Ints{0, 15, 27}));
}

TEST(ConstChunks, AreTheirOwnMirrorOnTheHost) {
  DynamicView<int*, HostSpace> ids("ids", 4, 100);
  ids.resize_serial(3);
  ids(2) = 7;
  EXPECT_EQ(create_mirror_view(DynamicView<const int*, HostSpace>(ids))(2), 7);
}

}  // namespace
}  // namespace heddle::test::dynamic_view_test
