// Declares the classes of graphs, by defining them.
#pragma once

#include <Kokkos_Graph.hpp>
