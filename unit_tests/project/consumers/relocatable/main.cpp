// Kernels that use the functions, virtual functions and variables of another file.
#include <cstdio>

#include "shapes.hpp"

#ifdef EXPECT_THE_MACRO
#ifndef KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE
#error Kokkos programs are not told of relocatable device code
#endif
#endif

KOKKOS_FUNCTION int read_base() {
  KOKKOS_IF_ON_DEVICE((return base;))
  KOKKOS_IF_ON_HOST((return 0;))
}

int main() {
  const Kokkos::ScopeGuard guard;
  const Kokkos::View<Triangle> room(Kokkos::view_alloc("room", Kokkos::WithoutInitializing));
  const Kokkos::View<Kokkos::complex<double>, Kokkos::SharedSpace> total("total");
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) { new (room.data()) Triangle; });
  const Shape* const shape = room.data();
  const Kokkos::View<int, Kokkos::SharedSpace> sum("sum");
  Kokkos::parallel_for(
      200, KOKKOS_LAMBDA(int i) {
        Kokkos::atomic_add(&sum(), i == 0 ? read_base() : 0);
        Kokkos::atomic_add(&sum(), square(i % 3) + shape->corners());
        // Updates are lost unless both files take the same lock.
        if (i % 2 == 0)
          step(total.data());
        else
          Kokkos::atomic_add(total.data(), Kokkos::complex<double>(1, 1));
      });
  Kokkos::fence();
  std::printf("sum %d, total %g %g\n", sum(), total().real(), total().imag());
  return 0;
}
