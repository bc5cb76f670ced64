// Indices and slices, against plain index arithmetic.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <tuple>
#include <utility>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace {

using namespace heddle;
using namespace heddle::test;

/// Where operator() finds each element, with the last index running fastest.
template <class V>
Sizes indexed_offsets(const V& view, const int* origin) {
  Sizes offsets(view.size());
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    std::array<int, V::rank()> at{};
    for (std::size_t r = at.size(), rest = k; r-- > 0; rest /= view.extent(r)) at[r] = rest % view.extent(r);
    offsets[k] = &std::apply(view, at) - origin;
  }
  return offsets;
}

/// A View's shape, worked out apart from it.
struct Model {
  /// Random extents, but for the static ones of V. Dense layouts are padded at random where they can be.
  template <class V>
  static Model of(Dice& dice) {
    using Layout = typename V::array_layout;
    Sizes fixed(V::rank());
    for (std::size_t r = 0; r < fixed.size(); ++r) fixed[r] = V::static_extent(r);
    return {dice, fixed, std::is_same_v<Layout, LayoutLeft>, std::is_same_v<Layout, LayoutStride>};
  }

  [[gnu::noinline]] Model(Dice& dice, const Sizes& fixed, bool left, bool loose) : extents(fixed), strides(fixed) {
    const std::size_t rank = fixed.size();
    for (std::size_t& extent : extents) extent = extent != 0 ? extent : dice(1, rank > 4 ? 3 : 6);
    std::size_t step = 1;
    for (std::size_t k = 0, turn = loose ? dice(0, 7) : 0; k < rank; ++k) {
      const std::size_t r = left ? k : (rank - 1 - k + turn) % rank;
      if (loose || (k > 0 && fixed[0] == 0 && r == (left ? 1 : 0))) step += dice(0, 2);
      strides[r] = step;
      step *= extents[r];
    }
  }

  template <class Layout>
  Layout layout() const {
    if constexpr (std::is_same_v<Layout, LayoutStride>) {
      return strided(extents, strides);
    } else {
      Layout dense;
      for (std::size_t r = 0; r < extents.size(); ++r) dense.dimension[r] = extents[r];
      if (extents.size() > 1) dense.stride = strides[std::is_same_v<Layout, LayoutLeft> ? 1 : 0];
      return dense;
    }
  }

  [[gnu::noinline]] void expect(const Sizes& view_extents, const Sizes& view_offsets, std::size_t span) const {
    const Sizes offsets = offsets_of(extents, strides, start);
    EXPECT_EQ(view_extents, extents);
    EXPECT_EQ(view_offsets, offsets);
    EXPECT_EQ(span, offsets.empty() ? 0 : offsets.back() - start + 1);
  }

  // Each of these slices the next dimension at random, and returns the slice.
  ALL_t take(ALL_t all, Dice& /*dice*/) {
    ++next;
    return all;
  }
  [[gnu::noinline]] int take(int /*kind*/, Dice& dice) {
    const std::size_t index = dice(0, extents[next] - 1);
    start += index * strides[next];
    extents.erase(extents.begin() + next);
    strides.erase(strides.begin() + next);
    return index;
  }
  [[gnu::noinline]] pair<int, int> take(pair<int, int> /*kind*/, Dice& dice) {
    const std::size_t begin = dice(0, extents[next] - 1), end = dice(begin + (dice(0, 9) != 0), extents[next]);
    start += begin * strides[next];
    extents[next++] = end - begin;
    return {static_cast<int>(begin), static_cast<int>(end)};
  }

  Sizes extents, strides;
  std::size_t start = 0, next = 0;
};

/// With no slices, checks the View itself.
template <class Data, class Layout, class... Slices>
void check_random_shapes() {
  using V = View<Data, Layout, HostSpace>;
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  Dice dice(1);
  for (int round = 0; round < 30; ++round) {
    Model model = Model::of<V>(dice);
    const V whole("whole", model.layout<Layout>());
    const auto view = [&] {
      if constexpr (sizeof...(Slices) == 0) {
        return V(whole);
      } else {
        return std::apply([&](auto... slices) { return subview(whole, slices...); },
                          std::tuple<Slices...>{model.take(Slices(), dice)...});
      }
    }();
    model.expect(extents_of(view), indexed_offsets(view, whole.data()), view.span());
  }
}

template <class Data, class... Slices>
void check_every_layout() {
  check_random_shapes<Data, LayoutLeft, Slices...>();
  check_random_shapes<Data, LayoutRight, Slices...>();
  check_random_shapes<Data, LayoutStride, Slices...>();
}

TEST(RandomShapes, AreIndexedAsTheirStridesSay) {
  check_every_layout<int>();
  check_every_layout<int*>();
  check_every_layout<int**>();
  check_every_layout<int[2][3][4]>();
  check_random_shapes<int** [3][2], LayoutRight>();
  check_random_shapes<int*****, LayoutLeft>();
  check_random_shapes<int******, LayoutStride>();
  check_random_shapes<int*******, LayoutRight>();
  check_every_layout<int****** [2][3]>();
}

using Range = pair<int, int>;

