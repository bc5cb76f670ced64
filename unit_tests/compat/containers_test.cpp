// The containers that exist only for Kokkos programs.
#include <gmock/gmock.h>

#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_ErrorReporter.hpp>
#include <Kokkos_Functional.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_SIMD.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_StaticCrsGraph.hpp>
#include <Kokkos_Vector.hpp>
#include <random>
#include <vector>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace {

using heddle::test::elements_of;
using heddle::test::fails_with;
using testing::ElementsAre;

static_assert(
    std::is_same_v<Kokkos::Impl::Experimental::DefaultContribution<
                       Kokkos::DefaultExecutionSpace,
                       Kokkos::Impl::Experimental::DefaultDuplication<Kokkos::DefaultExecutionSpace>::type>::type,
                   std::conditional_t<heddle::test::is_gpu<Kokkos::DefaultExecutionSpace>,
                                      Kokkos::Experimental::ScatterAtomic, Kokkos::Experimental::ScatterNonAtomic>>);

HEDDLE_SPACE_SUITE(OldVector);

HEDDLE_TEST(OldVector, RandomEditsMatchAStandardVector) {
  std::mt19937 random(5);
  Kokkos::vector<int, TypeParam> vector;
  std::vector<int> model;
  for (int step = 0; step < 200; ++step) {
    const std::size_t at = random() % (model.size() + 1), count = random() % 4;
    switch (random() % 5) {
      case 0:
        vector.push_back(step), model.push_back(step);
        break;
      case 1:
        vector.insert(vector.begin() + at, count, step), model.insert(model.begin() + at, count, step);
        break;
      case 2: {
        const std::vector<int> front(model.begin(), model.begin() + std::min(count, model.size()));
        vector.insert(vector.begin() + at, vector.begin(), vector.begin() + front.size());
        model.insert(model.begin() + at, front.begin(), front.end());
        break;
      }
      case 3:
        if (!model.empty()) vector.pop_back(), model.pop_back();
        break;
      default: {
        vector.on_device();
        const auto device = vector.d_view;
        Kokkos::parallel_for(
            Kokkos::RangePolicy<TypeParam>(0, vector.size()), KOKKOS_LAMBDA(int i) { device(i) += 1; });
        for (int& element : model) element += 1;
      }
    }
  }
  vector.on_host();
  EXPECT_EQ(std::vector<int>(vector.begin(), vector.end()), model);
}

