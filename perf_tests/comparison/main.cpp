// Runs the cases that are named, or all of them, and prints "name seconds" for each. --once only checks them, with one
// call of each. --list prints each one's name, set and description, and --threads the number of threads.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness.hpp"

namespace comparison {
namespace {

std::map<std::string, Case>& cases() {
  static std::map<std::string, Case> all;
  return all;
}

const char* running = "";
bool timed = true;

}  // namespace

bool add_case(const char* name, const Case& added) noexcept { return cases().emplace(name, added).second; }

double measure(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  long made = 0;
  const auto batch = [&](long calls) {
    const auto start = Clock::now();
    for (long call = 0; call < calls; ++call) work();
    Kokkos::fence();
    made += calls;
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  long calls = 1;
  double best = batch(calls);
  if (timed) {
    while ((best = batch(calls)) < 0.005) calls *= 2;
    for (int again = 0; again < 6; ++again) best = std::min(best, batch(calls));  // Noise only adds time.
  }
  std::printf("%s %.6e\n", running, best / static_cast<double>(calls));
  return static_cast<double>(made);
}

void measure_each_once(std::initializer_list<std::function<void()>> works) {
  double best = HUGE_VAL;
  for (const auto& work : works) {
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    best = std::min(best, timer.seconds());
  }
  std::printf("%s %.6e\n", running, best);
}

void require(double got, double want, double tolerance) {
  if (std::abs(got - want) <= tolerance * std::abs(want)) return;
  throw std::runtime_error("got " + std::to_string(got) + " in place of " + std::to_string(want));
}

void require_each(int count, const Term& got, const Term& want, double tolerance) {
  for (int i = 0; i < count; ++i) require(got(i), want(i), tolerance);
}

double sum_of(int count, const Term& term) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += term(i);
  return sum;
}

void fill_with_noise(double* data, std::size_t count, int seed) {
  Kokkos::parallel_for(
      count, KOKKOS_LAMBDA(int i) { data[i] = noise(i + seed); });
}

Kokkos::View<int*> random_indices(int count, int limit) {
  Kokkos::View<int*> indices("indices", count);
  Kokkos::parallel_for(
      count, KOKKOS_LAMBDA(int i) { indices(i) = static_cast<int>(noise(i) * limit); });
  return indices;
}

}  // namespace comparison

int main(int argc, char** argv) try {
  using namespace comparison;
  const Kokkos::ScopeGuard guard(argc, argv);
  std::vector<std::string> names(argv + 1, argv + argc);
  if (std::erase(names, "--threads") > 0) return std::printf("%d\n", Kokkos::DefaultExecutionSpace().concurrency()) < 0;
  const bool list = std::erase(names, "--list") > 0;
  timed = std::erase(names, "--once") == 0;
  if (names.empty()) {
    for (const auto& entry : cases()) names.push_back(entry.first);
  }
  for (const std::string& name : names) {
    running = name.c_str();
    try {
      if (!cases().contains(name)) throw std::runtime_error("no such case; --list names them");
      const Case& found = cases().at(name);
      if (list)
        std::printf("%s\t%s\t%s\n", running, found.set, found.description);
      else
        found.body();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", running, error.what());
      return 1;
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
