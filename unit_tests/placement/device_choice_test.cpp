// Which GPU the flags and the environment select.
#include <gtest/gtest.h>

#include <set>
#include <string>

#include <heddle/runtime/device_choice.hpp>
#include <heddle/runtime/read_settings.hpp>

#include "placement/variables.hpp"
#include "support/errors.hpp"

namespace heddle::test::device_choice_test {
namespace {

using Entries = std::initializer_list<std::string>;

int one_of_four(Entries entries, const InitializationSettings& settings = {}) {
  const Variables variables(entries);
  return detail::choose_device(detail::complete_from_environment(settings), 4, nullptr);
}

testing::AssertionResult is_refused(Entries entries, std::initializer_list<const char*> parts) {
  return fails_with([&] { one_of_four(entries); }, parts);
}

TEST(DeviceChoice, IsTheFirstVisibleWithNoRank) {
  EXPECT_EQ(one_of_four({}), 0);
  EXPECT_EQ(one_of_four({"KOKKOS_VISIBLE_DEVICES=3,1"}), 3);
  EXPECT_EQ(one_of_four({"KOKKOS_VISIBLE_DEVICES=3,1", "HEDDLE_VISIBLE_DEVICES=2"}), 2);
}

TEST(DeviceChoice, AnIdCountsAmongTheVisibleAndOutranksTheRank) {
  EXPECT_EQ(one_of_four({"KOKKOS_DEVICE_ID=2", "SLURM_LOCALID=1"}), 2);
  EXPECT_EQ(one_of_four({"KOKKOS_DEVICE_ID=1", "KOKKOS_VISIBLE_DEVICES=2, 0"}), 0);
  EXPECT_EQ(one_of_four({"SLURM_LOCALID=1"}, InitializationSettings().set_device_id(-1)), 1);
}

TEST(DeviceChoice, RanksTakeTurnsUnderEveryLauncher) {
  for (const std::string name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID", "PMI_LOCAL_RANK",
        "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "JSM_NAMESPACE_LOCAL_RANK"}) {
    EXPECT_EQ(one_of_four({name + "=6"}), 2) << name;
    EXPECT_EQ(one_of_four({name + "=3", "KOKKOS_VISIBLE_DEVICES=2,1"}), 1) << name;
  }
  EXPECT_EQ(one_of_four({"SLURM_LOCALID=0", "OMPI_COMM_WORLD_LOCAL_RANK=3"}), 3);
}

TEST(DeviceChoice, AtRandomReachesAllTheVisibleAndNoOthers) {
  std::set<int> seen;
  for (int i = 0; i < 64; ++i)
    seen.insert(one_of_four({"KOKKOS_MAP_DEVICE_ID_BY=random", "KOKKOS_VISIBLE_DEVICES=1,3"}));
  EXPECT_EQ(seen, (std::set{1, 3}));
}

TEST(DeviceChoice, FollowsCTestsResourceGroups) {
  const std::string type = "CTEST_KOKKOS_DEVICE_TYPE=gpus", count = "CTEST_RESOURCE_GROUP_COUNT=2";
  const std::string group = "CTEST_RESOURCE_GROUP_1_GPUS=";
  EXPECT_EQ(one_of_four({"SLURM_LOCALID=1", type, count, group + "id:3,slots:1;id:0,slots:1"}), 3);
  EXPECT_EQ(one_of_four({"SLURM_LOCALID=1", type}), 1);
  EXPECT_TRUE(is_refused({"SLURM_LOCALID=2", type, count}, {"CTEST_RESOURCE_GROUP_COUNT", "local rank, 2"}));
  EXPECT_TRUE(is_refused({"SLURM_LOCALID=1", type, count}, {"\"gpus\"", "CTEST_RESOURCE_GROUP_1_GPUS is not set"}));
  EXPECT_TRUE(is_refused({"SLURM_LOCALID=1", type, count, group + "id:4,slots:1"}, {"id:4", "0 to 3"}));
}

TEST(DeviceChoice, RefusesADeviceThatIsNotThere) {
  EXPECT_TRUE(is_refused({"KOKKOS_DEVICE_ID=4"}, {"device-id is 4", "below 4"}));
  EXPECT_TRUE(is_refused({"KOKKOS_DEVICE_ID=2", "KOKKOS_VISIBLE_DEVICES=0,3"}, {"below 2", "KOKKOS_VISIBLE_DEVICES"}));
  for (const std::string list : {"4", "-1", "0,,1", "0,", "a"}) {
    EXPECT_TRUE(is_refused({"HEDDLE_VISIBLE_DEVICES=" + list}, {"HEDDLE_VISIBLE_DEVICES", list.c_str(), "0 to 3"}));
  }
  EXPECT_TRUE(is_refused({"SLURM_LOCALID=first"}, {"SLURM_LOCALID", "\"first\""}));
  EXPECT_TRUE(fails_with([] { detail::choose_device({}, 0, nullptr); }, {"no GPU"}));
}

}  // namespace
}  // namespace heddle::test::device_choice_test
