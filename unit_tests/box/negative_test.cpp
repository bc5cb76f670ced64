// Negative bounds under an unsigned index type, which is the default.
#include <cstdint>
#include <heddle/containers/offset_view.hpp>

#include "box/boxes.hpp"

namespace heddle::test::negative_test {
namespace {

HEDDLE_SPACE_SUITE(NegativeBounds);

template <class I, class J = I>
struct AddDigits {
  HEDDLE_FUNCTION void operator()(I i, J j, std::int64_t& sum) const { sum += 100 * i + j; }
  HEDDLE_FUNCTION void operator()(I i, std::int64_t& sum) const { sum += i; }
};

struct Generic {
  template <class Index>
  HEDDLE_FUNCTION void operator()(Index i, Index j, std::int64_t& sum) const {
    sum += 100 * static_cast<int>(i) + static_cast<int>(j);
  }
};

template <class Space>
struct Mark {
  View<int**, Space> marks;
  HEDDLE_FUNCTION void operator()(std::int64_t i, std::int64_t j) const { marks(i + 3, j + 4) += 1; }
};

template <class Space>
struct AddElement {
  Experimental::OffsetView<int*, Space> view;
  template <class Index>
  HEDDLE_FUNCTION void operator()(Index i, std::int64_t& sum) const {
    sum += view(i);
  }
};

template <class Policy, class Functor>
std::int64_t sum_over(const Policy& policy, const Functor& functor) {
  std::int64_t sum = 0;
  parallel_reduce(policy, functor, sum);
  return sum;
}

// Over i in [-3, 2) and j in [-4, -1).
constexpr std::int64_t digits = 100 * -5 * 3 + -9 * 5;

HEDDLE_TEST(NegativeBounds, EverySpellingOfACornerIsTaken) {
  using Box = MDRangePolicy<TypeParam, Rank<2>>;
  const Array<std::int64_t, 2> low{-3, -4}, high{2, -1};
  const int from[] = {-3, -4}, to[] = {2, -1};
  for (const Box& box : {Box(low, high), Box(from, to), Box({-3, -4}, {2, -1}), Box(low, high, {2, 2})})
    EXPECT_EQ(sum_over(box, AddDigits<int>()), digits);
}

HEDDLE_TEST(NegativeBounds, ReachAFunctorOfAnySignedType) {
  const MDRangePolicy<TypeParam, Rank<2>> box({-3, -4}, {2, -1});
  EXPECT_EQ(sum_over(box, AddDigits<std::int64_t>()), digits);
  EXPECT_EQ(sum_over(box, AddDigits<int, long long>()), digits);
  EXPECT_EQ(sum_over(box, Generic()), digits);
  EXPECT_EQ(sum_over(MDRangePolicy<TypeParam, Rank<2>, unsigned>(box), AddDigits<std::int64_t>()), digits);
  EXPECT_EQ(sum_over(MDRangePolicy<TypeParam, Rank<2>, std::uint16_t>(box), AddDigits<int>()), digits);
}

HEDDLE_TEST(NegativeBounds, EachPointOfATiledBoxRunsOnce) {
  const View<int**, TypeParam> marks("marks", 5, 7);
  parallel_for(MDRangePolicy<TypeParam, Rank<2>>({-3, -4}, {2, 3}, {2, 3}), Mark<TypeParam>{marks});
  const auto seen = create_mirror_view_and_copy(HostSpace(), marks);
  for (int k = 0; k < 35; ++k) EXPECT_EQ(seen.data()[k], 1) << k;
}

HEDDLE_TEST(NegativeBounds, AFlatRangeTakesThemToo) {
  EXPECT_EQ(sum_over(RangePolicy<TypeParam>(-3, -1), AddDigits<int>()), -5);
  EXPECT_EQ(sum_over(RangePolicy<TypeParam>(-3000, 2999), AddDigits<std::int64_t>()), -5999);
}

HEDDLE_TEST(NegativeBounds, AWrappedIndexFindsItsElementOfAnOffsetView) {
  const Experimental::OffsetView<int*, TypeParam> view("view", {-3, 1});
  deep_copy(view, 7);
  EXPECT_EQ(sum_over(RangePolicy<TypeParam, unsigned>(-3, 2), AddElement<TypeParam>{view}), 35);
}

}  // namespace
}  // namespace heddle::test::negative_test
