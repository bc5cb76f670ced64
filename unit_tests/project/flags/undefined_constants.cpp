// Built unoptimised, where a reference to an in-class constant that has no definition does not link.
#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_ErrorReporter.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>

namespace constants {

using namespace Kokkos;
using Host = DefaultHostExecutionSpace;

struct Undefined {
  static const int four = 4;
};
struct __attribute__((packed)) Packed {
  char before = 0;
  int four = 4;
};
struct BitField {
  int four : 5 = 4;
};
struct Uncopyable {
  std::atomic<int> four{4};
};

int wrong = 0;

void expect(bool holds, const char* what) {
  if (!holds) std::fprintf(stderr, "wrong: %s\n", what);
  wrong += holds ? 0 : 1;
}
#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__)

struct Count {
  using execution_space = Host;
  int* calls;
  void operator()(int /*i*/) const { atomic_inc(calls); }
  void operator()(int /*i*/, int& sum) const { ++sum; }
  void operator()(int /*i*/, int& sum, bool /*final*/) const { ++sum; }
};

template <class Given>
void check_launches(Given given) {
  int calls = 0, sums[4] = {};
  const Count count{&calls};
  parallel_for(given.four, count);
  parallel_for("count", given.four, count);
  parallel_reduce(given.four, count, sums[0]);
  parallel_reduce("count", given.four, count, sums[1]);
  parallel_scan(given.four, count, sums[2]);
  parallel_scan("count", given.four, count, sums[3]);
  EXPECT(calls == 8 && sums[0] == 4 && sums[1] == 4 && sums[2] == 4 && sums[3] == 4);

  EXPECT(RangePolicy<Host>(given.four, given.four).end() == 4);
  EXPECT(MDRangePolicy<Host, Rank<2>>({0, given.four}, {given.four, 9}, {given.four, 1}).m_upper[0] == 4);
  TeamPolicy<Host> teams(given.four, given.four, given.four);
  EXPECT(teams.set_scratch_size(0, PerTeam(given.four), PerThread(given.four)).scratch_size(0) == 20);
}

template <class Array, class Given>
void check_extents(Given& given) {
  Array array("array", given.four, 1);
  resize(array, given.four, 2);
  realloc(WithoutInitializing, array, given.four, 3);
  const Array other(view_alloc("other"), 1, given.four);
  if constexpr (requires { array.subview(); }) {
    EXPECT(array.subview().size() == 12 && other.subview().size() == 4);
  } else {
    EXPECT(array.extent(0) == 4 && array.extent(1) == 3 && other.extent(1) == 4 && array.extent(given.four) == 1);
  }
  if constexpr (requires { array.resize(1, 1); }) {
    array.resize(given.four, 1);
    array.realloc(view_alloc(), given.four, 1);
  }
}

template <class Given>
void check_containers(Given given) {
  check_extents<View<int**, Host>>(given);
  check_extents<DynRankView<int, Host>>(given);
  check_extents<DualView<int**, Host>>(given);
  check_extents<Experimental::ScatterView<int**, LayoutRight, Host>>(given);
  EXPECT(Experimental::OffsetView<int*, Host>("offset", {given.four, given.four}).end(0) == 5);
  EXPECT(Experimental::DynamicView<int*, Host>("dynamic", given.four, given.four).chunk_size() == 4);
  EXPECT(UnorderedMap<int, int, Host>(given.four).capacity() >= 4);
  EXPECT(Bitset<Host>(given.four).size() == 4);
  EXPECT(Experimental::ErrorReporter<int, Host>(given.four).add_report(given.four, given.four));
}

template <class Given>
void check() {
  check_launches(Given());
  check_containers(Given());
}

}  // namespace constants

int main(int argc, char** argv) {
  using namespace constants;
  const ScopeGuard guard(argc, argv);
  check<Undefined>();
  check<Packed>();
  check<BitField>();
  check<Uncopyable>();
  EXPECT(Experimental::cast_to_half(Undefined::four) == 4.0F);
  return wrong;
}
