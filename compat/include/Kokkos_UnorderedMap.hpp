// UnorderedMap under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Functional.hpp>

#include <heddle/containers/unordered_map.hpp>
