// OffsetView under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/offset_view.hpp>
