// Starting MPI, and questions for it.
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

/// Starts MPI, unless the program has, and then Heddle; and ends what it started. If an exception ends its scope, it
/// leaves MPI unfinished, so that the launcher stops the job and no rank waits for this one for ever.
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

[[nodiscard]] int rank(MPI_Comm comm = MPI_COMM_WORLD);
[[nodiscard]] int size(MPI_Comm comm = MPI_COMM_WORLD);

/// Whether MPI is handed device memory. That is what HEDDLE_MPI_GPU_AWARE says, or else what MPI says of itself.
[[nodiscard]] bool is_gpu_aware();

}  // namespace heddle::mpi
