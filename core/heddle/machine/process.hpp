// What a process has been given of its machine.
#pragma once

#include <heddle/machine/cpus.hpp>
#include <heddle/machine/environment.hpp>

namespace heddle::detail {

struct Process {
  Cpus cpus;        ///< Its mask.
  LocalRank local;  ///< Rank 0 of an unknown number, if it is no rank.
  Cpus job_cpus;    ///< What the launcher had to share among the ranks. Empty means the whole machine.
};

Process this_process();

}  // namespace heddle::detail
