// The ranks that each launcher's variables give, alone and inside another launcher's job.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include <heddle/machine/launchers.hpp>

#include "placement/variables.hpp"

namespace heddle::test::launchers_test {
namespace {

using Entries = std::vector<std::string>;

/// An entry of `inner` hides one of the same name in `outer`, since getenv finds the first.
std::string ranks_with(Entries inner, const Entries& outer = {}) {
  inner.insert(inner.end(), outer.begin(), outer.end());
  const Variables variables(inner);
  const auto local = detail::local_rank();
  const auto world = detail::world_rank();
  return (world ? std::to_string(*world) : "none") + ", local " +
         (local ? std::to_string(local->rank) + " of " + std::to_string(local->ranks) : "none");
}

// Each is what the second of four ranks on the second of two nodes sees.
const char* const sixth = "5, local 1 of 4";
const Entries open_mpi = {"OMPI_COMM_WORLD_RANK=5", "OMPI_COMM_WORLD_LOCAL_RANK=1", "OMPI_COMM_WORLD_LOCAL_SIZE=4"};
const Entries mvapich = {"MV2_COMM_WORLD_RANK=5", "MV2_COMM_WORLD_LOCAL_RANK=1", "MV2_COMM_WORLD_LOCAL_SIZE=4"};
const Entries mvapich_3 = {"MVP_COMM_WORLD_RANK=5", "MVP_COMM_WORLD_LOCAL_RANK=1", "MVP_COMM_WORLD_LOCAL_SIZE=4"};
const Entries hydra = {"PMI_RANK=5", "MPI_LOCALRANKID=1", "MPI_LOCALNRANKS=4"};
const Entries hydra_by_port = {"PMI_ID=5", "PMI_PORT=node:1", "MPI_LOCALRANKID=1", "MPI_LOCALNRANKS=4"};
const Entries jsrun = {"JSM_NAMESPACE_RANK=5", "JSM_NAMESPACE_LOCAL_RANK=1", "JSM_NAMESPACE_LOCAL_SIZE=4"};
const Entries pals = {"PALS_RANKID=5", "PALS_LOCAL_RANKID=1", "PALS_LOCAL_SIZE=4"};
const Entries flux = {"FLUX_TASK_RANK=5", "FLUX_TASK_LOCAL_ID=1", "FLUX_JOB_SIZE=8", "FLUX_JOB_NNODES=2"};
const Entries cray_pmi = {"PMI_RANK=5", "PMI_LOCAL_RANK=1", "PMI_LOCAL_SIZE=4"};
const Entries srun = {"SLURM_PROCID=5", "SLURM_LOCALID=1", "SLURM_NODEID=1", "SLURM_STEP_NUM_TASKS=8",
                      "SLURM_STEP_TASKS_PER_NODE=4(x2)"};

// What a script or a launcher's daemon passes on.
const Entries batch_script = {"SLURM_PROCID=0", "SLURM_LOCALID=0", "SLURM_NODEID=0", "SLURM_TASKS_PER_NODE=4(x2)"};
const Entries srun_daemon = {
    "SLURM_PROCID=1", "SLURM_LOCALID=0", "SLURM_NODEID=1", "SLURM_STEP_NUM_TASKS=2", "SLURM_STEP_TASKS_PER_NODE=1(x2)",
    "PMIX_RANK=1",    "PMI_RANK=1"};
const Entries pals_daemon = {"PALS_RANKID=1", "PALS_LOCAL_RANKID=0", "PALS_LOCAL_SIZE=1",
                             "PMI_RANK=1",    "PMI_LOCAL_RANK=0",    "PMI_LOCAL_SIZE=1"};
const Entries open_mpi_daemon = {"OMPI_COMM_WORLD_RANK=1", "OMPI_COMM_WORLD_LOCAL_RANK=0",
                                 "OMPI_COMM_WORLD_LOCAL_SIZE=1"};
const Entries hydra_daemon = {"PMI_RANK=1", "MPI_LOCALRANKID=0", "MPI_LOCALNRANKS=1"};
const Entries one_flux_task = {"FLUX_TASK_RANK=0", "FLUX_TASK_LOCAL_ID=0", "FLUX_JOB_SIZE=1", "FLUX_JOB_NNODES=1"};

TEST(Launchers, EachGivesItsRanksAloneAndInASlurmScript) {
  for (const Entries& launcher :
       {open_mpi, mvapich, mvapich_3, hydra, hydra_by_port, jsrun, pals, flux, cray_pmi, srun}) {
    EXPECT_EQ(ranks_with(launcher), sixth) << launcher[0];
    EXPECT_EQ(ranks_with(launcher, batch_script), sixth) << launcher[0];
  }
}

TEST(Launchers, SomeGiveOnlyAPart) {
  EXPECT_EQ(ranks_with({}), "none, local none");
  EXPECT_EQ(ranks_with(batch_script), "none, local 0 of 0");
  EXPECT_EQ(ranks_with({"ALPS_APP_PE=5"}), "5, local none");
  EXPECT_EQ(ranks_with({"PMIX_RANK=5"}), "5, local none");
  EXPECT_EQ(ranks_with({"PMI_RANK=5"}), "5, local none");
  EXPECT_EQ(ranks_with({"PMI_RANK=-1", "MPI_LOCALRANKID=-1"}, srun), sixth);
}

TEST(Launchers, TheInnerOneWins) {
  for (const Entries& inner : {open_mpi, mvapich, hydra, hydra_by_port, pals, flux}) {
    EXPECT_EQ(ranks_with(inner, srun_daemon), sixth) << inner[0];
  }
  for (const Entries& inner : {open_mpi, mvapich, hydra, flux}) {
    EXPECT_EQ(ranks_with(inner, pals_daemon), sixth) << inner[0];
    EXPECT_EQ(ranks_with(inner, one_flux_task), sixth) << inner[0];
  }
  EXPECT_EQ(ranks_with(flux, open_mpi_daemon), sixth);
  EXPECT_EQ(ranks_with(flux, hydra_daemon), sixth);
  EXPECT_EQ(ranks_with(one_flux_task, srun), "0, local 0 of 1");
}

TEST(Launchers, SrunOnACrayGivesPalsRanksAndPmisCount) {
  EXPECT_EQ(ranks_with({"PALS_RANKID=5", "PALS_LOCAL_RANKID=1", "PMI_LOCAL_RANK=1", "PMI_LOCAL_SIZE=4"}, srun), sixth);
  EXPECT_EQ(ranks_with({"PALS_RANKID=5"}, srun), sixth);
}

TEST(Launchers, SlurmListsACountForEachNode) {
  EXPECT_EQ(ranks_with({"SLURM_STEP_TASKS_PER_NODE=4(x2),3"}, srun), sixth);
  EXPECT_EQ(ranks_with({"SLURM_STEP_TASKS_PER_NODE=4(x2),3", "SLURM_NODEID=2"}, srun), "5, local 1 of 3");
  EXPECT_EQ(ranks_with({"SLURM_STEP_TASKS_PER_NODE=6", "SLURM_NODEID=0"}, srun), "5, local 1 of 6");
}

TEST(Launchers, FluxTasksAreTakenToBeSpreadEvenly) {
  EXPECT_EQ(ranks_with({"FLUX_JOB_NNODES=1"}, flux), "5, local 1 of 8");
  EXPECT_EQ(ranks_with({"FLUX_JOB_SIZE=7"}, flux), sixth);
}

TEST(Launchers, ACountThatCannotBeRightIsUnknown) {
  EXPECT_EQ(ranks_with({"MPI_LOCALNRANKS=1"}, hydra), "5, local 1 of 0");
  EXPECT_EQ(ranks_with({"PALS_LOCAL_SIZE=many"}, pals), "5, local 1 of 0");
  EXPECT_EQ(ranks_with({"FLUX_JOB_NNODES=0"}, flux), "5, local 1 of 0");
}

}  // namespace
}  // namespace heddle::test::launchers_test
