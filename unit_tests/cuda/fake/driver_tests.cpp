// What the Cuda back end asks of the CUDA runtime, and what it makes of the answers.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <thread>

#include <heddle/core.hpp>

#include "runtime.hpp"
#include "support/errors.hpp"

namespace heddle::test {
namespace {

/// Each Id is another kernel.
template <int Id>
struct Nothing {
  template <class... Args>
  HEDDLE_FUNCTION void operator()(Args&... /*args*/) const {}
};

struct Count {
  HEDDLE_FUNCTION void operator()(int /*i*/, int& count) const { ++count; }
};

class Driver : public testing::Test {
  void SetUp() override {
    if (!is_initialized()) initialize(InitializationSettings().set_device_id(1));
    fake().calls.clear();
  }
  void TearDown() override {
    fake().errors.clear();
    fake().threads_by_registers = 1024;
    fake().events_complete = true;
  }
};

template <class Action>
void exit_by(const Action& action, std::initializer_list<const char*> parts) {
  std::exit(fails_with(action, parts) ? 0 : 1);
}

void start_without_gpu(cudaError_t error, const char* cause) {
  fake().errors["cudaGetDeviceCount"] = error;
  initialize();
  int count = 0;
  parallel_reduce(RangePolicy<DefaultHostExecutionSpace>(0, 5), Count(), count);
  fence();
  if (count != 5 || !fails_with([] { parallel_for("step", 1, Nothing<0>()); }, {"\"step\"", cause})) std::exit(2);
  exit_by([] { View<int*>("rho", 1); }, {"\"rho\"", cause});
}

// These run first, before the others initialise the library.
TEST(StartDeathTest, WithNoGpuTheHostWorksAndCudaNamesTheCause) {
  EXPECT_EXIT(start_without_gpu(cudaErrorInsufficientDriver, "no NVIDIA driver"), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(start_without_gpu(cudaErrorNoDevice, "no CUDA device"), testing::ExitedWithCode(0), "");
}

TEST(StartDeathTest, ADeviceThatIsNotThereIsRefused) {
  EXPECT_EXIT(exit_by([] { initialize(InitializationSettings().set_device_id(7)); }, {"7", "2"}),
              testing::ExitedWithCode(0), "");
}

TEST_F(Driver, AThreadKeepsTheDeviceThatItChose) {
  parallel_for(1, Nothing<0>());
  fake().current_device = 0;
  parallel_for(1, Nothing<0>());
  EXPECT_EQ(fake().launch_device, 1);
  EXPECT_EQ(fake().current_device, 0);

  std::thread([] { parallel_for(1, Nothing<0>()); }).join();
  EXPECT_EQ(fake().current_device, 1) << "a new thread has chosen none";
  EXPECT_EQ(device_id(), 1);
  EXPECT_EQ(num_devices(), 2);
  EXPECT_EQ(Cuda().concurrency(), 15360);
}

TEST_F(Driver, ABlockFollowsTheRegistersAndIsAskedForOnce) {
  fake().threads_by_registers = 384;
  parallel_for(1000000, Nothing<1>());
  EXPECT_EQ(fake().block.y, 128);  // Three of these are resident, but only one of 256.
  EXPECT_EQ(fake().grid.x, 7813);

  fake().calls.clear();
  parallel_for(2000000, Nothing<1>());
  EXPECT_EQ(fake().calls, (std::map<std::string, int>{{"cudaLaunchKernel", 1}, {"cudaGetDevice", 1}}));
}

TEST_F(Driver, ATeamIsHeldToTheRegistersAndTheSharedMemory) {
  fake().threads_by_registers = 384;
  EXPECT_EQ(TeamPolicy<>(1, AUTO, 8).team_size_max(Nothing<2>(), ParallelForTag()), 48);
  EXPECT_TRUE(fails_with([] { parallel_for("wide", TeamPolicy<>(1, 49, 8), Nothing<2>()); },
                         {"\"wide\"", "392", "registers", "384"}));

  parallel_for(TeamPolicy<>(5, 48, 8).set_scratch_size(0, PerTeam(90000)), Nothing<2>());
  EXPECT_EQ(fake().block.x, 8);
  EXPECT_GE(fake().shared_bytes, 90000);
  EXPECT_TRUE(
      fails_with([] { parallel_for("deep", TeamPolicy<>(5, 1).set_scratch_size(0, PerTeam(110000)), Nothing<2>()); },
                 {"\"deep\"", "shared memory", "101376"}));
}

TEST_F(Driver, AGridStaysWithinTheDevicesLimit) {
  parallel_for(RangePolicy<std::int64_t>(0, std::int64_t{1} << 45), Nothing<3>());
  EXPECT_LE(fake().grid.x, 0x7FFFFFFF);
  const std::uint64_t layer = std::uint64_t{fake().grid.x} * fake().block.y, threads = layer * fake().grid.y;
  EXPECT_GE(threads, std::uint64_t{1} << 45);
  EXPECT_LT(threads - layer, std::uint64_t{1} << 45);
  EXPECT_TRUE(
      fails_with([] { parallel_for("endless", RangePolicy<std::int64_t>(0, std::int64_t{1} << 60), Nothing<3>()); },
                 {"\"endless\"", "a grid has at most"}));
}

TEST_F(Driver, AReductionAllocatesNothingAndWaitsOnlyForAHostResult) {
  const View<int> on_device("count");
  int on_host = 0;
  parallel_reduce(1000000, Count(), on_host);
  parallel_reduce(1000000, Count(), on_device);

  fake().calls.clear();
  parallel_reduce(1000000, Count(), on_device);
  EXPECT_EQ(fake().calls, (std::map<std::string, int>{{"cudaLaunchKernel", 1}, {"cudaGetDevice", 1}}));
  parallel_reduce(1000000, Count(), on_host);
  EXPECT_EQ(fake().calls["cudaStreamSynchronize"], 1);
  EXPECT_EQ(fake().calls["cudaMalloc"] + fake().calls["cudaHostAlloc"], 0);
}

TEST_F(Driver, OnlyAStreamThatTheProgramHasIsAskedAboutItsCapture) {
  const Cuda space(NewInstance{});
  const View<int> count("count");
  const auto questions = [&] {
    fake().calls.clear();
    parallel_reduce(RangePolicy(space, 0, 1000000), Count(), count);
    return fake().calls["cudaStreamGetCaptureInfo"];
  };
  EXPECT_EQ(questions(), 0);
  EXPECT_NE(space.cuda_stream(), nullptr);
  EXPECT_EQ(questions(), 1);
}

TEST_F(Driver, ANewThreadLeavesDeviceZeroAlone) {
  fake().current_device = 0;
  fake().devices_used.clear();
  std::thread([] { Cuda().fence(); }).join();
  EXPECT_EQ(fake().devices_used, std::set<int>{1});
}

TEST_F(Driver, TheDriverMayBeOlderThanTheToolkit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    fake().errors = {{"cudaFuncGetParamInfo", cudaErrorCallRequiresNewerDriver},
                     {"cudaStreamGetDevice", cudaErrorCallRequiresNewerDriver}};
    fake().device_of_streams = 0;
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    parallel_for(RangePolicy<Cuda>(stream, 0, 9), Nothing<6>());
    std::exit(fake().launch_device == 0 && fake().stream == stream ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_F(Driver, AKernelForAnotherArchitectureSaysHowToBuild) {
  fake().errors["cudaFuncGetAttributes"] = cudaErrorNoKernelImageForDevice;
  EXPECT_TRUE(fails_with([] { parallel_for("foreign", 1, Nothing<4>()); },
                         {"\"foreign\"", "built for the architectures", "-DCMAKE_CUDA_ARCHITECTURES=86"}));
}

TEST_F(Driver, AFaultNamesTheLastKernel) {
  parallel_for("wild", 1, Nothing<0>());
  fake().errors["cudaDeviceSynchronize"] = cudaErrorIllegalAddress;
  EXPECT_TRUE(fails_with([] { fence(); }, {"a kernel failed: \"wild\"", "cudaErrorIllegalAddress"}));
}

TEST_F(Driver, EveryCallThatWorkDependsOnIsChecked) {
  const View<int*, HostSpace> host("host", 300000);
  const auto work = [&] {
    const Cuda stream(NewInstance{});
    const View<int*> view(view_alloc(stream, "view"), 300000);
    deep_copy(stream, view, host);
    parallel_for(RangePolicy(stream, 0, 9), Nothing<5>());
  };
  for (const char* function : {"cudaGetDevice", "cudaStreamCreate", "cudaMalloc", "cudaMemsetAsync", "cudaMemcpyAsync",
                               "cudaFuncGetAttributes", "cudaFuncSetAttribute",
                               "cudaOccupancyMaxActiveBlocksPerMultiprocessor", "cudaLaunchKernel"}) {
    fake().errors = {{function, cudaErrorUnknown}};
    EXPECT_TRUE(fails_with(work, {"cudaErrorUnknown"})) << function;
  }
}

TEST_F(Driver, KeptMemoryIsGivenBackBeforeAnAllocationFails) {
  const std::size_t part = std::size_t{20} << 20;
  View<char*>("kept", part).data();
  EXPECT_EQ(fake().calls["cudaFree"], 0);
  const View<char*> large("large", 50 << 20);
  EXPECT_GE(fake().calls["cudaFree"], 1);
  EXPECT_TRUE(fails_with([&] { View<char*>("rho", part); }, {"\"rho\"", "20971520", "Cuda"}));
}

TEST_F(Driver, AFreeWaitsForTheDeviceAndTouchesNoInstance) {
  const auto instances = Experimental::partition_space(Cuda(), 1, 1, 1, 1);
  auto view = View<char*>("a", 123456);
  const void* const freed = view.data();
  fake().calls.clear();
  view = {};
  fake().calls.erase("cudaGetDevice");
  EXPECT_EQ(fake().calls, (std::map<std::string, int>{{"cudaDeviceSynchronize", 1}, {"cudaStreamGetCaptureInfo", 1}}));
  EXPECT_EQ(View<char*>("b", 123456).data(), freed);
}

TEST_F(Driver, MemoryIsNotReusedUntilAWaitSucceeds) {
  fake().errors["cudaDeviceSynchronize"] = cudaErrorStreamCaptureUnsupported;
  const void* const freed = View<char*>("a", 234567).data();
  const View<char*> early("b", 234567);
  fake().errors.clear();
  fence();
  EXPECT_NE(early.data(), freed);
  EXPECT_EQ(View<char*>("c", 234567).data(), freed);
}

TEST_F(Driver, OutgrownScratchWaitsForItsStream) {
  const auto launch = [](const Cuda& space, int bytes) {
    parallel_for(TeamPolicy<>(space, 1, 1).set_scratch_size(1, PerTeam(bytes)), Nothing<2>());
  };
  const auto instances = Experimental::partition_space(Cuda(), 1, 1, 1);
  launch(instances[0], 1500000);
  fake().events_complete = false;
  launch(instances[0], 3000000);
  fake().calls.clear();
  launch(instances[1], 1500000);
  EXPECT_EQ(fake().calls["cudaMalloc"], 1);
  fake().events_complete = true;
  launch(instances[2], 1500000);
  EXPECT_EQ(fake().calls["cudaMalloc"], 1);
}

TEST_F(Driver, AUsersStreamIsUsedAndDestroyedOnlyIfGivenAway) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  parallel_for(RangePolicy<Cuda>(stream, 0, 9), Nothing<0>());
  EXPECT_EQ(fake().stream, stream);
  EXPECT_EQ(Cuda(stream).cuda_stream(), stream);
  EXPECT_TRUE(fake().streams.contains(stream));
  Cuda(stream, true).fence();
  EXPECT_FALSE(fake().streams.contains(stream));
}

TEST_F(Driver, FinalizeGivesEverythingBack) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto finish = [] {
    const Cuda outlives(NewInstance{});
    int count = 0;
    parallel_reduce(RangePolicy(outlives, 0, 100000), Count(), count);
    finalize();
    std::exit(fake().allocations.empty() && fake().streams.empty() ? 0 : 1);
  };
  EXPECT_EXIT(finish(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace heddle::test
