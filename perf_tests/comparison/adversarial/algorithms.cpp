// The standard-like algorithms and sorts, on data that suits a plain loop.
#include <Kokkos_Sort.hpp>
#include <Kokkos_StdAlgorithms.hpp>
#include <algorithm>

#include "../harness.hpp"

namespace comparison::adversarial {
namespace {

namespace standard = Kokkos::Experimental;
using Space = Kokkos::DefaultExecutionSpace;
constexpr int view_size = 1 << 18;

ADVERSARIAL_CASE(std_copy) {
  const Vector x = noisy(0, view_size), z("z", view_size);
  measure([&] { standard::copy(Space(), x, z); });
  require_each(view_size, z, x);
}

ADVERSARIAL_CASE(std_min_element) {
  const Vector x = noisy(0, view_size);
  double least = 0;
  measure([&] { least = *standard::min_element(Space(), x); });
  require(least, *std::min_element(x.data(), x.data() + view_size));
}

ADVERSARIAL_CASE(std_minmax_element) {
  const Vector x = noisy(0, view_size);
  double spread = 0;
  measure([&] {
    const auto both = standard::minmax_element(Space(), x);
    spread = *both.second - *both.first;
  });
  require(spread,
          *std::max_element(x.data(), x.data() + view_size) - *std::min_element(x.data(), x.data() + view_size));
}

ADVERSARIAL_CASE(std_find_the_last) {
  const Vector x = noisy(0, view_size);
  x(view_size - 1) = 2;
  double place = 0;
  measure([&] { place = static_cast<double>(standard::find(Space(), x, 2.0) - standard::begin(x)); });
  require(place, view_size - 1);
}

ADVERSARIAL_CASE(std_unique) {
  const auto bits = random_indices(view_size, 2);
  const Kokkos::View<int*> work("work", view_size);
  double kept = 0;
  measure([&] {
    Kokkos::deep_copy(work, bits);
    kept = static_cast<double>(standard::unique(Space(), work) - standard::begin(work));
  });
  require(kept, sum_of(view_size, [&](int i) { return i == 0 || bits(i) != bits(i - 1); }));
}

ADVERSARIAL_CASE(std_inclusive_scan) {
  const Vector x = noisy(0, view_size), z("z", view_size);
  measure([&] { standard::inclusive_scan(Space(), x, z); });
  require(z(view_size - 1), sum_of(view_size, x));
}

void sort_copies_of(const Vector& keys) {
  const int count = keys.extent_int(0);
  const Vector work("work", count);
  measure([&] {
    Kokkos::deep_copy(work, keys);
    Kokkos::sort(work);
  });
  std::sort(keys.data(), keys.data() + count);
  require_each(count, work, keys);
}
ADVERSARIAL_CASE(sort_100) { sort_copies_of(noisy(0, 100)); }
ADVERSARIAL_CASE(sort_2000) { sort_copies_of(noisy(0, 2000)); }
ADVERSARIAL_CASE(sort_nearly_sorted) {
  const Vector keys = noisy(0, cached);
  for (int i = 0; i < cached; ++i) keys(i) += 0.6 * i;
  sort_copies_of(keys);
}

}  // namespace
}  // namespace comparison::adversarial
