// Heddle's standard-like algorithms under Kokkos' names.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/algorithms/standard.hpp>
