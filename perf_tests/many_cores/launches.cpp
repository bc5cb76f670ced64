// The launches whose cost on many threads crossings.py counts. Each runs twice, and the second is marked on stderr.
#include <Kokkos_Core.hpp>
#include <cstdio>

namespace {

struct Eight {
  double at[8] = {};
  KOKKOS_FUNCTION Eight& operator+=(const Eight& other) {
    for (int k = 0; k < 8; ++k) at[k] += other.at[k];
    return *this;
  }
};

template <class Launch>
void mark(const char* name, const Launch& launch) {
  launch();
  std::fprintf(stderr, "begin %s\n", name);
  launch();
  std::fputs("end\n", stderr);
}

template <class T>
bool count_up(const char* name, int n) {
  T total = 0;
  mark(name, [&] {
    Kokkos::parallel_reduce(
        n, KOKKOS_LAMBDA(int, T& sum) { sum += 1; }, total);
  });
  return total == n;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  using Dynamic = Kokkos::RangePolicy<Kokkos::Schedule<Kokkos::Dynamic>>;
  using Teams = Kokkos::TeamPolicy<>;
  constexpr int n = 1 << 14;
  const Kokkos::View<int> never("never");
  const auto nothing = KOKKOS_LAMBDA(int i) {
    if (i < 0) never() = 1;
  };
  mark("for", [&] { Kokkos::parallel_for(n, nothing); });
  mark("for_dynamic", [&] { Kokkos::parallel_for(Dynamic(0, n), nothing); });
  mark("for_teams", [&] {
    Kokkos::parallel_for(
        Teams(1024, 1), KOKKOS_LAMBDA(const Teams::member_type& team) { nothing(team.league_rank()); });
  });
  bool right = count_up<int>("sum_of_16K_ints", n);
  right &= count_up<double>("sum_of_1K_doubles", 1 << 10);
  right &= count_up<double>("sum_of_16K_doubles", n);
  right &= count_up<double>("sum_of_2M_doubles", 1 << 21);
  Eight total;
  mark("sum_of_16K_structs", [&] {
    Kokkos::parallel_reduce(
        n, KOKKOS_LAMBDA(int, Eight& sum) { sum.at[3] += 1; }, total);
  });
  return right && total.at[3] == n && never() == 0 ? 0 : 1;
}
