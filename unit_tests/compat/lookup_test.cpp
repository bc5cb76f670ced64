// A program's own functions and Heddle's internal ones never meet by argument-dependent lookup.
#include <gtest/gtest.h>

#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_SIMD.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <heddle/containers/sparse_grid.hpp>

#include "support/spaces.hpp"

#define PROBE(name)        \
  namespace heddle::name { \
  template <class T>       \
  void internal(const T&); \
  }
PROBE(detail)
PROBE(detail::check)
PROBE(detail::cuda)
PROBE(detail::gpu)
PROBE(detail::host)
PROBE(detail::random)
PROBE(detail::sorting)
PROBE(detail::sparse)
PROBE(detail::standard)
PROBE(detail::tools)

namespace program {

template <class T>
concept Leaks = requires(const T& value) {
  internal(value);
};

/// The mangled names of the types that bring an internal namespace.
template <class... T>
std::string leaks() {
  return (std::string(Leaks<T> ? typeid(T).name() : "") + ...);
}
#define LEAK(...) leaks<decltype(__VA_ARGS__)>()

struct Element {
  int value;
};
using Elements = Kokkos::View<Element*, Kokkos::HostSpace>;

// Heddle has functions of these names, which fit the arguments less well.
int copy_view(const Kokkos::DefaultHostExecutionSpace& /*space*/, const Elements& /*to*/,
              const Elements::const_type& /*from*/, bool /*add*/) {
  return 1;
}
int join_into(const Elements& /*view*/) { return 2; }
void strided_array(const Elements&) = delete;
void subview(const Elements&, int) = delete;

}  // namespace program

namespace {

using namespace Kokkos;
using program::leaks;
using std::declval;

template <class Space>
class Lookup : public testing::Test {};
TYPED_TEST_SUITE(Lookup, test::Spaces, test::SpaceName);

TEST(LookupProbe, SeesAnInternalType) { EXPECT_NE((leaks<Array<detail::Label, 1>>()), ""); }

TYPED_TEST(Lookup, SpacesAndPoliciesBringNothingInternal) {
  using S = TypeParam;
  using Member = typename TeamPolicy<S>::member_type;
  EXPECT_EQ((leaks<S, typename S::memory_space, typename S::scratch_memory_space, typename S::device_type, SharedSpace,
                   RangePolicy<S>, MDRangePolicy<S, Rank<2>>, TeamPolicy<S>, Member, Experimental::UniqueToken<S>,
                   TeamThreadMDRange<Rank<2>, Member>>()),
            "");
  EXPECT_EQ(LEAK(TeamThreadRange(declval<Member>(), 1)) + LEAK(PerTeam(declval<Member>())), "");
  EXPECT_EQ(LEAK(PerTeam(1)) + LEAK(PerThread(1)) + LEAK(AUTO), "");
}

TYPED_TEST(Lookup, ViewsAndContainersBringNothingInternal) {
  using S = TypeParam;
  using V = View<int*, S>;
  using Dual = DualView<int*, S>;
  using Scatter = Experimental::ScatterView<int*, typename S::array_layout, S>;
  using Grid = SparseGrid<int, 3, S>;
  EXPECT_EQ((leaks<V, typename V::traits, typename V::dimension, LayoutLeft, LayoutRight, LayoutStride,
                   typename View<int*, S, MemoryTraits<Atomic>>::reference_type,
                   typename View<complex<double>*, S, MemoryTraits<Atomic>>::reference_type,
                   ViewAllocateWithoutInitializing, Dual, typename Dual::t_modified_flags, DynRankView<int, S>,
                   Experimental::OffsetView<int*, S>, Experimental::DynamicView<int*, S>, Scatter, Bitset<S>,
                   UnorderedMap<int, int, S>, Grid, typename Grid::cell_type, typename Grid::stencil_type>()),
            "");
  EXPECT_EQ(LEAK(view_alloc("", S())) + LEAK(WithoutInitializing) + LEAK(ALL) + LEAK(common_view_alloc_prop(V())), "");
  EXPECT_EQ(LEAK(declval<Scatter>().access()) + LEAK(declval<Scatter>().access()(0)), "");
  EXPECT_EQ(LEAK(Experimental::begin(V())) + LEAK(active_cells(Grid())), "");
}

TYPED_TEST(Lookup, ValuesAndReducersBringNothingInternal) {
  using Pool = Random_XorShift64_Pool<TypeParam>;
  EXPECT_EQ(
      (leaks<Sum<int>, MinMaxLoc<int, int>, MinMaxLoc<int, int>::value_type, ExactSum<double>,
             ExactSum<double>::value_type, Pool, typename Pool::generator_type, Random_Philox, Experimental::half_t,
             Experimental::simd<double>, Experimental::simd_mask<double>, BinOp1D<View<int*, TypeParam>>>()),
      "");
  EXPECT_EQ(LEAK(join_into(declval<int&>())), "");
}

}  // namespace

namespace program {

TEST(OwnFunctions, AreCalledByTheProgramAndNotByHeddle) {
  Elements a("a", 2);
  const Elements b("b", 2);
  EXPECT_EQ(copy_view(Kokkos::DefaultHostExecutionSpace(), a, b, true), 1);
  EXPECT_EQ(join_into(a), 2);
  b(1).value = 7;
  Kokkos::deep_copy(a, b);
  EXPECT_EQ((Kokkos::View<Element, Kokkos::HostSpace>(a, 1)().value), 7);
}

}  // namespace program
