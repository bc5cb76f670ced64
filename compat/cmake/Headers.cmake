# Generates KokkosCore_config.h, and the headers that stand for a part of Kokkos_Core.hpp.

set(heddle_kokkos_core_parts
    Abort Array Assert Atomic BitManipulation Clamp Complex Concepts Core_fwd DetectionIdiom ExecPolicy Half HostSpace
    InitializeFinalize Layout MathematicalConstants MathematicalFunctions MemoryTraits MinMax NumericTraits Pair
    Parallel Parallel_Reduce Printf Profiling_ProfileSection Profiling_ScopedRegion ReductionIdentity ScopeGuard Swap
    Timer UniqueToken View hwloc)

function(heddle_kokkos_generate_headers)
  set(templates "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates")

  list(TRANSFORM heddle_kokkos_core_parts REPLACE "^.+$" "Kokkos_\\0.hpp" OUTPUT_VARIABLE headers)
  foreach(header IN LISTS headers ITEMS impl/Kokkos_Error.hpp impl/Kokkos_Profiling.hpp
                 impl/Kokkos_Profiling_Interface.hpp impl/Kokkos_Tools.hpp)
    configure_file("${templates}/core_part.hpp.in" "${heddle_kokkos_generated_dir}/${header}" @ONLY)
  endforeach()

  # The bounds check is left to the template, as a single file may turn it on.
  set(features ${Kokkos_DEVICES} ${Kokkos_OPTIONS})
  list(REMOVE_ITEM features DEBUG_BOUNDS_CHECK)
  list(TRANSFORM features PREPEND "#define KOKKOS_ENABLE_")
  list(JOIN features "\n" feature_macros)
  configure_file("${templates}/KokkosCore_config.h.in" "${heddle_kokkos_generated_dir}/KokkosCore_config.h" @ONLY)
endfunction()

heddle_kokkos_generate_headers()
