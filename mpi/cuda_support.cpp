#include <heddle/mpi/cuda_support.hpp>

#include <string_view>

#include <heddle/machine/environment.hpp>
#include <heddle/mpi/checks.hpp>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace heddle::detail::wire {
namespace {

/// No macro can tell: a program that was built with MPICH may run with Cray's library in its place.
bool is_cray_mpich() {
  char version[MPI_MAX_LIBRARY_VERSION_STRING + 1] = {};
  int length = 0;
  MPI_Get_library_version(version, &length);
  return std::string_view(version).find("CRAY MPICH") != std::string_view::npos;
}

}  // namespace

bool supports_cuda() {
  if (is_cray_mpich()) {
    const auto enabled = variable("MPICH_GPU_SUPPORT_ENABLED");
    return enabled && enabled->value == "1";
  }
#if defined(MPIX_GPU_SUPPORT_CUDA)
  // In MPICH 3.4 without GPU support this call fails, and MPIX_Query_cuda_support aborts on that.
  const ReturnErrors returning(MPI_COMM_WORLD);
  int supported = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported != 0;
#elif defined(MPIX_CUDA_AWARE_SUPPORT)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

}  // namespace heddle::detail::wire
