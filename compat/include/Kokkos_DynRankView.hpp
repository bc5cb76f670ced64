// DynRankView under Kokkos' name.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/containers/dyn_rank_view.hpp>
