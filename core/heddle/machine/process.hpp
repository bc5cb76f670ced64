// What a process has been given of its machine.
#pragma once

#include <heddle/machine/cpus.hpp>
#include <heddle/machine/launchers.hpp>

namespace heddle::detail {

struct Process {
  Cpus cpus;        ///< Its affinity mask.
  LocalRank local;  ///< Rank 0 of an unknown number, if no launcher started it.
  Cpus job_cpus;    ///< What the launcher had to share among the ranks. Empty means the whole machine.
};

Process this_process();

}  // namespace heddle::detail
