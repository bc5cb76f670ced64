// Indices and slices of random shapes, against plain index arithmetic.
#include <gtest/gtest.h>

#include <array>
#include <tuple>

#include <heddle/core.hpp>

#include "support/views.hpp"

namespace host_indexing_test {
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
  static Model of(SeededRandom& draw) {
    using Layout = typename V::array_layout;
    Sizes fixed(V::rank());
    for (std::size_t r = 0; r < fixed.size(); ++r) fixed[r] = V::static_extent(r);
    return {draw, fixed, std::is_same_v<Layout, LayoutLeft>, std::is_same_v<Layout, LayoutStride>};
  }

  [[gnu::noinline]] Model(SeededRandom& draw, const Sizes& fixed, bool left, bool loose)
      : extents(fixed), strides(fixed) {
    const std::size_t rank = fixed.size();
    for (std::size_t& extent : extents) extent = extent != 0 ? extent : draw(1, rank > 4 ? 3 : 6);
    std::size_t step = 1;
    for (std::size_t k = 0, turn = loose ? draw(0, 7) : 0; k < rank; ++k) {
      const std::size_t r = left ? k : (rank - 1 - k + turn) % rank;
      if (loose || (k == 1 && (rank == 2 || fixed[left ? 0 : rank - 1] == 0))) step += draw(0, 2);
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
      if (extents.size() > 1) dense.stride = strides[std::is_same_v<Layout, LayoutLeft> ? 1 : extents.size() - 2];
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
  ALL_t take(ALL_t all, SeededRandom& /*draw*/) {
    ++next;
    return all;
  }
  [[gnu::noinline]] int take(int /*kind*/, SeededRandom& draw) {
    const std::size_t index = draw(0, extents[next] - 1);
    start += index * strides[next];
    extents.erase(extents.begin() + next);
    strides.erase(strides.begin() + next);
    return index;
  }
  [[gnu::noinline]] pair<int, int> take(pair<int, int> /*kind*/, SeededRandom& draw) {
    const std::size_t begin = draw(0, extents[next] - 1), end = draw(begin + (draw(0, 9) != 0), extents[next]);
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
  SeededRandom draw(1);
  for (int round = 0; round < 30; ++round) {
    Model model = Model::of<V>(draw);
    const V whole("whole", model.layout<Layout>());
    const auto view = [&] {
      if constexpr (sizeof...(Slices) == 0) {
        return V(whole);
      } else {
        return std::apply([&](auto... slices) { return subview(whole, slices...); },
                          std::tuple<Slices...>{model.take(Slices(), draw)...});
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

}  // namespace
}  // namespace host_indexing_test
