// Starts and ends MPI, and asks it for ranks and for GPU support.
#pragma once

// MPI dropped its C++ bindings in version 3, and they would bring the standard streams.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#include <mpi.h>

namespace heddle::mpi {

/// Starts MPI, unless the program has, and then Heddle. The destructor ends what was started. During stack unwinding it
/// skips `MPI_Finalize`, so that the launcher stops the job and no rank waits for this one for ever.
class [[nodiscard]] ScopeGuard {
 public:
  ScopeGuard(int& argc, char* argv[]);
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();

 private:
  bool started_mpi_ = false;
  int exceptions_;
};

/// This process's rank in `comm`. Throws if MPI is not running.
[[nodiscard]] int rank(MPI_Comm comm = MPI_COMM_WORLD);
/// The number of ranks in `comm`. Throws if MPI is not running.
[[nodiscard]] int size(MPI_Comm comm = MPI_COMM_WORLD);

/// Whether device memory is given to MPI directly, with no copy on the host. The environment variable
/// `HEDDLE_MPI_GPU_AWARE` decides if it is set, and otherwise MPI is asked.
[[nodiscard]] bool is_gpu_aware();

}  // namespace heddle::mpi
