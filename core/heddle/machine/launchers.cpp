#include <heddle/machine/launchers.hpp>

#include <algorithm>
#include <string>
#include <string_view>

#include <heddle/machine/environment.hpp>

namespace heddle::detail {
namespace {

/// 0 if the variable is unset or holds no number.
int number_in(const char* name) {
  const auto given = variable(name);
  return given ? to_integer(given->text()).value_or(0) : 0;
}

/// Slurm lists the counts of all nodes, as in "4(x2),3".
int slurm_local_ranks() {
  const auto counts = variable("SLURM_STEP_TASKS_PER_NODE");
  const std::string list = counts ? counts->text() : "";
  int node = number_in("SLURM_NODEID");
  for (const std::string_view entry : split(list, ',')) {
    const std::size_t times = entry.find("(x");
    const int nodes =
        times == std::string_view::npos ? 1 : to_integer(split(entry.substr(times + 2), ')')[0]).value_or(1);
    if (node < nodes) return to_integer(entry.substr(0, times)).value_or(0);
    node -= std::max(nodes, 0);
  }
  return 0;
}

/// Flux gives no count for a node, so this is the most that one has when the tasks are spread evenly.
int flux_local_ranks() {
  const int tasks = number_in("FLUX_JOB_SIZE"), nodes = number_in("FLUX_JOB_NNODES");
  return tasks > 0 && nodes > 0 ? (tasks - 1) / nodes + 1 : 0;
}

/// On Cray systems srun sets PALS' ranks too, but only PMI's count.
int pals_local_ranks() {
  const int own = number_in("PALS_LOCAL_SIZE");
  return own > 0 ? own : number_in("PMI_LOCAL_SIZE");
}

/// The variables that hold a rank, each null if there is none.
struct Launcher {
  const char* local_rank;
  int (*local_ranks)();
  const char* world_rank;
  bool (*applies)() = [] { return true; };
};

/// A rank inherits the variables of whatever started its launcher, so those that run inside others come first.
constexpr Launcher launchers[] = {
    // Any launcher may start Flux's daemons. But a Flux job of one task may itself be an mpirun.
    {"FLUX_TASK_LOCAL_ID", flux_local_ranks, "FLUX_TASK_RANK", [] { return number_in("FLUX_JOB_SIZE") > 1; }},
    {"OMPI_COMM_WORLD_LOCAL_RANK", [] { return number_in("OMPI_COMM_WORLD_LOCAL_SIZE"); }, "OMPI_COMM_WORLD_RANK"},
    {"MV2_COMM_WORLD_LOCAL_RANK", [] { return number_in("MV2_COMM_WORLD_LOCAL_SIZE"); }, "MV2_COMM_WORLD_RANK"},
    {"MVP_COMM_WORLD_LOCAL_RANK", [] { return number_in("MVP_COMM_WORLD_LOCAL_SIZE"); }, "MVP_COMM_WORLD_RANK"},
    // Hydra's world rank has one of two names that are not its own. It sets the first only with -pmi-port.
    {nullptr, nullptr, "PMI_ID", [] { return variable("MPI_LOCALRANKID") && variable("PMI_PORT"); }},
    {"MPI_LOCALRANKID", [] { return number_in("MPI_LOCALNRANKS"); }, "PMI_RANK",
     [] { return variable("MPI_LOCALRANKID").has_value(); }},
    {"JSM_NAMESPACE_LOCAL_RANK", [] { return number_in("JSM_NAMESPACE_LOCAL_SIZE"); }, "JSM_NAMESPACE_RANK"},
    {"PALS_LOCAL_RANKID", pals_local_ranks, "PALS_RANKID"},
    {"FLUX_TASK_LOCAL_ID", flux_local_ranks, "FLUX_TASK_RANK"},
    {nullptr, nullptr, "ALPS_APP_PE"},
    {nullptr, nullptr, "PMIX_RANK"},
    {"PMI_LOCAL_RANK", [] { return number_in("PMI_LOCAL_SIZE"); }, "PMI_RANK"},
    {"SLURM_LOCALID", slurm_local_ranks, nullptr},
    // Slurm also numbers a batch script, which is not a job step.
    {nullptr, nullptr, "SLURM_PROCID", [] { return variable("SLURM_STEP_NUM_TASKS").has_value(); }},
};

std::optional<int> rank_in(const char* name) {
  const auto given = name != nullptr ? variable(name) : std::nullopt;
  if (!given || given->value == "-1") return std::nullopt;  // A launcher's way to say that it does not know.
  return given->integer(0);
}

}  // namespace

std::optional<LocalRank> local_rank() {
  constexpr int most_ranks = 1 << 16;
  for (const Launcher& launcher : launchers) {
    const auto rank = launcher.applies() ? rank_in(launcher.local_rank) : std::nullopt;
    if (!rank) continue;
    const int ranks = launcher.local_ranks();
    return LocalRank{*rank, *rank < ranks && ranks <= most_ranks ? ranks : 0};
  }
  return std::nullopt;
}

std::optional<int> world_rank() {
  for (const Launcher& launcher : launchers) {
    if (const auto rank = launcher.applies() ? rank_in(launcher.world_rank) : std::nullopt) return rank;
  }
  return std::nullopt;
}

}  // namespace heddle::detail
