// A program with the habits of existing Kokkos codes: it reopens the namespace and includes no standard header.
#include <Kokkos_Core.hpp>
#include <Kokkos_Timer.hpp>

struct Tally {
  int count = 0;
  KOKKOS_FUNCTION Tally& operator+=(const Tally& other) {
    count += other.count;
    return *this;
  }
};

namespace Kokkos {
template <>
struct reduction_identity<Tally> {
  KOKKOS_FORCEINLINE_FUNCTION static Tally sum() { return {}; }
};
}  // namespace Kokkos

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::View<int*> ones("ones", 100);
  Kokkos::deep_copy(ones, 1);

  Tally tally;
  Kokkos::parallel_reduce(
      "count", 100, KOKKOS_LAMBDA(int i, Tally& partial) { partial.count += ones(i); }, Kokkos::Sum<Tally>(tally));

  const std::string space = Kokkos::DefaultExecutionSpace::name();
  std::printf("Kokkos %d on %s\n", KOKKOS_VERSION, space.c_str());
  return tally.count == 100 ? EXIT_SUCCESS : EXIT_FAILURE;
}
