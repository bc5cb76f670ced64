// Kokkos' header of forward declarations for graphs. Here it gives their full definitions.
#pragma once

#include <Kokkos_Graph.hpp>
