// Instances and memory on a second device.
#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include <heddle/backends/gpu/driver.hpp>
#include <heddle/core.hpp>
#include <heddle/graph/graph.hpp>

#include <heddle/containers/dual_view.hpp>
#include <heddle/containers/work_graph_policy.hpp>
#include <heddle/space/tools.hpp>

#include "gpu/device.hpp"
#include "support/errors.hpp"
#include "support/rows.hpp"
#include "support/views.hpp"

namespace heddle::test::devices_test {
namespace {

using Gpu = DefaultExecutionSpace;

template <class Space>
class Devices : public testing::Test {
  void SetUp() override {
    if (num_devices() < 2) GTEST_SKIP() << "this needs two devices";
  }
};
TYPED_TEST_SUITE(Devices, testing::Types<Gpu>, SpaceName);

int other_number() { return (device_id() + 1) % num_devices(); }
Gpu other_device() { return Gpu::on_device(other_number()); }
int device_of(const void* data) { return detail::gpu::driver::device_of({"a test", ""}, data); }

HEDDLE_TEST(Devices, AWorkGraphRunsWhereItsInstanceIs) {
  using Policy = WorkGraphPolicy<Gpu, int>;
  const Gpu other = other_device();
  const auto there = [&](const auto& view) {
    return create_mirror_view_and_copy(view_alloc(other, Gpu::memory_space()), on_host(view));
  };
  const auto chain = crs_of<Policy::graph_type>({{}, {0}, {1}});
  const Policy policy(other, Policy::graph_type(there(chain.row_map), there(chain.entries)));
  const View<int> digits(view_alloc(other, "digits"));
  parallel_for(
      policy, HEDDLE_LAMBDA(int item) { digits() = 10 * digits() + item; });
  EXPECT_EQ(on_host(digits)(), 210);
}

HEDDLE_TEST(Devices, ADualViewCopiesManyMarkedPartsOnItsOwnDevice) {
  constexpr int n = 200;
  const Gpu other = other_device();
  const View<int*> there(view_alloc(other, "there"), n);
  DualView<int*> dual(there, create_mirror(there));
  Ints expected(n, 0);
  for (int i = 0; i < n; i += 2) {
    auto part = subview(dual, pair(i, i + 1));
    part.view_host()(0) = expected[i] = i + 1;
    part.modify_host();
  }
  dual.sync_device();
  EXPECT_EQ(elements_of(there), expected);

  parallel_for(
      RangePolicy(other, 0, n / 2), HEDDLE_LAMBDA(int i) { there(2 * i + 1) = -i; });
  for (int i = 0; i < n / 2; ++i) {
    expected[2 * i + 1] = -i;
    subview(dual, pair(2 * i + 1, 2 * i + 2)).modify_device();
  }
  dual.sync_host();
  EXPECT_EQ(elements_of(dual.view_host()), expected);
}

HEDDLE_TEST(Devices, ToolsAreToldTheDeviceOfAnInstance) {
  namespace tools = Tools::Experimental;
  static std::uint32_t told = 0;
  const Gpu other = other_device();
  tools::set_begin_parallel_for_callback([](const char*, std::uint32_t device, std::uint64_t*) { told = device; });
  parallel_for(RangePolicy(other, 0, 1), HEDDLE_LAMBDA(int /*i*/){});
  tools::set_begin_parallel_for_callback(nullptr);
  EXPECT_EQ(told, tools::device_id(other));
  EXPECT_EQ(tools::identifier_from_devid(told).device_id, static_cast<std::uint32_t>(other_number()));
}

HEDDLE_TEST(Devices, MemoryFromAnInstanceIsKnownToHoldNoObjects) {
  using Inner = View<int*, HostSpace>;
  Inner inner("inner", 3);
  const SharedHostPinnedSpace pinned;
  void* const bytes = pinned.allocate(other_device(), sizeof(Inner));
  std::memset(bytes, 0xFE, sizeof(Inner));
  deep_copy(View<Inner*, HostSpace>(static_cast<Inner*>(bytes), 1), View<Inner*, HostSpace>(&inner, 1));
  EXPECT_EQ(static_cast<Inner*>(bytes)->data(), inner.data());
  EXPECT_EQ(inner.use_count(), 1);
  pinned.deallocate(bytes, sizeof(Inner));
}

struct CountsItsEnd {
  HEDDLE_FUNCTION ~CountsItsEnd() {
    if (count != nullptr) atomic_inc(count);
  }
  int* count = nullptr;
};

HEDDLE_TEST(Devices, ElementsAreDestroyedOnTheirDevice) {
  const View<int, SharedHostPinnedSpace> destroyed("destroyed");
  {
    const Gpu other = other_device();
    const View<CountsItsEnd*> view(view_alloc(other, "view"), 3);
    int* const count = destroyed.data();
    parallel_for(
        RangePolicy(other, 0, 3), HEDDLE_LAMBDA(int i) { view(i).count = count; });
  }
  EXPECT_EQ(destroyed(), 3);
}

HEDDLE_TEST(Devices, ElementsAreDestroyedOnTheirDeviceWhileTheInstanceLives) {
  const Gpu other = other_device();
  const View<int, SharedSpace> ends("ends");
  {
    const View<CountsItsEnd*> elements(view_alloc(other, "elements"), 5);
    parallel_for(
        RangePolicy(other, 0, 5), HEDDLE_LAMBDA(int i) { elements(i).count = &ends(); });
  }
  EXPECT_EQ(ends(), 5);
}

struct Work {
  HEDDLE_FUNCTION void operator()(int i) const { view(i) += i; }
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += view(i); }
  HEDDLE_FUNCTION void operator()(int i, int& sum, bool final) const {
    sum += 2;
    if (final) view(i) = sum;
  }
  HEDDLE_FUNCTION void operator()(const TeamPolicy<>::member_type& team, int& sum) const {
    int* const own = static_cast<int*>(team.thread_scratch(1).get_shmem(sizeof(int)));
    *own = view(team.league_rank());
    sum += *own;
  }
  View<int*> view;
};

HEDDLE_TEST(Devices, InstancesAndTheirMemoryKnowTheirDevice) {
  const Gpu other = other_device();
  EXPECT_EQ(Gpu().device_number(), device_id());
  EXPECT_EQ(Experimental::partition_space(other, 1, 1)[1].device_number(), other_number());
  EXPECT_EQ(device_of(View<int*>(view_alloc(other, "there"), 100).data()), other_number());
  EXPECT_EQ(device_of(View<int*>("here", 100).data()), device_id());
  EXPECT_EQ(device_of(View<int*, SharedSpace>(view_alloc(other, "both"), 100).data()), -1);

  const Gpu::memory_space memory;
  void* const bytes = memory.allocate(other, "bytes", 40);
  EXPECT_EQ(device_of(bytes), other_number());
  memory.deallocate(bytes, 40);
  EXPECT_TRUE(fails_with([] { Gpu::on_device(num_devices()); }, {"no device"}));
  EXPECT_TRUE(fails_with([] { Gpu::on_device(-1); }, {"no device -1"}));
}

HEDDLE_TEST(Devices, EachPatternRunsOnEachDevice) {
  constexpr int n = 3000;
  for (const Gpu& space : {Gpu(), other_device()}) {
    const Work work{View<int*>(view_alloc(space, "view"), n)};
    int total = 0, sum = 0, of_teams = 0;
    parallel_scan(RangePolicy(space, 0, n), work, total);
    parallel_for(RangePolicy(space, 0, n), work);
    parallel_reduce(RangePolicy(space, 0, n), work, sum);
    parallel_reduce(TeamPolicy(space, 3, 2).set_scratch_size(1, PerThread(sizeof(int))), work, of_teams);
    EXPECT_EQ(total, 2 * n);
    EXPECT_EQ(sum, 3 * n * (n - 1) / 2 + 2 * n);
    EXPECT_EQ(of_teams, 2 * (2 + 5 + 8));
  }
}

HEDDLE_TEST(Devices, TokensAndWideAtomicsWorkOnEachDevice) {
  for (const Gpu& space : {Gpu(), other_device()}) {
    const Experimental::UniqueToken<Gpu> tokens(64, space);
    const View<complex<double>> sum(view_alloc(space, "sum"));
    parallel_for(
        RangePolicy(space, 0, 50), HEDDLE_LAMBDA(int) {
          const int token = tokens.acquire();
          atomic_add(&sum(), complex<double>(1, 2));
          tokens.release(token);
        });
    EXPECT_EQ(on_host(sum)(), complex<double>(50, 100));
  }
}

HEDDLE_TEST(Devices, TheGlobalFenceWaitsForAll) {
  const View<int, SharedHostPinnedSpace> flag("flag");
  const Gpu other = other_device();
  parallel_for(
      RangePolicy(other, 0, 1), HEDDLE_LAMBDA(int) { flag() = 7; });
  fence();
  EXPECT_EQ(flag(), 7);
}

template <class... Instance>
void expect_copies(const Gpu& to, const Gpu& from, const Instance&... instance) {
  const auto source = numbered(View<int**, LayoutRight>(view_alloc(from, "source"), 3, 4));
  const View<int**, LayoutRight> same(view_alloc(to, "same"), 3, 4), columns(view_alloc(to, "columns"), 3, 2);
  const View<double**, LayoutLeft> converted(view_alloc(to, "converted"), 3, 4);
  const View<double*, SharedSpace> shared("shared", 3);
  fence();
  deep_copy(instance..., same, source);
  deep_copy(instance..., subview(same, 0, ALL), 0);
  deep_copy(instance..., converted, source);
  deep_copy(instance..., subview(columns, ALL, 1), subview(source, ALL, 2));
  deep_copy(instance..., subview(columns, ALL, 0), 9);
  deep_copy(instance..., shared, subview(source, ALL, 1));
  EXPECT_EQ(elements_of(same), (Ints{0, 0, 0, 0, 5, 6, 7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(elements_of(converted), (std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(elements_of(columns), (Ints{9, 3, 9, 7, 9, 11}));
  EXPECT_EQ(elements_of(shared), (std::vector<double>{2, 6, 10}));

  const View<double*, HostSpace> host("host", 3);
  deep_copy(instance..., host, subview(source, ALL, 3));
  deep_copy(instance..., subview(columns, ALL, 0), host);
  EXPECT_EQ(elements_of(columns), (Ints{4, 3, 8, 7, 12, 11}));
}

HEDDLE_TEST(Devices, AnyCopyCrossesBetweenAnyDevicesOnAnyInstance) {
  const Gpu spaces[] = {Gpu(), other_device()};
  for (const Gpu& to : spaces) {
    for (const Gpu& from : spaces) {
      expect_copies(to, from);
      expect_copies(to, from, spaces[1]);
    }
  }
}

HEDDLE_TEST(Devices, AGraphSpansDevices) {
  using namespace Experimental;
  const Gpu other = other_device();
  const Work here{View<int*>("here", 3)}, there{View<int*>(view_alloc(other, "there"), 3)};
  const View<int, SharedSpace> sum("sum");
  const Graph graph(other);
  graph.root_node()
      .then_parallel_for(3, there)
      .then_parallel_for(RangePolicy<>(0, 3), there)
      .then_parallel_reduce(3, there, sum);
  graph.root_node().then_parallel_for(node_props(get_device_handle(Gpu())), 3, here);
  graph.root_node().then_parallel_for(RangePolicy(Gpu(NewInstance{}), 0, 0), here);
  fence();
  graph.submit(other);
  other.fence();
  EXPECT_EQ(sum(), 6);
  EXPECT_EQ(elements_of(here.view), (Ints{0, 1, 2}));
}

}  // namespace
}  // namespace heddle::test::devices_test
