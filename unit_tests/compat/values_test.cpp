// The values and reducers that only Kokkos programs use.
#include <Kokkos_Core.hpp>

#include <gmock/gmock.h>

#include "support/spaces.hpp"
#include "support/views.hpp"

namespace values_test {

using Kokkos::Impl::TypeInfo;
using testing::ElementsAre;

struct Named {};
static_assert(TypeInfo<int>::name() == "int" && TypeInfo<double>::name() == "double");
namespace both {
using namespace Kokkos::numbers;
using namespace std::numbers;
static_assert(pi_v<float> == 3.14159274F && sqrt2 > 1.4);
}  // namespace both
static_assert(Kokkos::denorm_min_v<float> == 0x1p-149F);

HEDDLE_SPACE_SUITE(KokkosValues);

HEDDLE_TEST(KokkosValues, AKernelKnowsTheNameOfAType) {
  const std::string expected = "values_test::Named";
  const Kokkos::View<char*, TypeParam> letters("letters", expected.size() + 1);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<TypeParam>(0, letters.size()), KOKKOS_LAMBDA(std::size_t i) {
        const std::string_view name = TypeInfo<Named>::name();
        if (i < name.size()) letters(i) = name.data()[i];
      });
  EXPECT_EQ(std::string(heddle::test::on_host(letters).data(), letters.size()), expected + '\0');
}

/// An order in which the identities of Min and Max are not the extremes.
struct Nearer {
  double centre;
  KOKKOS_FUNCTION bool operator()(double a, double b) const {
    return Kokkos::abs(a - centre) < Kokkos::abs(b - centre);
  }
};

HEDDLE_TEST(KokkosValues, ASearchByComparatorFindsElementZeroOfAnUnsignedIndex) {
  using Ends = Kokkos::MinMaxLocScalar<double, std::size_t>;
  Ends both{};
  const Kokkos::MinMaxFirstLastLocCustomComparator ends(both, Nearer{5000});
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<TypeParam>(0, 3000),
      KOKKOS_LAMBDA(std::size_t i, Ends & v) {
        ends.join(v, {i + 0.0, i + 0.0, i, i});
      },
      ends);
  EXPECT_THAT((std::vector{both.min_loc, both.max_loc}), ElementsAre(2999U, 0U));
}

HEDDLE_TEST(KokkosValues, SearchesFollowTheirComparator) {
  Kokkos::ValLocScalar<double, int> nearest{}, furthest{};
  Kokkos::MinMaxLocScalar<double, int> both{};
  const Kokkos::MinFirstLocCustomComparator least(nearest, Nearer{30});
  const Kokkos::MaxFirstLocCustomComparator most(furthest, Nearer{30});
  const Kokkos::MinMaxFirstLastLocCustomComparator ends(both, Nearer{70});
  const Kokkos::RangePolicy<TypeParam> range(50, 3000);
  Kokkos::parallel_reduce(
      range,
      KOKKOS_LAMBDA(int i, Kokkos::ValLocScalar<double, int>& v) {
        least.join(v, {i % 100 + 0.0, i});
      },
      least);
  Kokkos::parallel_reduce(
      range,
      KOKKOS_LAMBDA(int i, Kokkos::ValLocScalar<double, int>& v) {
        most.join(v, {i % 100 + 0.0, i});
      },
      most);
  Kokkos::parallel_reduce(
      range,
      KOKKOS_LAMBDA(int i, Kokkos::MinMaxLocScalar<double, int>& v) {
        ends.join(v, {i % 100 + 0.0, i % 100 + 0.0, i, i});
      },
      ends);
  EXPECT_THAT((std::vector{nearest.val, furthest.val, both.min_val, both.max_val}), ElementsAre(30, 99, 70, 0));
  EXPECT_THAT((std::vector{nearest.loc, furthest.loc, both.min_loc, both.max_loc}), ElementsAre(130, 99, 70, 2900));
}

HEDDLE_TEST(KokkosValues, ReducersFindTheEndsOfAPartition) {
  Kokkos::StdIsPartScalar<int> ends{};
  Kokkos::StdPartPointScalar<int> point{};
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<TypeParam>(0, 2000),
      KOKKOS_LAMBDA(int i, Kokkos::StdIsPartScalar<int>& e, Kokkos::StdPartPointScalar<int>& p) {
        if (i < 700 || i == 1500) e.max_loc_true = Kokkos::max(e.max_loc_true, i);
        if (i >= 700) e.min_loc_false = Kokkos::min(e.min_loc_false, i);
        if (i >= 900) p.min_loc_false = Kokkos::min(p.min_loc_false, i);
      },
      Kokkos::StdIsPartitioned<int>(ends), Kokkos::StdPartitionPoint<int>(point));
  EXPECT_THAT((std::vector{ends.max_loc_true, ends.min_loc_false, point.min_loc_false}), ElementsAre(1500, 700, 900));
}

HEDDLE_TEST(KokkosValues, AnArrayProxyAssignsTheElementsThatBothHave) {
  const Kokkos::View<int*, TypeParam> data("data", 8);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<TypeParam>(0, 1), KOKKOS_LAMBDA(int) {
        Kokkos::Array<int, KOKKOS_INVALID_INDEX, Kokkos::Array<>::strided> even(data.data(), 3, 2);
        Kokkos::Array<int, KOKKOS_INVALID_INDEX, Kokkos::Array<>::contiguous> last(data.data() + 6, 2);
        even = Kokkos::Array{1, 2, 3, 4};
        last = even;
        last[1] += 5;
      });
  EXPECT_THAT(heddle::test::elements_of(data), ElementsAre(1, 0, 2, 0, 3, 0, 1, 7));
}

}  // namespace values_test
