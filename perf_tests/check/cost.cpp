// One kernel on Check, or on Serial in a build without it, for check_cost.py: heddle_check_cost KERNEL ELEMENTS
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

#include <heddle/core.hpp>

namespace {

using namespace heddle;

#ifdef HEDDLE_ENABLE_CHECK
using Space = Check;
#else
using Space = Serial;
#endif

/// The seconds of the quickest launch, or 0 if the element that it leaves in `probe` is not the one expected.
template <class Policy, class Kernel, class Probe>
double time_of(const Policy& policy, const Kernel& kernel, const Probe& probe, double expected) {
  double best = HUGE_VAL;
  for (int round = 0; round < 4; ++round) {
    const Timer timer;
    parallel_for(policy, kernel);
    fence();
    best = std::min(best, timer.seconds());
  }
  double found = 0;
  deep_copy(found, probe);
  return found == expected ? best : 0;
}

double triad(int n) {
  const View<double*, Space> a("a", n), b("b", n), c("c", n);
  deep_copy(b, 1);
  deep_copy(c, 2);
  return time_of(
      RangePolicy<Space>(0, n), [=](int i) { a(i) = b(i) + 3 * c(i); }, subview(a, n / 2), 7);
}

double stencil1d(int n) {
  const View<double*, Space> in("in", n), out("out", n);
  deep_copy(in, 1);
  return time_of(
      RangePolicy<Space>(1, n - 1), [=](int i) { out(i) = 2 * in(i) + in(i - 1) + in(i + 1); }, subview(out, n / 2), 4);
}

double stencil2d(int elements) {
  const auto n = static_cast<int>(std::lround(std::sqrt(elements)));
  const View<double**, Space> in("in", n, n), out("out", n, n);
  deep_copy(in, 1);
  return time_of(
      MDRangePolicy<Space, Rank<2>>({1, 1}, {n - 1, n - 1}),
      [=](int i, int j) { out(i, j) = 2 * in(i, j) + in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1); },
      subview(out, n / 2, n / 2), 6);
}

double stencil3d(int elements) {
  const auto n = static_cast<int>(std::lround(std::cbrt(elements)));
  const View<double***, Space> in("in", n, n, n), out("out", n, n, n);
  deep_copy(in, 1);
  return time_of(
      MDRangePolicy<Space, Rank<3>>({1, 1, 1}, {n - 1, n - 1, n - 1}),
      [=](int i, int j, int k) {
        out(i, j, k) = 2 * in(i, j, k) + in(i - 1, j, k) + in(i + 1, j, k) + in(i, j - 1, k) + in(i, j + 1, k) +
                       in(i, j, k - 1) + in(i, j, k + 1);
      },
      subview(out, n / 2, n / 2, n / 2), 8);
}

}  // namespace

int main(int argc, char** argv) {
  const ScopeGuard guard(argc, argv);
  const std::map<std::string_view, double (*)(int)> kernels = {
      {"triad", triad}, {"stencil1d", stencil1d}, {"stencil2d", stencil2d}, {"stencil3d", stencil3d}};
  if (argc != 3 || !kernels.contains(argv[1]) || std::atoi(argv[2]) < 27) {
    std::fputs("usage: heddle_check_cost triad|stencil1d|stencil2d|stencil3d ELEMENTS (27 or more)\n", stderr);
    return 2;
  }
  const double seconds = kernels.at(argv[1])(std::atoi(argv[2]));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.6g %ld\n", seconds, usage.ru_maxrss);
  return seconds > 0 ? 0 : 1;
}
