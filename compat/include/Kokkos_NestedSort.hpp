// Heddle's team and thread sorts under Kokkos' names.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/algorithms/nested_sort.hpp>
