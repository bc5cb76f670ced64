// The host and the device lay out alike every public type that a kernel can capture.
#include <gtest/gtest.h>

#include <Kokkos_Bitset.hpp>
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_ErrorReporter.hpp>
#include <Kokkos_Functional.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_SIMD.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_StaticCrsGraph.hpp>
#include <Kokkos_StdAlgorithms.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <Kokkos_Vector.hpp>
#include <heddle/containers/sparse_grid.hpp>
#include <vector>

#include "gpu/device.hpp"
#include "support/views.hpp"

namespace heddle::test::layout_test {
namespace {

HEDDLE_DEVICE_SUITE(Layout);

template <class T>
struct AsMember {
  char before;
  T value;
  char after;
};
template <class T>
struct AsBase : T {
  char after;
};

constexpr int most_distances = 12;

/// Writes the size of a T and the offsets in and around it. They come from addresses, because `sizeof` and `offsetof`
/// give the host's answers on the device too. No object is read.
template <class T>
struct Measure {
  HEDDLE_FUNCTION void operator()(int /*i*/) const {
    int* next = distances;
    const auto note = [&](const void* part) { *next++ = static_cast<int>(static_cast<const char*>(part) - place); };
    const T* const value = reinterpret_cast<const T*>(place);
    note(value + 1);
    note(&reinterpret_cast<const AsMember<T>*>(place)->value);
    note(&reinterpret_cast<const AsMember<T>*>(place)->after);
    if constexpr (!std::is_final_v<T>) note(&reinterpret_cast<const AsBase<T>*>(place)->after);

    if constexpr (is_view_v<T>) note(&value->mapping()), note(&value->impl_allocation());
    if constexpr (requires { value->d_view; }) note(&value->d_view), note(&value->h_view), note(&value->modified_flags);
    if constexpr (requires { &value->second; }) note(&value->second);
    if constexpr (requires { value->dimension; }) note(&value->dimension), note(&value->stride);
    if constexpr (requires { value->loc; }) note(&value->loc);
    if constexpr (requires { value->max_val; }) note(&value->max_val);
    if constexpr (requires { value->max_loc; }) note(&value->min_loc), note(&value->max_loc);
    if constexpr (requires { value->row_map; }) note(&value->entries), note(&value->row_map);
  }

  const char* place;
  int* distances;
};

template <class T>
bool is_laid_out_alike() {
  const View<char*, SharedSpace> place("place", 2 * sizeof(AsMember<T>));
  const View<int*, SharedSpace> on_device("on_device", most_distances);
  std::vector<int> on_host(most_distances);
  Measure<T>{place.data(), on_host.data()}(0);
  parallel_for(1, Measure<T>{place.data(), on_device.data()});
  fence();
  EXPECT_EQ(on_host[0], sizeof(T));
  return on_host == std::vector<int>(on_device.data(), on_device.data() + most_distances);
}

template <class... T>
void expect_alike() {
  const auto expect = [](bool alike, const std::string& name) { EXPECT_TRUE(alike) << name; };
  (expect(is_laid_out_alike<T>(), testing::internal::GetTypeName<T>()), ...);
}

struct DiffersBetweenPasses {
  int always;
#ifdef __CUDA_ARCH__
  int on_the_device;
#endif
};

HEDDLE_TEST(Layout, ADifferenceIsSeen) { EXPECT_FALSE(is_laid_out_alike<DiffersBetweenPasses>()); }

template <class L>
void expect_views_alike() {
  expect_alike<L, View<double, L>, View<double*, L>, View<char**, L>, View<float********, L>, View<int[3], L>,
               View<int[3][4], L>, View<int* [4], L>, View<int** [4][5], L>>();
}

HEDDLE_TEST(Layout, Views) {
  expect_views_alike<LayoutLeft>();
  expect_views_alike<LayoutRight>();
  expect_views_alike<LayoutStride>();
  expect_alike<View<const int*, MemoryTraits<RandomAccess>>, View<int*, MemoryTraits<Atomic | Unmanaged>>,
               View<int*, HostSpace>, View<int**, SharedSpace>, View<int*, Cuda::scratch_memory_space>,
               View<View<int*>*>, View<int*, MemoryTraits<Atomic>>::reference_type>();
}

HEDDLE_TEST(Layout, Containers) {
  using namespace Experimental;
  expect_alike<DualView<int>, DualView<int*>, DualView<int**>, DualView<int[3]>, DynRankView<int>,
               DynRankView<int, LayoutStride>, OffsetView<int*>, OffsetView<int***>, DynamicView<int*>,
               ScatterView<int>, ScatterView<double*>, ScatterView<double**>, decltype(ScatterView<double*>().access()),
               UnorderedMap<int, double>, UnorderedMap<int, void>, UnorderedMap<const int, const double>,
               UnorderedMapInsertResult, Bitset<>, ConstBitset<>, SparseGrid<float, 1>, SparseGrid<double, 3>,
               SparseGrid<double, 3>::cell_type, StaticCrsGraph<int, Cuda>, ErrorReporter<int, Cuda>, vector<int>>();
}

HEDDLE_TEST(Layout, Algorithms) {
  expect_alike<Random_XorShift64_Pool<>, Random_XorShift1024_Pool<>, Random_SFC64_Pool<>,
               Random_XorShift64_Pool<>::generator_type, Random_XorShift1024_Pool<>::generator_type,
               Random_SFC64_Pool<>::generator_type, BinOp1D<View<float*>>, BinOp3D<View<float* [3]>>,
               BinSort<View<float*>, BinOp1D<View<float*>>>, decltype(Experimental::begin(View<int*>())), pod_hash<int>,
               pod_equal_to<int>>();
}

HEDDLE_TEST(Layout, Reducers) {
  expect_alike<Sum<double>, Sum<char, CudaSpace>, Prod<float>, Min<int>, Max<int>, LAnd<bool>, LOr<bool>, BAnd<int>,
               BOr<int>, MinLoc<double, int>, MaxLoc<float, long>, MinMax<short>, MinMaxLoc<double, int>, FirstLoc<int>,
               LastLoc<int>, MinFirstLoc<double, int>, MaxFirstLoc<double, int>, MinMaxFirstLastLoc<double, int>,
               ExactSum<double>, ExactSum<double>::value_type, ExactSum<float>::value_type, ValLocScalar<double, int>,
               MinMaxScalar<char>, MinMaxLocScalar<float, long>, FirstLocScalar<int>, LastLocScalar<int>>();
}

HEDDLE_TEST(Layout, Values) {
  expect_alike<pair<char, double>, pair<int, ALL_t>, Array<int, 0>, Array<char, 3>, Array<View<int*>, 2>,
               complex<float>, complex<double>, Experimental::half_t, Experimental::bhalf_t, Experimental::simd<double>,
               Experimental::simd<float, 4>, Experimental::simd_mask<double>, ALL_t, AUTO_t>();
}

HEDDLE_TEST(Layout, SpacesAndPolicies) {
  using namespace Experimental;
  expect_alike<Cuda, DefaultHostExecutionSpace, CudaSpace, CudaUVMSpace, CudaHostPinnedSpace, HostSpace,
               Cuda::scratch_memory_space, RangePolicy<>, MDRangePolicy<Rank<3>>, TeamPolicy<>,
               TeamPolicy<>::member_type, UniqueToken<Cuda>, UniqueToken<Cuda, UniqueTokenScope::Global>>();
}

}  // namespace
}  // namespace heddle::test::layout_test
