#include <iterator>
#include <memory>

#include "algorithms/standard_cases.hpp"
#include "support/death.hpp"
#include "support/errors.hpp"

namespace heddle::test::standard_test {
namespace {

struct Increment {
  HEDDLE_FUNCTION void operator()(int& x) const { ++x; }
};
struct Seven {
  HEDDLE_FUNCTION int operator()() const { return 7; }
};
/// Associative, but not commutative.
struct LastOdd {
  HEDDLE_FUNCTION int operator()(int x, int y) const { return y % 2 != 0 ? y : x; }
};

// clang-format off
#define READS(CASE) \
  CASE(find(on, a, 5) - a0, std::find(a0, a1, 5) - a0) \
  CASE(find_if(on, a0 + k, a1, IsOdd()) - a0, std::find_if(a0 + k, a1, IsOdd()) - a0) \
  CASE(find_if_not(on, a, IsOdd()) - a0, std::find_if_not(a0, a1, IsOdd()) - a0) \
  CASE(any_of(on, a0, a0 + k, IsOdd()), std::any_of(a0, a0 + k, IsOdd())) \
  CASE(all_of(on, a0, a0 + k / 2, IsOdd()), std::all_of(a0, a0 + k / 2, IsOdd())) \
  CASE(none_of(on, a, IsOdd()), std::none_of(a0, a1, IsOdd())) \
  CASE(count(on, a, 2), std::count(a0, a1, 2)) \
  CASE(count_if(on, a, IsOdd()), std::count_if(a0, a1, IsOdd())) \
  CASE(is_partitioned(on, a, IsOdd()), std::is_partitioned(a0, a1, IsOdd())) \
  CASE(partition_point(on, a, IsOdd()) - a0, std::find_if_not(a0, a1, IsOdd()) - a0) \
  CASE(adjacent_find(on, a, SameHalf()) - a0, std::adjacent_find(a0, a1, SameHalf()) - a0) \
  CASE(is_sorted(on, a), std::is_sorted(a0, a1)) \
  CASE(is_sorted_until(on, a, Greater()) - a0, std::is_sorted_until(a0, a1, Greater()) - a0) \
  CASE(mismatch(on, a0, a1, b0, b0 + k).second - b0, std::mismatch(a0, a1, b0, b0 + k).second - b0) \
  CASE(equal(on, a, b), a == b) \
  CASE(equal(on, a0, a0 + k, b0), std::equal(a0, a0 + k, b0)) \
  CASE(equal(on, a0, a1, b0, b0 + k, SameHalf()), std::equal(a0, a1, b0, b0 + k, SameHalf())) \
  CASE(lexicographical_compare(on, a, b), a < b) \
  CASE(lexicographical_compare(on, b0, b0 + k, a0, a1), std::lexicographical_compare(b0, b0 + k, a0, a1)) \
  CASE(search(on, a, p) - a0, std::search(a0, a1, p0, p1) - a0) \
  CASE(find_end(on, a0, a1, p0, p1, SameHalf()) - a0, std::find_end(a0, a1, p0, p1, SameHalf()) - a0) \
  CASE(search_n(on, a, k % 4, 5) - a0, std::search_n(a0, a1, k % 4, 5) - a0) \
  CASE(find_first_of(on, a, p) - a0, std::find_first_of(a0, a1, p0, p1) - a0) \
  CASE(min_element(on, a) - a0, std::min_element(a0, a1) - a0) \
  CASE(max_element(on, a, Greater()) - a0, std::max_element(a0, a1, Greater()) - a0) \
  CASE(minmax_element(on, a).first - a0, std::minmax_element(a0, a1).first - a0) \
  CASE(minmax_element(on, a).second - a0, std::minmax_element(a0, a1).second - a0) \
  CASE(reduce(on, a), std::reduce(a0, a1)) \
  CASE(reduce(on, a0, a1, 77, Xor()), std::reduce(a0, a1, 77, Xor())) \
  CASE(transform_reduce(on, a0, a1, b0, 5), std::transform_reduce(a0, a1, b0, 5)) \
  CASE(transform_reduce(on, a, 9, Xor(), Triple()), std::transform_reduce(a0, a1, 9, Xor(), Triple()))

#define WRITES(CASE) \
  CASE((for_each(on, a, Increment()), 0), (std::for_each(a0, a1, Increment()), 0)) \
  CASE(for_each_n(on, a0, k, Increment()) - a0, std::for_each_n(a0, k, Increment()) - a0) \
  CASE((fill(on, a0 + k, a1, 7), 0), (std::fill(a0 + k, a1, 7), 0)) \
  CASE(fill_n(on, a, k - 1, 7) - a0, std::fill_n(a0, k - 1, 7) - a0) \
  CASE((generate(on, c, Seven()), 0), (std::generate(c0, c1, Seven()), 0)) \
  CASE(generate_n(on, c0, k, Seven()) - c0, std::generate_n(c0, k, Seven()) - c0) \
  CASE(transform(on, a, a, Triple()) - a0, std::transform(a0, a1, a0, Triple()) - a0) \
  CASE(transform(on, a0, a1, b0, c0, Xor()) - c0, std::transform(a0, a1, b0, c0, Xor()) - c0) \
  CASE((replace(on, a, 2, 9), 0), (std::replace(a0, a1, 2, 9), 0)) \
  CASE(replace_copy(on, a, c, 2, 9) - c0, std::replace_copy(a0, a1, c0, 2, 9) - c0) \
  CASE(copy(on, a, c) - c0, std::copy(a0, a1, c0) - c0) \
  CASE(copy_n(on, a0, k, c0) - c0, std::copy_n(a0, k, c0) - c0) \
  CASE(copy_backward(on, a0, a0 + k, a1) - a0, std::copy_backward(a0, a0 + k, a1) - a0) \
  CASE(copy_backward(on, subview(a, make_pair(0, k)), c) - c0, std::copy_backward(a0, a0 + k, c1) - c0) \
  CASE(move(on, a0 + k / 3, a1, a0) - a0, std::move(a0 + k / 3, a1, a0) - a0) \
  CASE(move_backward(on, a, c) - c0, std::move_backward(a0, a1, c1) - c0) \
  CASE(shift_left(on, a, k) - a0, std::shift_left(a0, a1, k) - a0) \
  CASE(shift_right(on, a0, a1, k / 2) - a0, std::shift_right(a0, a1, k / 2) - a0) \
  CASE(shift_right(on, a, n + 1) - a0, std::shift_right(a0, a1, n + 1) - a0) \
  CASE(swap_ranges(on, a, c) - c0, std::swap_ranges(a0, a1, c0) - c0) \
  CASE((reverse(on, a), 0), (std::reverse(a0, a1), 0)) \
  CASE(reverse_copy(on, a, c) - c0, std::reverse_copy(a0, a1, c0) - c0) \
  CASE(rotate(on, a0, a0 + k, a1) - a0, std::rotate(a0, a0 + k, a1) - a0) \
  CASE(rotate_copy(on, a0, a0 + k, a1, c0) - c0, std::rotate_copy(a0, a0 + k, a1, c0) - c0) \
  CASE(copy_if(on, a, c, IsOdd()) - c0, std::copy_if(a0, a1, c0, IsOdd()) - c0) \
  CASE(remove_copy(on, a, c, 2) - c0, std::remove_copy(a0, a1, c0, 2) - c0) \
  CASE(partition_copy(on, a0, a1, b0, c0, IsOdd()).second - c0, \
       std::partition_copy(a0, a1, b0, c0, IsOdd()).second - c0) \
  CASE(remove(on, a, 2) - a0, std::remove(a0, a1, 2) - a0) \
  CASE(unique(on, a, SameHalf()) - a0, std::unique(a0, a1, SameHalf()) - a0) \
  CASE(unique_copy(on, a, c) - c0, std::unique_copy(a0, a1, c0) - c0) \
  CASE(exclusive_scan(on, a, a, 4) - a0, (std::exclusive_scan(a0, a1, c0, 4), a = c, c.assign(n, -1), n)) \
  CASE(inclusive_scan(on, a, c) - c0, std::inclusive_scan(a0, a1, c0) - c0) \
  CASE(inclusive_scan(on, a0, a1, c0, LastOdd(), 8) - c0, std::inclusive_scan(a0, a1, c0, LastOdd(), 8) - c0) \
  CASE(transform_exclusive_scan(on, a, c, 8, LastOdd(), Triple()) - c0, \
       std::transform_exclusive_scan(a0, a1, c0, 8, LastOdd(), Triple()) - c0) \
  CASE(transform_inclusive_scan(on, a, c, Xor(), Triple()) - c0, \
       std::transform_inclusive_scan(a0, a1, c0, Xor(), Triple()) - c0) \
  CASE(adjacent_difference(on, a, c) - c0, std::adjacent_difference(a0, a1, c0) - c0)
// clang-format on

HEDDLE_TEST_CASES(Reads, READS);
HEDDLE_TEST_CASES(Writes, WRITES);

namespace ex = Experimental;

HEDDLE_SPACE_SUITE(Standard);

HEDDLE_TEST(Standard, ThoseThatReadAgreeWithStd) { expect_as_in_std<Reads, TypeParam>(); }
HEDDLE_TEST(Standard, ThoseThatWriteAgreeWithStd) { expect_as_in_std<Writes, TypeParam>(); }

HEDDLE_TEST(Standard, TakeLabelsAndStridedOrConstViews) {
  const TypeParam space;
  const auto column = strided_view_of<TypeParam>(Ints{4, 1, 3, 1});
  const View<const int*, TypeParam> source = view_of<TypeParam>(Ints{8, 9});
  EXPECT_EQ(ex::reduce("sum", space, column, 0.5), 9.5);
  EXPECT_EQ(ex::copy(std::string("copy"), space, source, column), ex::cbegin(column) + 2);
  ex::iter_swap(ex::begin(column), ex::end(column) - 1);
  EXPECT_EQ(vector_of(column), (Ints{1, 9, 3, 8}));
}

HEDDLE_TEST(Standard, RefuseAShortDestinationBeforeTheyWrite) {
  const TypeParam space;
  const auto five = view_of<TypeParam>(Ints{1, 2, 3, 4, 5}, "five"), two = view_of<TypeParam>(Ints{0, 0}, "two");
  const auto both = {"\"five\"", "\"two\" has 2 elements, but needs 5"};
  EXPECT_TRUE(fails_with([&] { ex::copy(space, five, two); }, both));
  EXPECT_TRUE(fails_with([&] { ex::move_backward(space, five, two); }, both));
  EXPECT_TRUE(fails_with([&] { ex::swap_ranges(space, five, two); }, both));
  EXPECT_TRUE(fails_with([&] { ex::transform(space, five, two, five, Xor()); }, both));
  EXPECT_TRUE(fails_with([&] { ex::inclusive_scan(space, five, two); }, both));
  EXPECT_TRUE(fails_with([&] { ex::copy_if(space, five, two, IsOdd()); }, {"copy_if", "has 2 elements, but needs 3"}));
  EXPECT_TRUE(fails_with([&] { ex::partition_copy(space, five, two, five, IsOdd()); }, {"needs 3"}));
  EXPECT_TRUE(fails_with([&] { ex::fill_n(space, two, 3, 1); }, {"fill_n: 3", "\"two\", which has 2"}));
  EXPECT_TRUE(fails_with([&] { ex::rotate(space, five, -1); }, {"rotate: -1", "has 5"}));
  EXPECT_TRUE(fails_with([&] { ex::shift_left(space, five, -2); }, {"by -2"}));
  EXPECT_TRUE(fails_with([&] { ex::reverse(space, ex::end(five), ex::begin(five)); }, {"5 before the first"}));
  EXPECT_TRUE(fails_with([&] { ex::adjacent_difference(space, five, five); }, {"overlaps"}));
  EXPECT_EQ(vector_of(five), (Ints{1, 2, 3, 4, 5}));
  EXPECT_EQ(vector_of(two), (Ints{0, 0}));

  ex::partition_copy(space, five, view_of<TypeParam>(Ints(3)), two, IsOdd());
  EXPECT_EQ(vector_of(two), (Ints{2, 4}));
}

HEDDLE_TEST(Standard, IteratorsAreEqualOnlyAtTheSameElement) {
  const View<int**, LayoutRight, TypeParam> table("table", 4, 3);
  const auto first = ex::begin(subview(table, ALL, 0)), second = ex::begin(subview(table, ALL, 1));
  EXPECT_TRUE(first != second && first < second && second < first + 1 && second + 1 >= first + 1);
  EXPECT_TRUE(first + 2 == ex::cbegin(subview(table, make_pair(2, 4), 0)));
  const decltype(first) row = ex::begin(subview(table, 0, ALL));
  EXPECT_TRUE(row == first && row + 1 != first + 1 && row + 1 == second);
}

HEDDLE_TEST(Standard, OnlyAnIteratorOfStrideOneBecomesContiguous) {
  const auto plain = view_of<TypeParam>(Ints{1, 2, 3});
  const auto column = strided_view_of<TypeParam>(Ints{1, 2, 3});
  using Contiguous = decltype(ex::begin(plain));
  using Strided = decltype(ex::begin(column));
  static_assert(!std::is_convertible_v<Strided, Contiguous>);
  static_assert(!std::is_constructible_v<Contiguous, decltype(ex::cbegin(plain))>);
  const Strided second = ex::begin(plain) + 1;
  EXPECT_EQ(ex::reduce(TypeParam(), Contiguous(second), ex::end(plain)), 5);
  EXPECT_TRUE(fails_with([&] { return Contiguous(ex::begin(column)); }, {"stride", "contiguous"}));
}

HEDDLE_TEST(Standard, ATeamTakesAPlainArray) {
  using Policy = TeamPolicy<TypeParam>;
  int total = 0;
  parallel_reduce(
      Policy(1, 1),
      HEDDLE_LAMBDA(const typename Policy::member_type& team, int& sum) {
        const int terms[] = {1, 2, 3};
        sum += ex::reduce(team, terms, terms + 3);
      },
      total);
  EXPECT_EQ(total, 6);
}

#if !defined(__clang__) || !defined(__CUDA__)  // clang refuses to compile it.
HEDDLE_SPACE_SUITE(StandardDeathTest);

HEDDLE_TEST(StandardDeathTest, ADevicesKernelCannotGiveOneASpace) {
  if (!is_gpu<TypeParam>) GTEST_SKIP() << "a host kernel may launch another";
  const TypeParam space;
  const View<int*, TypeParam> values("values", 2);
  const auto kernel = HEDDLE_LAMBDA(int) { ex::fill(space, values, 1); };
  EXPECT_DEATH(run_to_the_end(RangePolicy<TypeParam>(0, 1), kernel), "fill: .* takes a team");
}
#endif

TEST(Iterators, ServeTheStandardLibrary) {
  const auto column = strided_view_of<DefaultHostExecutionSpace>(Ints{5, 2, 9, 1});
  static_assert(std::random_access_iterator<decltype(ex::begin(column))>);
  static_assert(std::is_same_v<decltype(*ex::cbegin(column)), const int&>);
  std::sort(ex::begin(column), ex::end(column));
  EXPECT_EQ(Ints(ex::cbegin(column), ex::cend(column)), (Ints{1, 2, 5, 9}));
  EXPECT_EQ(ex::distance(ex::end(column), ex::begin(column)), -4);
  EXPECT_EQ(ex::begin(subview(column, make_pair(3, 4))) - ex::cbegin(column), 3);
}

TEST(HostStandard, TakePointersAtomicViewsAndElementsThatOnlyMove) {
  const DefaultHostExecutionSpace space;
  Ints numbers{1, 2, 3};
  const View<int*, HostSpace, MemoryTraits<Atomic>> atomic(numbers.data(), 3);
  ex::reverse(space, atomic);
  EXPECT_EQ(ex::find(space, numbers.data(), numbers.data() + 3, 1), &numbers[2]);
  int raw[] = {4, 5, 6};
  EXPECT_EQ(ex::count(space, raw, raw + 3, 5) + ex::count("labelled", space, raw, raw + 3, 6), 2);
  std::vector<std::unique_ptr<int>> owners(3);
  owners[1] = std::make_unique<int>(7);
  ex::shift_left(space, owners.begin(), owners.end(), 1);
  EXPECT_TRUE(owners[0] != nullptr && *owners[0] == 7 && owners[1] == nullptr);
}

}  // namespace
}  // namespace heddle::test::standard_test
