#include <heddle/machine/process.hpp>

#include <algorithm>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <heddle/machine/system.hpp>

namespace heddle::detail {
namespace {

/// An OpenMP runtime that binds has confined the first thread before main begins. Its places show what there was.
Cpus process_cpus() {
  Cpus cpus = thread_cpus();
#ifdef _OPENMP
  if (omp_get_proc_bind() == omp_proc_bind_false) return cpus;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    Cpus ids(static_cast<unsigned>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, ids.data());
    std::sort(ids.begin(), ids.end());
    cpus = in_either(cpus, ids);
  }
#endif
  return cpus;
}

}  // namespace

Process this_process() {
  const LocalRank local = local_rank().value_or(LocalRank());
  return {process_cpus(), local, local.ranks > 1 ? launcher_cpus() : Cpus()};
}

}  // namespace heddle::detail
