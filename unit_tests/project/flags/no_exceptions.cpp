// Built with neither exceptions nor RTTI. Kernels run, and an error ends the program with its message.
#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_ErrorReporter.hpp>
#include <Kokkos_Functional.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_SIMD.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_StaticCrsGraph.hpp>
#include <Kokkos_StdAlgorithms.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <Kokkos_Vector.hpp>
#include <csignal>
#include <heddle/containers/sparse_grid.hpp>
#ifdef HEDDLE_ENABLE_MPI
#include <heddle/mpi.hpp>
#endif

namespace {

/// ctest reads no output of a program that a signal ended.
void on_abort(int /*signal*/) { std::_Exit(write(STDERR_FILENO, "aborted\n", 8) > 0 ? 1 : 2); }

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGABRT, on_abort);
  const Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::View<int*> cells("cells", argc > 1 ? -9 : 9);
  Kokkos::parallel_scan(
      9, KOKKOS_LAMBDA(int i, int& sum, bool final) {
        sum += i;
        if (final) cells(i) = sum;
      });
  int total = 0;
  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<>(9, 1),
      KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team, int& sum) { sum += cells(team.league_rank()); },
      total);
  return total == 120 ? 0 : 1;
}
