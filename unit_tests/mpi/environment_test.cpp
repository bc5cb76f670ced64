// What Heddle learns from the launcher and from MPI's library.
#include <gtest/gtest.h>

#include <cstdio>
#include <optional>

#include <heddle/machine/launchers.hpp>
#include <heddle/mpi/cuda_support.hpp>
#include <heddle/mpi/runtime.hpp>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include "placement/variables.hpp"

namespace heddle::test::environment_test {

/// While a test sets one of these, it is the answer in place of MPI's own.
struct Answers {
  const char* version = nullptr;
  std::optional<int> cuda;  ///< A negative one is an error.
} answers;

}  // namespace heddle::test::environment_test

// MPI's profiling interface lets a program put its own functions before the library's.
int MPI_Get_library_version(char* version, int* resultlen) {
  const char* const text = heddle::test::environment_test::answers.version;
  if (text == nullptr) return PMPI_Get_library_version(version, resultlen);
  *resultlen = std::snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", text);
  return MPI_SUCCESS;
}

#if defined(MPIX_GPU_SUPPORT_CUDA)
int MPIX_GPU_query_support(int gpu_type, int* is_supported) {
  const std::optional<int> cuda = heddle::test::environment_test::answers.cuda;
  if (!cuda || gpu_type != MPIX_GPU_SUPPORT_CUDA) return PMPIX_GPU_query_support(gpu_type, is_supported);
  *is_supported = *cuda;
  if (*cuda >= 0) return MPI_SUCCESS;
  MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
  return MPI_ERR_OTHER;
}
#endif

namespace heddle::test::environment_test {
namespace {

TEST(Launcher, GivesTheRanksThatMpiDoes) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const detail::LocalRank local = detail::local_rank().value_or(detail::LocalRank{-1, -1});
  EXPECT_EQ(local.rank, mpi::rank(node));
  EXPECT_EQ(local.ranks, mpi::size(node));
  EXPECT_EQ(detail::world_rank(), mpi::rank());
  MPI_Comm_free(&node);
}

bool supports_cuda_with(const Answers& given, std::initializer_list<std::string> entries = {}) {
  const Variables variables(entries);
  answers = given;
  const bool supported = detail::wire::supports_cuda();
  answers = {};
  return supported;
}

TEST(CudaSupport, OfCrayMpichIsWhatItsVariableSays) {
  const Answers cray{"MPI VERSION    : CRAY MPICH version 8.1.28.15 (ANL base 3.4a2)", 0};
  EXPECT_TRUE(supports_cuda_with(cray, {"MPICH_GPU_SUPPORT_ENABLED=1"}));
  EXPECT_FALSE(supports_cuda_with(cray, {"MPICH_GPU_SUPPORT_ENABLED=0"}));
  EXPECT_FALSE(supports_cuda_with(cray));
}

#if defined(MPIX_GPU_SUPPORT_CUDA) || defined(MPIX_CUDA_AWARE_SUPPORT)
TEST(CudaSupport, OfAnyOtherMpiIsItsOwnAnswer) {
  const bool own = MPIX_Query_cuda_support() == 1;
  EXPECT_EQ(supports_cuda_with({"Another MPI", {}}), own);
  EXPECT_EQ(supports_cuda_with({"Another MPI", {}}, {"MPICH_GPU_SUPPORT_ENABLED=1"}), own);
}
#endif

#ifdef MPIX_GPU_SUPPORT_CUDA
TEST(CudaSupport, OfMpichIsAskedForAndAFailureMeansNone) {
  EXPECT_TRUE(supports_cuda_with({"MPICH Version: 4.0.2", 1}));
  EXPECT_FALSE(supports_cuda_with({"MPICH Version: 4.0.2", 0}));
  EXPECT_FALSE(supports_cuda_with({"MPICH Version: 3.4.3", -1}));
}
#endif

}  // namespace
}  // namespace heddle::test::environment_test
