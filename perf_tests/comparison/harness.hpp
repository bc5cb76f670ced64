// Self-checking cases on the Kokkos API, so that one source can be timed on two libraries. They need a host space.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <initializer_list>

namespace comparison {

static_assert(Kokkos::SpaceAccessibility<Kokkos::HostSpace, Kokkos::DefaultExecutionSpace::memory_space>::accessible,
              "the comparison needs a library whose default execution space is on the host");

struct Case {
  const char *set, *description;
  void (*body)();
};
bool add_case(const char* name, const Case& added) noexcept;

/// Defines a case. It calls `measure` once, and then checks what the work left behind.
#define COMPARISON_CASE(set, name, description)                                         \
  void name();                                                                          \
  [[maybe_unused]] const bool name##_added = add_case(#name, {set, description, name}); \
  void name()

/// A kind of kernel that applications have.
#define TYPICAL_CASE(name, description) COMPARISON_CASE("typical", name, description)
/// A kernel that works against one of Heddle's techniques.
#define ADVERSARIAL_CASE(name) COMPARISON_CASE("adversarial", name, "")

/// Prints the time of one call of `work`, and returns how many calls were made.
double measure(const std::function<void()>& work);

/// Calls each of these, which do the same work, once, and prints the least time.
void measure_each_once(std::initializer_list<std::function<void()>> works);

/// Throws unless `got` is within a relative `tolerance` of `want`. NaN never passes.
void require(double got, double want, double tolerance = 1e-9);

using Term = std::function<double(int)>;
void require_each(int count, const Term& got, const Term& want, double tolerance = 1e-9);
double sum_of(int count, const Term& term);

using Vector = Kokkos::View<double*>;

/// Three vectors of this length fit in the second-level caches of two cores.
inline constexpr int cached = 1 << 15;

KOKKOS_INLINE_FUNCTION std::uint64_t mix(std::uint64_t x) {
  x = (x + 1) * 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 31)) * 0xbf58476d1ce4e5b9ULL;
  return x ^ (x >> 29);
}

/// A value in [0, 1) after `steps` dependent steps, which stand for a long iteration.
KOKKOS_INLINE_FUNCTION double noise(std::int64_t seed, int steps = 1) {
  auto x = static_cast<std::uint64_t>(seed);
  for (int step = 0; step < steps; ++step) x = mix(x);
  return static_cast<double>(x >> 40) / (1 << 24);
}

void fill_with_noise(double* data, std::size_t count, int seed);

template <class View = Vector, class... Extents>
View noisy(int seed, Extents... extents) {
  View view("noise", extents...);
  fill_with_noise(view.data(), view.span(), seed);
  return view;
}

/// `count` values from 0 to `limit` - 1.
Kokkos::View<int*> random_indices(int count, int limit);

}  // namespace comparison
