// error: Kokkos_TaskScheduler.hpp is not supported, as Heddle has no tasks
#include <Kokkos_TaskScheduler.hpp>

Kokkos::TaskScheduler<Kokkos::Serial> misuse;
