// A second GpuDevice, on the same hardware, shares nothing with the first.
#include <gtest/gtest.h>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/core.hpp>
#include <heddle/parallel/command.hpp>

#include "gpu/device.hpp"
#include "support/errors.hpp"

namespace heddle::test {
namespace devices_test {
namespace {

namespace gpu = detail::gpu;

struct SecondDevice {
  SecondDevice() { device.start(gpu::devices().front().properties(), 1 << 20); }
  SecondDevice(const SecondDevice&) = delete;
  SecondDevice& operator=(const SecondDevice&) = delete;
  ~SecondDevice() {
    device.stop();
    gpu::devices().pop_back();
  }
  DefaultExecutionSpace instance() const {
    return DefaultExecutionSpace::impl_adopt(gpu::make_instance(&device.default_instance()));
  }

  gpu::GpuDevice& device = gpu::devices().emplace_back();
};

struct CountIterations {
  HEDDLE_FUNCTION void operator()(int /*i*/, int& count) const { ++count; }
};

HEDDLE_DEVICE_SUITE(Devices);

HEDDLE_TEST(Devices, AnInstanceLaunchesAndPartitionsOnItsOwnDevice) {
  const SecondDevice second;
  const TypeParam part = Experimental::partition_space(second.instance(), 1, 1)[1];
  EXPECT_EQ(&part.impl_instance()->device, &second.device);

  const auto known_to_first = gpu::devices().front().kernels.size();
  int count = 0;
  parallel_reduce(RangePolicy<TypeParam>(part, 0, 3000), CountIterations(), count);
  EXPECT_EQ(count, 3000);
  EXPECT_EQ(second.device.kernels.size(), 1U);
  EXPECT_EQ(gpu::devices().front().kernels.size(), known_to_first);
}

HEDDLE_TEST(Devices, MemoryBelongsToTheDeviceOfItsInstance) {
  const SecondDevice second;
  const TypeParam instance = second.instance();
  const View<int*, TypeParam> view(view_alloc(instance, "on the second"), 100);
  EXPECT_FALSE(gpu::devices().front().free(gpu::MemoryKind::device, view.data()));
}

HEDDLE_TEST(Devices, ACommandIsRefusedOnAnotherDevice) {
  const SecondDevice second;
  int count = 0;
  const auto command =
      detail::plan_reduce("count", RangePolicy<TypeParam, IndexType<int>>(0, 10), CountIterations(), count);
  EXPECT_TRUE(fails_with([&] { command->submit(second.instance()); }, {"count", "another device"}));
}

}  // namespace
}  // namespace devices_test
}  // namespace heddle::test
