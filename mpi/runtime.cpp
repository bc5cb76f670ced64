#include <heddle/mpi/runtime.hpp>

#include <exception>

#include <heddle/machine/environment.hpp>
#include <heddle/mpi/checks.hpp>
#include <heddle/mpi/cuda_support.hpp>
#include <heddle/runtime/runtime.hpp>

namespace heddle::mpi {

namespace wire = detail::wire;

ScopeGuard::ScopeGuard(int& argc, char* argv[]) : exceptions_(std::uncaught_exceptions()) {
  const wire::Site site{"mpi::ScopeGuard"};
  if (wire::phase() == detail::Phase::before) {
    int provided = 0;
    site.check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
    started_mpi_ = true;
  }
  site.require_running(MPI_COMM_WORLD);
  initialize(argc, argv);
}

ScopeGuard::~ScopeGuard() {
  if (is_initialized()) finalize();
  if (started_mpi_ && std::uncaught_exceptions() <= exceptions_ && wire::phase() == detail::Phase::running)
    MPI_Finalize();
}

int rank(MPI_Comm comm) { return wire::Site{"mpi::rank"}.ask(MPI_Comm_rank, comm); }
int size(MPI_Comm comm) { return wire::Site{"mpi::size"}.ask(MPI_Comm_size, comm); }

bool is_gpu_aware() {
  wire::Site{"mpi::is_gpu_aware"}.require_running(MPI_COMM_WORLD);
  if (const auto given = detail::variable("HEDDLE_MPI_GPU_AWARE")) return given->boolean();
#ifdef HEDDLE_ENABLE_CUDA
  static const bool supported = wire::supports_cuda();  // Every message asks.
  return supported;
#else
  return false;
#endif
}

}  // namespace heddle::mpi
