// WorkGraphPolicy under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/work_graph_policy.hpp>
