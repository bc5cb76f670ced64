// DualView under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/dual_view.hpp>
