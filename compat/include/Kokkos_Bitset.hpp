// Bitset under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/bitset.hpp>
