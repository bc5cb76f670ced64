// A device's three memories, the copies between them and the host, and the reuse of freed blocks.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>

#include <heddle/core.hpp>

#include "gpu/device.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::memory_test {
namespace {

HEDDLE_DEVICE_SUITE(GpuMemory);

using Memory = DefaultExecutionSpace::memory_space;
template <class From, class To>
constexpr bool reaches = SpaceAccessibility<From, To>::accessible;

static_assert(!reaches<DefaultHostExecutionSpace, Memory> && !reaches<DefaultExecutionSpace, HostSpace>);
static_assert(reaches<DefaultHostExecutionSpace, SharedSpace> && reaches<DefaultExecutionSpace, SharedSpace>);
static_assert(reaches<HostSpace, SharedHostPinnedSpace> && reaches<Memory, SharedHostPinnedSpace>);
static_assert(std::is_assignable_v<View<int*, Memory>, View<int*, SharedSpace>>);
static_assert(std::is_assignable_v<View<int*, HostSpace>, View<int*, SharedHostPinnedSpace>>);
static_assert(!std::is_assignable_v<View<int*, HostSpace>, View<int*, Memory>>);
static_assert(std::is_same_v<View<int**>::array_layout, LayoutLeft>);
static_assert(std::is_same_v<View<int*, SharedSpace>::HostMirror::memory_space, SharedSpace>);

template <class V>
struct Double {
  HEDDLE_FUNCTION void operator()(int i) const { view(i) *= 2; }
  V view;
};

template <class Space>
void expect_both_sides_reach() {
  const View<int*, Space> view("both", 3);
  view(1) = 21;
  parallel_for(3, Double<decltype(view)>{view});
  fence();
  EXPECT_EQ(view(1), 42);
  EXPECT_EQ(create_mirror_view(view).data(), view.data());
}

HEDDLE_TEST(GpuMemory, SharedAndPinnedMemoryServeBothSides) {
  expect_both_sides_reach<SharedSpace>();
  expect_both_sides_reach<SharedHostPinnedSpace>();
}

/// Between layouts, element types and strided parts.
template <class ToSpace, class FromSpace, class... Instance>
void expect_copies(const Instance&... instance) {
  const auto from = numbered(View<int**, LayoutRight, FromSpace>("from", 3, 4));
  const View<double**, LayoutLeft, ToSpace> whole("whole", 3, 4);
  const View<int**, LayoutRight, ToSpace> columns("columns", 3, 2);
  deep_copy(instance..., whole, from);
  deep_copy(instance..., subview(columns, ALL, 1), subview(from, ALL, 2));
  deep_copy(instance..., subview(columns, ALL, 0), 9);
  fence();
  EXPECT_EQ(elements_of(whole), (std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(elements_of(columns), (Ints{9, 3, 9, 7, 9, 11}));
}

HEDDLE_TEST(GpuMemory, AnyCopyCrossesBetweenAnyMemories) {
  expect_copies<Memory, HostSpace>();
  expect_copies<HostSpace, Memory>();
  expect_copies<Memory, SharedHostPinnedSpace>();
  expect_copies<HostSpace, SharedSpace>();
}

HEDDLE_TEST(GpuMemory, AnyInstanceMayOrderACopy) {
  const TypeParam stream(NewInstance{});
  expect_copies<Memory, HostSpace>(stream);
  expect_copies<HostSpace, Memory>(stream);
  expect_copies<HostSpace, HostSpace>(stream);
  expect_copies<Memory, Memory>(DefaultHostExecutionSpace());
}

struct Scribble {
  HEDDLE_FUNCTION void operator()(int i) const {
    for (int round = 0; round < 50; ++round) atomic_inc(&view(i));
  }
  View<int*> view;
};

HEDDLE_TEST(GpuMemory, AFreedViewIsNotReusedUnderAnotherInstancesKernel) {
  const auto streams = Experimental::partition_space(TypeParam(), 1, 1);
  parallel_for(RangePolicy(streams[0], 0, 4321), Scribble{View<int*>(view_alloc(streams[0], "a"), 4321)});
  const View<int*> b(view_alloc(streams[1], "b"), 4321);
  streams[1].fence();
  EXPECT_EQ(elements_of(b), Ints(4321, 0));
}

HEDDLE_TEST(GpuMemory, AFreedViewIsReusedAtOnceInItsOwnStream) {
  if (detail::watched && std::getenv("HEDDLE_CHECK_DETECT") == nullptr) GTEST_SKIP() << "the detector reuses nothing";
  if (std::getenv("HEDDLE_CACHE_MIB") != nullptr) GTEST_SKIP() << "the pool is turned off";
  const TypeParam stream(NewInstance{});
  fence();
  const int* first = nullptr;
  for (int round = 0; round < 5; ++round) {
    const View<int*> view(view_alloc(stream, "temporary"), 7777);
    if (round == 0) first = view.data();
    EXPECT_EQ(view.data(), first);
    parallel_for(RangePolicy(stream, 0, 100), Scribble{view});
    if (round == 4) {
      EXPECT_EQ(on_host(view)(0), 50);
    }
  }
}

HEDDLE_TEST(GpuMemory, FreeingAViewIsAFence) {
  const View<int, SharedHostPinnedSpace> result("result");
  {
    const View<int> temporary("temporary");
    parallel_for(
        1, HEDDLE_LAMBDA(int) { result() = temporary() = 7; });
  }
  EXPECT_EQ(result(), 7);
}

HEDDLE_TEST(GpuMemory, TooMuchMemoryIsAnErrorThatCanBeCaught) {
  EXPECT_TRUE(
      fails_with([] { View<char*>("rho", std::size_t{1} << 50); }, {"\"rho\"", Memory::name(), "1125899906842624"}));
  EXPECT_TRUE(
      fails_with([] { View<char*, SharedSpace>("rho", std::size_t{1} << 50); }, {"\"rho\"", SharedSpace::name()}));
  EXPECT_EQ(elements_of(View<int*>("after", 2)), (Ints{0, 0}));
}

struct alignas(1024) Aligned1024 {
  int value;
};

HEDDLE_TEST(GpuMemory, ElementsKeepTheirAlignment) {
  const View<Aligned1024*> view(view_alloc(WithoutInitializing, "aligned"), 3);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(view.data()) % 1024, 0);
}

}  // namespace
}  // namespace heddle::test::memory_test
