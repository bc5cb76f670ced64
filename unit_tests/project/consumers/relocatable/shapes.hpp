// What shapes.cpp defines for the kernels of main.cpp.
#pragma once

#include <Kokkos_Core.hpp>

KOKKOS_RELOCATABLE_FUNCTION int square(int n);

struct Shape {
  KOKKOS_FUNCTION virtual int corners() const;
};
struct Triangle : Shape {
  KOKKOS_FUNCTION int corners() const override;
};

/// Adds 1 + i atomically, which takes a lock.
KOKKOS_RELOCATABLE_FUNCTION void step(Kokkos::complex<double>* total);

extern __device__ int base;