HEDDLE_TEST(OldVector, AssignFillsBothSidesAndCopiesGoEitherWay) {
  Kokkos::vector<int, TypeParam> vector(10, 1);
  EXPECT_EQ(vector.span(), 11U);
  vector.resize(3, 7);
  vector[1] = 8;
  vector.reserve(100);
  vector.host_to_device();
  EXPECT_THAT(elements_of(Kokkos::subview(vector.d_view, std::pair(0, 3))), ElementsAre(7, 8, 7));
  Kokkos::deep_copy(vector.d_view, 2);
  vector.device_to_host();
  EXPECT_THAT(std::vector<int>(vector.begin(), vector.end()), ElementsAre(2, 2, 2));
  vector.clear();
  EXPECT_TRUE(fails_with([&] { vector.pop_back(); }, {"empty"}));
  EXPECT_TRUE(fails_with([&] { vector.resize(3'000'000'000); }, {"3000000000"}));
}

using OldVectorOnHost = heddle::test::OnDefaultSpace;

TEST_F(OldVectorOnHost, SortedElementsCanBeSearched) {
  const Kokkos::vector<int> even(5);
  for (int i = 0; i < 5; ++i) even[i] = 2 * i + 2;
  EXPECT_TRUE(even.is_sorted());
  EXPECT_EQ(even.find(10), even.begin() + 4);
  EXPECT_EQ(even.find(5), even.end());
  EXPECT_EQ(even.lower_bound(0, 5, 5), 2U);
  EXPECT_EQ(even.lower_bound(0, 5, 11), 4U);
  EXPECT_EQ(even.lower_bound(1, 3, 0), 1U);
  EXPECT_EQ(even.lower_bound(1, 3, 10), 3U);
  EXPECT_TRUE(Kokkos::less<int>()(even.front(), even.back()));
}

HEDDLE_SPACE_SUITE(OldGraph);

HEDDLE_TEST(OldGraph, RowsKeepTheirEntries) {
  using Graph = Kokkos::StaticCrsGraph<int, TypeParam>;
  auto graph = Kokkos::create_staticcrsgraph<Graph>(
      "graph", std::vector<std::vector<int>>{{1, 2}, {}, {7, 0, 3}, {1}, {1}, {2, 2, 2, 2}});
  EXPECT_EQ(graph.numRows(), 6U);
  EXPECT_EQ(Kokkos::maximum_entry(graph), 7);
  graph.create_block_partitioning(2);
  const typename Graph::HostMirror host = Kokkos::create_mirror(graph);
  EXPECT_THAT(elements_of(host.row_map), ElementsAre(0, 2, 2, 5, 6, 7, 11));
  EXPECT_THAT(elements_of(host.row_block_offsets), ElementsAre(0, 3, 6));
  EXPECT_EQ(host.rowConst(1).length, 0);
  EXPECT_EQ(Kokkos::create_mirror_view(graph).rowConst(2)(2), 3);
}

HEDDLE_TEST(OldGraph, AVeryLongRowHasABlockToItself) {
  using Graph = Kokkos::StaticCrsGraph<int, TypeParam>;
  auto graph = Kokkos::create_staticcrsgraph<Graph>("graph", std::vector<int>{1, 1, 96, 1, 1});
  graph.create_block_partitioning(5, 0);
  EXPECT_THAT(elements_of(graph.row_block_offsets), ElementsAre(0, 2, 2, 3, 3, 5));
}

HEDDLE_TEST(OldGraph, TheMirrorOfAnUnmanagedGraphOwnsItsCopy) {
  const auto owner = Kokkos::create_staticcrsgraph<Kokkos::StaticCrsGraph<int, TypeParam>>(
      "graph", std::vector<std::vector<int>>{{4, 5}});
  const Kokkos::StaticCrsGraph<int, TypeParam, Kokkos::MemoryUnmanaged> graph(owner.entries, owner.row_map);
  static_assert(decltype(graph)::host_mirror_type::memory_traits::is_unmanaged);
  const auto mirror = Kokkos::create_mirror(graph);
  ASSERT_EQ(mirror.entries.use_count(), 1);
  EXPECT_THAT(elements_of(mirror.entries), ElementsAre(4, 5));
  EXPECT_EQ(Kokkos::create_mirror_view(graph).rowConst(0)(1), 5);
}

HEDDLE_TEST(OldGraph, EmptyGraphsWorkAndBadLengthsAreRefused) {
  using Graph = Kokkos::StaticCrsGraph<int, TypeParam, void, void, unsigned>;
  Graph empty;
  empty.create_block_partitioning(2);
  EXPECT_THAT(elements_of(empty.row_block_offsets), ElementsAre(0, 0, 0));
  EXPECT_EQ(Kokkos::maximum_entry(empty), 0);
  const auto create = [](const std::vector<long>& lengths) {
    return Kokkos::create_staticcrsgraph<Graph>("g", lengths);
  };
  EXPECT_EQ(create({2, 3}).entries.extent(0), 5U);
  EXPECT_TRUE(fails_with([&] { create({2, -1}); }, {"\"g\"", "row 1", "-1"}));
  EXPECT_TRUE(fails_with([&] { create({3'000'000'000, 3'000'000'000}); }, {"\"g\"", "row 1"}));
  EXPECT_TRUE(fails_with([&] { empty.create_block_partitioning(0); }, {"0 blocks"}));
}

using Extras = heddle::test::OnDefaultSpace;
using Reporter = Kokkos::Experimental::ErrorReporter<double>;

/// Returns how many iterations saw their report dropped, and the reporter full.
int report_halves(const Reporter& errors, int count) {
  int dropped = 0;
  Kokkos::parallel_reduce(
      count, KOKKOS_LAMBDA(int i, int& sum) { sum += !errors.add_report(i, i / 2.0) && errors.full() ? 1 : 0; },
      dropped);
  return dropped;
}

TEST_F(Extras, AnErrorReporterKeepsReportsUpToItsCapacity) {
  Reporter errors("errors", 10);
  EXPECT_EQ(report_halves(errors, 500), 490);
  EXPECT_EQ(errors.num_report_attempts(), 500);
  EXPECT_TRUE(errors.full());

  Reporter smaller = errors;
  smaller.resize(4);
  EXPECT_EQ(smaller.num_reports(), 4);
  EXPECT_EQ(smaller.num_report_attempts(), 500);

  errors.resize(20);
  EXPECT_EQ(errors.num_report_attempts(), 10);
  EXPECT_FALSE(errors.full());
  const auto [reporters, reports] = errors.get_reports();
  ASSERT_EQ(reports.size(), 10U);
  for (std::size_t i = 0; i != 10; ++i) EXPECT_EQ(reports[i], reporters[i] / 2.0);

  Kokkos::View<int*>::HostMirror who;
  Kokkos::View<double*>::HostMirror what;
  errors.getReports(who, what);
  EXPECT_EQ(what(9), reports[9]);
  errors.clear();
  EXPECT_EQ(errors.getNumReports(), 0);
  EXPECT_TRUE(fails_with([] { Reporter("errors", -1); }, {"\"errors\"", "-1"}));
}

TEST_F(Extras, ADynamicViewSorts) {
  int keys[] = {4, 1, 5, 2, 3};
  const Kokkos::View<int*, Kokkos::HostSpace> host(keys, 5);
  Kokkos::Experimental::DynamicView<int*> view("keys", 2, 8);
  view.resize_serial(5);
  Kokkos::deep_copy(view, host);
  Kokkos::sort(view, 0, 4);
  Kokkos::deep_copy(host, view);
  EXPECT_THAT(keys, ElementsAre(1, 2, 4, 5, 3));
}

TEST(HostExtras, SimdKnowsTheIdentitiesOfTheStandardOperations) {
  namespace E = Kokkos::Experimental;
  const E::simd<int, 4> x([](std::size_t i) { return 4 + i; });
  EXPECT_EQ(E::reduce(x, x > 5, std::multiplies<>()), 42);
  EXPECT_EQ(E::reduce(x, x > 9, std::multiplies<>()), 1);
  EXPECT_EQ(E::reduce(x, x > 9, std::bit_and<>()), -1);
  EXPECT_EQ(E::reduce(x, x > 9, std::bit_xor<int>()), 0);
  EXPECT_EQ(E::hypot(x, 3)[0] + E::abs(-x)[1] + E::round_half_to_nearest_even(2.5), 12);
}

TEST(HostExtras, OnlyNativeSimdLendsItsLanes) {
  namespace E = Kokkos::Experimental;
  static_assert(E::max(1, 2) == 2, "the functions of simd leave the plain ones in sight");
  static_assert(E::native_simd<int>::size() == E::native_simd<double>::size());
  E::native_simd<double> old(1);
  old[0] = 5;
  E::simd<double> current = old;
  const auto twice = [](auto&& x) { return x *= 2; };
  EXPECT_EQ(twice(current[0]), 10);
  EXPECT_EQ(current[0], KOKKOS_VERSION < 50000 ? 10 : 5);
}

TEST(HostExtras, WhereChangesOnlyTheSelectedLanes) {
  namespace E = Kokkos::Experimental;
  using Ints = E::simd<int, 4>;
  const int table[] = {10, 20, 30, 40};
  Ints x([](std::size_t i) { return i; });
  const auto odd = (x & 1) == 1;
  where(odd, x).gather_from(table, 3 - x);
  where(x > 0, x) /= x / 2;
  where(odd, x) += 5;
  int stored[] = {-1, -1, -1, -1};
  where(x != 0, x).copy_to(stored, E::element_aligned_tag());
  EXPECT_THAT(stored, ElementsAre(-1, 7, 2, 7));
  EXPECT_EQ(E::hmin(where(odd, x)) + E::reduce(where(!odd, x), 0, std::plus<>()), 9);

  double plain = -1;
  E::where(plain < 0, plain) = 0;
  EXPECT_EQ(plain, 0);
}

TEST(HostExtras, AnIndexRangeShapesAnOffsetView) {
  const Kokkos::Experimental::IndexRange<int> rows = {-1, 3};
  const Kokkos::Experimental::OffsetView<int*, Kokkos::HostSpace> view("view", rows);
  EXPECT_EQ(view.begin(0), -1);
  EXPECT_EQ(view.end(0), 4);
}

TEST(HostExtras, AScatterViewsAccessorHasAName) {
  namespace E = Kokkos::Experimental;
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Access = E::ScatterAccess<int*, E::ScatterSum, Host, Kokkos::LayoutRight, E::ScatterNonDuplicated,
                                  E::ScatterAtomic, E::ScatterAtomic>;
  const Kokkos::View<int*, Kokkos::LayoutRight, Host> bins("bins", 2);
  const auto scatter = E::create_scatter_view<E::ScatterSum, E::ScatterNonDuplicated, E::ScatterAtomic>(bins);
  const Access access = scatter.access();
  access(1) += 3;
  EXPECT_THAT(elements_of(bins), ElementsAre(0, 3));
}

TEST(HostExtras, ADynRankViewGivesAViewOfItsOwnRank) {
  const Kokkos::DynRankView<int, Kokkos::HostSpace> any("any", 2, 3);
  EXPECT_EQ(&Kokkos::Impl::as_view_of_rank_n<2>(any)(1, 2), &any(1, 2));
  EXPECT_TRUE(fails_with([&] { Kokkos::Impl::as_view_of_rank_n<3>(any); }, {"\"any\"", "rank 2, not 3"}));
}

}  // namespace
