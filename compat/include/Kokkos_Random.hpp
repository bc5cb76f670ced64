// Heddle's random numbers under Kokkos' names.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/algorithms/random.hpp>
