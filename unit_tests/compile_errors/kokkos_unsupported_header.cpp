// error: Kokkos_Graph.hpp is not supported, as Heddle has no graphs of kernels
#include <Kokkos_Graph.hpp>

auto misuse = Kokkos::Experimental::create_graph([](const auto&) {});
