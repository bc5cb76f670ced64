// Quotas and devices, read from a made-up tree of the system's files.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include <heddle/machine/launchers.hpp>
#include <heddle/machine/nearest_device.hpp>
#include <heddle/machine/quota.hpp>

namespace heddle::test::system_files_test {
namespace {

class SystemFiles : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(root.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text << '\n';
  }

  std::string root = testing::TempDir() + "heddle-XXXXXX";
};

TEST_F(SystemFiles, TheQuotaIsTheLeastOfTheGroupAndThoseAboveIt) {
  EXPECT_EQ(detail::cpu_quota(root), std::nullopt);
  write("/proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  write("/proc/self/cgroup", "0::/pod/job:1");
  write("/sys/fs/cgroup/pod/job:1/cpu.max", "max 100000");
  write("/sys/fs/cgroup/other/cpu.max", "1000 100000");
  EXPECT_EQ(detail::cpu_quota(root), std::nullopt);
  write("/sys/fs/cgroup/pod/cpu.max", "250000 100000");
  EXPECT_EQ(detail::cpu_quota(root), 2.5);
  write("/sys/fs/cgroup/pod/job:1/cpu.max", "75000 50000");
  EXPECT_EQ(detail::cpu_quota(root), 1.5);

  write("/proc/self/cgroup", "0::/");  // As seen inside a container.
  write("/sys/fs/cgroup/cpu.max", "400000 100000");
  EXPECT_EQ(detail::cpu_quota(root), 4);
}

TEST_F(SystemFiles, TheQuotaOfVersionOneIsFoundWhereItsGroupIsMounted) {
  write("/proc/self/mountinfo",
        "39 36 0:35 /docker/a /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "37 36 0:33 /docker/a /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct");
  write("/proc/self/cgroup", "3:cpuset:/elsewhere\n2:cpu,cpuacct:/docker/a\n0::/");
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(detail::cpu_quota(root), std::nullopt);
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000");
  EXPECT_EQ(detail::cpu_quota(root), 3);
}

TEST_F(SystemFiles, TheShareOfMemoryKeepsWithinTheLimitOfTheGroup) {
  constexpr std::size_t gib = std::size_t{1} << 30;
  const unsigned ranks = std::max(detail::local_rank().value_or(detail::LocalRank()).ranks, 1);
  const auto expect_share_of = [&](std::size_t bytes) {
    EXPECT_EQ(detail::memory_share(64 * gib, root), bytes / ranks);
  };
  expect_share_of(64 * gib);
  write("/proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  write("/proc/self/cgroup", "0::/job/step");
  write("/sys/fs/cgroup/job/step/memory.max", "max");
  expect_share_of(64 * gib);
  write("/sys/fs/cgroup/job/memory.max", std::to_string(100 * gib));
  expect_share_of(64 * gib);
  write("/sys/fs/cgroup/job/memory.max", std::to_string(6 * gib));
  expect_share_of(6 * gib);

  write("/proc/self/mountinfo", "37 36 0:33 /docker/a /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory");
  write("/proc/self/cgroup", "3:cpu:/elsewhere\n2:memory:/docker/a");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  expect_share_of(64 * gib);
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", std::to_string(5 * gib));
  expect_share_of(5 * gib);
}

TEST_F(SystemFiles, ADeviceIsFoundByItsAddressInEitherCase) {
  write("/sys/bus/pci/devices/0000:3b:00.0/local_cpulist", "2-3,6");
  for (const char* address : {"0000:3B:00.0", "00000000:3b:00.0"}) {
    EXPECT_EQ(detail::cpus_near(address, root), (detail::Cpus{2, 3, 6}));
  }
  for (const char* address : {"0000:3C:00.0", "", "../.."}) EXPECT_EQ(detail::cpus_near(address, root), detail::Cpus());
}

}  // namespace
}  // namespace heddle::test::system_files_test
