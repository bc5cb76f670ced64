// Heddle's core under Kokkos' names.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Macros.hpp>

#include <heddle/core.hpp>

#include <heddle/compat/algorithm_reducers.hpp>
#include <heddle/compat/array_proxy.hpp>
#include <heddle/compat/assert.hpp>
#include <heddle/compat/concepts.hpp>
#include <heddle/compat/half.hpp>
#include <heddle/compat/hints.hpp>
#include <heddle/compat/internals.hpp>
#include <heddle/compat/legacy.hpp>
#include <heddle/compat/legacy_values.hpp>
#include <heddle/compat/malloc.hpp>
#include <heddle/compat/numeric_traits.hpp>
#include <heddle/compat/tools.hpp>
#include <heddle/compat/view_hooks.hpp>
#include <heddle/compat/view_names.hpp>

#ifndef HEDDLE_LEAN_INCLUDES
#include <Kokkos_MathematicalSpecialFunctions.hpp>
#include <Kokkos_TypeInfo.hpp>
#include <heddle/algorithms/standard/iterator.hpp>
#include <heddle/compat/partition.hpp>
#include <heddle/compat/standard_headers.hpp>
#include <heddle/containers/crs.hpp>
#include <heddle/containers/memory_pool.hpp>
#include <heddle/containers/work_graph_policy.hpp>
#include <heddle/interop/mdspan.hpp>
#include <heddle/memory/bad_alloc.hpp>
#endif

#include <heddle/base/restore_macros.hpp>
