// Seeded copies and fills against plain loops. Whole buffers are compared, so that a stray write shows too.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace random_copy_test {
namespace {

using namespace heddle;
using namespace heddle::test;
using Bytes = std::vector<unsigned char>;

/// An array of rank 8 somewhere in a buffer.
struct Placement {
  Sizes extents, strides;
  std::size_t start_byte = 0;

  Sizes offsets() const { return offsets_of(extents, strides); }

  [[gnu::noinline]] LayoutStride layout() const {
    LayoutStride padded(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    std::ranges::copy(extents, padded.dimension);
    std::ranges::copy(strides, padded.stride);
    return padded;
  }

  template <class T, class Space>
  auto in(unsigned char* buffer) const {
    return View<T********, LayoutStride, Space>(static_cast<T*>(static_cast<void*>(buffer + start_byte)), layout());
  }
};

enum class Order { left, right, shuffled };

[[gnu::noinline]] Placement place(const Sizes& extents, Order order, bool gaps, SeededRandom& draw) {
  Sizes fastest_first(extents.size());
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  if (order == Order::right) std::ranges::reverse(fastest_first);
  for (std::size_t k = 1; order == Order::shuffled && k < extents.size(); ++k)
    std::swap(fastest_first[k], fastest_first[draw(0, k)]);

  Placement placement{extents, extents};
  std::size_t step = 1;
  for (const std::size_t r : fastest_first) {
    if (gaps && draw(0, 2) == 0) step += draw(1, 2);
    placement.strides[r] = step;
    step *= extents[r];
  }
  return placement;
}

template <std::size_t N>
struct Blob {
  unsigned char bytes[N];
};

/// One pair of element types, with the types erased so that the checks are compiled once.
struct Elements {
  std::size_t to_bytes, from_bytes, alignment;
  void (*assign)(unsigned char* to, const unsigned char* from);
  /// Fills with the first element of the source if `fill`.
  void (*deep_copy)(const Placement& to, Bytes& out, const Placement& from, Bytes& in, bool fill);
};

template <class Space, class To, class From = To>
constexpr Elements elements = {
    sizeof(To), sizeof(From), std::max(alignof(To), alignof(From)),
    [](unsigned char* to, const unsigned char* from) {
      From source;
      std::memcpy(&source, from, sizeof source);
      const To converted = static_cast<To>(source);
      std::memcpy(to, &converted, sizeof converted);
    },
    [](const Placement& to, Bytes& out, const Placement& from, Bytes& in, bool fill) {
      using Buffer = View<unsigned char*, HostSpace>;
      const Buffer host_out(out.data(), out.size());
      const auto there_out = create_mirror_view_and_copy(Space(), host_out);
      const auto there_in = create_mirror_view_and_copy(Space(), Buffer(in.data(), in.size()));
      if (fill) {
        deep_copy(to.in<To, Space>(there_out.data()), static_cast<To>(*from.in<From, HostSpace>(in.data()).data()));
      } else {
        deep_copy(to.in<To, Space>(there_out.data()), from.in<const From, Space>(there_in.data()));
      }
      deep_copy(host_out, there_out);
    }};

[[gnu::noinline]] Bytes noise(std::size_t size, SeededRandom& draw) {
  Bytes bytes(size);
  const std::size_t seed = draw(0, 1 << 20);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = ((i + seed) * 0x9E3779B97F4A7C15U) >> 43;
  return bytes;
}

testing::AssertionResult copies_right(const Elements& type, Placement to, Placement from, bool fill,
                                      SeededRandom& draw) {
  to.start_byte = type.alignment * draw(0, 70);
  from.start_byte = type.alignment * draw(0, 70);
  const Sizes to_offsets = to.offsets(), from_offsets = from.offsets();
  Bytes out = noise(to.start_byte + (to_offsets.back() + 1) * type.to_bytes + 256, draw);
  Bytes in = noise(from.start_byte + (from_offsets.back() + 1) * type.from_bytes, draw);
  if (fill && draw(0, 3) == 0) std::ranges::fill(in, draw(0, 1));

  Bytes expected = out;
  for (std::size_t k = 0; k < to_offsets.size(); ++k) {
    type.assign(&expected[to.start_byte + to_offsets[k] * type.to_bytes],
                &in[from.start_byte + (fill ? 0 : from_offsets[k]) * type.from_bytes]);
  }
  type.deep_copy(to, out, from, in, fill);
  if (out == expected) return testing::AssertionSuccess();
  using testing::PrintToString;
  return testing::AssertionFailure() << (fill ? "fill" : "copy") << " of " << PrintToString(to.extents) << " x "
                                     << type.to_bytes << " bytes, from strides " << PrintToString(from.strides)
                                     << " to " << PrintToString(to.strides) << " at byte " << to.start_byte
                                     << ", is wrong at byte " << std::ranges::mismatch(out, expected).in1 - out.begin();
}

template <class Space>
constexpr Elements element_types[] = {
    elements<Space, Blob<1>>,  elements<Space, Blob<2>>,  elements<Space, Blob<3>>,
    elements<Space, Blob<4>>,  elements<Space, Blob<8>>,  elements<Space, Blob<12>>,
    elements<Space, Blob<16>>, elements<Space, Blob<24>>, elements<Space, double, short>};

HEDDLE_SPACE_SUITE(RandomCopy);

HEDDLE_TEST(RandomCopy, MatchesPlainLoopsAtAnyRankAndStride) {
  constexpr std::size_t longest[] = {0, 5000, 120, 24, 10, 6, 4, 3, 3};
  SeededRandom draw(5);
  for (const Elements& type : element_types<TypeParam>) {
    for (int round = 0; round < 90; ++round) {
      Sizes extents(round % 9);
      for (std::size_t& extent : extents) extent = draw(1, draw(0, 3) == 0 ? 3 : longest[extents.size()]);
      const Placement to = place(extents, static_cast<Order>(draw(0, 2)), draw(0, 1) == 0, draw);
      Placement from = place(extents, static_cast<Order>(draw(0, 2)), draw(0, 1) == 0, draw);
      if (!extents.empty() && draw(0, 7) == 0) from.strides[draw(0, extents.size() - 1)] = 0;
      ASSERT_TRUE(copies_right(type, to, from, round % 4 == 3, draw));
    }
  }
}

HEDDLE_TEST(RandomCopy, TransposesAwkwardAndPowerOfTwoExtents) {
  const Sizes shapes[] = {{128, 256}, {257, 127}, {3, 9001}, {9001, 2}, {63, 65}, {32, 16, 32}, {37, 5, 67}};
  SeededRandom draw(6);
  for (const Elements& type : element_types<TypeParam>) {
    for (const Sizes& extents : shapes) {
      const Placement to = place(extents, Order::left, false, draw), from = place(extents, Order::right, false, draw);
      ASSERT_TRUE(copies_right(type, to, from, false, draw));
    }
  }
}

HEDDLE_TEST(RandomCopy, MatchesPlainLoopsOnMegabytes) {
  SeededRandom draw(7);
  for (const Elements& type : {element_types<TypeParam>[4], element_types<TypeParam>[7]}) {
    for (const Sizes& extents : {Sizes{512, 4096 / type.to_bytes * 2}, Sizes{521, 8000 / type.to_bytes + 1}}) {
      const Placement left = place(extents, Order::left, false, draw),
                      right = place(extents, Order::right, false, draw);
      ASSERT_TRUE(copies_right(type, left, right, false, draw));
      ASSERT_TRUE(copies_right(type, right, right, extents[0] == 512, draw));
    }
  }
}

/// Arbitrary strides, not only those of slices. The destination's own elements are distinct.
template <class To, class From>
void check_overlap_against_brute_force() {
  SeededRandom draw(8);
  int overlapping = 0, interleaved = 0;
  for (int round = 0; round < 2000; ++round) {
    const Sizes extents{draw(1, 4), draw(1, 3), draw(1, 3)};
    Placement to = place(extents, Order::shuffled, true, draw), from{extents, {draw(0, 30), draw(0, 30), draw(0, 30)}};
    const std::size_t spread = draw(1, 5);
    for (std::size_t& stride : to.strides) stride *= spread;
    if (draw(0, 1) == 0) from.strides = to.strides;
    to.start_byte = alignof(To) * draw(0, 40);
    from.start_byte = alignof(From) * draw(0, 40);
    if (to.start_byte == from.start_byte) continue;

    Bytes written(8192), buffer(8192);
    for (const std::size_t at : to.offsets()) std::memset(&written[to.start_byte + at * sizeof(To)], 1, sizeof(To));
    const bool shared = std::ranges::any_of(from.offsets(), [&](std::size_t at) {
      return std::memchr(&written[from.start_byte + at * sizeof(From)], 1, sizeof(From)) != nullptr;
    });
    const auto copy = [&] {
      deep_copy(to.in<To, HostSpace>(buffer.data()), from.in<const From, HostSpace>(buffer.data()));
    };
    ASSERT_EQ(static_cast<bool>(fails_with(copy, {"overlap"})), shared) << "round " << round;
    ++(shared ? overlapping : interleaved);
  }
  EXPECT_GT(std::min(overlapping, interleaved), 200);
}

TEST(Overlap, IsFoundExactlyWhenAByteIsShared) {
  check_overlap_against_brute_force<Blob<1>, Blob<1>>();
  check_overlap_against_brute_force<Blob<3>, Blob<3>>();
  check_overlap_against_brute_force<double, short>();
}

}  // namespace
}  // namespace random_copy_test
