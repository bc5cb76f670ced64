// GraphNodeRef under Kokkos' name.
#pragma once

#include <Kokkos_Graph.hpp>