TEST(RandomSlices, HoldTheElementsThatTheyName) {
  check_every_layout<int**, int, int>();
  check_every_layout<int**, Range, int>();
  check_every_layout<int**, Range, Range>();
  check_every_layout<int***, Range, int, Range>();
  check_every_layout<int[2][3][4], ALL_t, int, ALL_t>();
  check_every_layout<int* [3][4], Range, ALL_t, ALL_t>();
  check_random_shapes<int****, LayoutLeft, ALL_t, ALL_t, Range, int>();
  check_random_shapes<int****, LayoutRight, int, Range, ALL_t, ALL_t>();
  check_random_shapes<int****, LayoutRight, ALL_t, int, ALL_t, ALL_t>();
  check_random_shapes<int********, LayoutRight, Range, int, ALL_t, Range, ALL_t, int, Range, ALL_t>();
}

TEST(Indices, MayBeOfAnyIntegerType) {
  enum Axis { x, y };
  const auto view = numbered(View<int**, HostSpace>("v", 2, 3));
  EXPECT_EQ((Ints{view(y, 2UL), view(short{1}, std::uint8_t{1}), view(true, x), view.access(1, 2, 0, 0)}),
            (Ints{6, 5, 4, 6}));
}

TEST(Indices, ReachPastFourBillionElements) {
  int origin = 0;
  const View<int**, LayoutRight, HostSpace> view(&origin, 100'000, 100'000);
  const std::size_t last[] = {99'999, 99'999};
  EXPECT_EQ((Sizes{view.size(), view.impl_mapping().offset(last)}), (Sizes{10'000'000'000, 9'999'999'999}));
}

TEST(Slices, MayBeSpelledInEveryWayThatProgramsDo) {
  const auto view = numbered(View<int**>("v", 3, 2));
  using Rows = View<int**>;
  for (const Rows& rows : {Rows(subview(view, std::make_pair(1, 3), ALL())),
                           Rows(subview(view, make_pair(1UL, 3), ALL_t())), Rows(view, Range(1, 3), ALL)}) {
    EXPECT_EQ(elements_of(rows), (Ints{3, 4, 5, 6}));
    EXPECT_EQ(rows.label(), "v");
  }
}

TEST(Slices, OfAnEmptyViewAreEmpty) {
  const View<int**> view("v", 0, 5);
  const auto columns = subview(view, ALL, Range(1, 3));
  EXPECT_EQ((Sizes{columns.extent(1), columns.size(), columns.span()}), (Sizes{2, 0, 0}));
  EXPECT_EQ(subview(View<int**>("v", 0, 0), 0, ALL).size(), 0U);
}

TEST(Slices, KeepTheirStrideWhenRebuiltFromDataAndLayout) {
  using Matrix = View<int**, LayoutLeft>;
  const Matrix rows = subview(numbered(Matrix("v", 8, 3)), Range(2, 5), ALL);
  const Matrix rebuilt(rows.data(), rows.layout());
  EXPECT_EQ(rebuilt.stride(1), 8U);
  EXPECT_EQ(elements_of(rebuilt), (Ints{7, 8, 9, 10, 11, 12, 13, 14, 15}));
  EXPECT_FALSE(rebuilt.span_is_contiguous());
}

TEST(Slices, OutsideTheViewAreNamed) {
  const View<int*> view("rho", 10);
  EXPECT_TRUE(fails_with([&] { subview(view, Range(6, 14)); }, {"\"rho\"", "[6, 14)", "10"}));
  EXPECT_TRUE(fails_with([&] { subview(view, Range(-1, 4)); }, {"\"rho\"", "[-1, 4)", "10"}));
  EXPECT_TRUE(fails_with([&] { subview(view, Range(5, 4)); }, {"\"rho\"", "[5, 4)", "inverted"}));
  EXPECT_TRUE(fails_with([&] { subview(view, 10); }, {"\"rho\"", "index 10"}));
  EXPECT_TRUE(fails_with([&] { subview(view, -1); }, {"\"rho\"", "index -1"}));
  EXPECT_EQ(subview(view, Range(10, 10)).size(), 0U);
}

HEDDLE_SPACE_SUITE(KernelAccess);

template <class Space>
void write_through_rows(const View<int**, Space>& view) {
  parallel_for(
      RangePolicy<Space>(0, view.extent(0)), HEDDLE_LAMBDA(int i) {
        const auto row = subview(view, i, ALL);
        const View<int[2], LayoutStride, Space, MemoryTraits<Unmanaged | Restrict>> tail = subview(row, Range(1, 3));
        tail[0] = i;
        tail(1) = 10 * i;
      });
}

TYPED_TEST(KernelAccess, GoesThroughSlicesAndConversions) {
  const View<int**, TypeParam> view("v", 3, 3);
  write_through_rows(view);
  EXPECT_EQ(elements_of(view), (Ints{0, 0, 0, 0, 1, 10, 0, 2, 20}));
}

template <class Space>
void update_together(const View<int**, Space, MemoryTraits<Atomic>>& view, int count) {
  parallel_for(
      RangePolicy<Space>(0, count), HEDDLE_LAMBDA(int i) {
        view(0, 0) += 2;
        view.access(0, 1)++;
        subview(view, 1, ALL)[0] -= 1;
        view(1, 1) |= 1 << i % 8;
      });
}

TYPED_TEST(KernelAccess, IsAtomicWithThatTrait) {
  const View<int**, TypeParam> view("v", 2, 2);
  update_together<TypeParam>(view, 50'000);
  EXPECT_EQ(elements_of(view), (Ints{100'000, 50'000, -50'000, 255}));
}

}  // namespace
