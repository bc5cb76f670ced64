// MemoryPool under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/memory_pool.hpp>
