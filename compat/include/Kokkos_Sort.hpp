// Heddle's sorts under Kokkos' names.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <heddle/algorithms/bin_sort.hpp>
#include <heddle/algorithms/nested_sort.hpp>
#include <heddle/algorithms/sort.hpp>
#include <heddle/algorithms/standard/iterator.hpp>

#include <heddle/base/restore_macros.hpp>
