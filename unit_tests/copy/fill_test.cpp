// Fills with elements whose size does not divide a cache line.
#include <cstddef>
#include <vector>

#include "support/views.hpp"

namespace heddle::test::fill_test {
namespace {

template <std::size_t Bytes>
struct Blob {
  bool operator==(const Blob&) const = default;
  unsigned char at[Bytes];
};

template <class Space, std::size_t Bytes>
void expect_only_the_block_filled(SeededRandom& draw, std::size_t longest) {
  for (int round = 0; round < 8; ++round) {
    Blob<Bytes> value{};
    for (unsigned char& byte : value.at) byte = static_cast<unsigned char>(draw(1, 255));
    const std::size_t rows = draw(1, 3), columns = draw(1, round % 2 == 0 ? longest : longest / 50 + 1);
    const std::size_t first = draw(0, columns / 4), last = columns - draw(0, columns / 4);
    const View<Blob<Bytes>**, LayoutRight, Space> all("all", rows, columns);
    deep_copy(subview(all, ALL, make_pair(first, last)), value);
    std::vector<Blob<Bytes>> expected(rows * columns);
    for (std::size_t e = 0; e < expected.size(); ++e) {
      if (e % columns >= first && e % columns < last) expected[e] = value;
    }
    ASSERT_TRUE(elements_of(all) == expected) << Bytes << " bytes, " << rows << " x " << columns;
  }
}

HEDDLE_SPACE_SUITE(Fill);

HEDDLE_TEST(Fill, RepeatsAnElementOfAnySize) {
  SeededRandom draw(3);
  expect_only_the_block_filled<TypeParam, 12>(draw, is_gpu<TypeParam> ? 100 : 9000);
  expect_only_the_block_filled<TypeParam, 200>(draw, is_gpu<TypeParam> ? 20 : 400);
}

}  // namespace
}  // namespace heddle::test::fill_test
