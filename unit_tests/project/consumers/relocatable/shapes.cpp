#include "shapes.hpp"

KOKKOS_RELOCATABLE_FUNCTION int square(int n) { return n * n; }

KOKKOS_FUNCTION int Shape::corners() const { return 0; }
KOKKOS_FUNCTION int Triangle::corners() const { return 3; }

KOKKOS_RELOCATABLE_FUNCTION void step(Kokkos::complex<double>* total) {
  Kokkos::atomic_add(total, Kokkos::complex<double>(1, 1));
}

__device__ int base = 1000;
