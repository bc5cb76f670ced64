# Generates KokkosCore_config.h, the headers that stand for a part of Kokkos_Core.hpp, and those that only refuse.

set(heddle_kokkos_core_parts
    Abort AnonymousSpace Array Assert Atomic BitManipulation Clamp Complex Concepts CopyViews Core_fwd DetectionIdiom
    ExecPolicy Half HostSpace InitializeFinalize Layout MathematicalConstants MathematicalFunctions MemoryTraits MinMax
    NumericTraits Pair Parallel Parallel_Reduce Printf Profiling_ProfileSection Profiling_ScopedRegion Rank
    ReductionIdentity ScopeGuard ScratchSpace Swap Timer UniqueToken Vectorization View hwloc)

# Each with what Heddle lacks for it.
set(heddle_kokkos_unsupported_headers
    "Kokkos_Crs.hpp=Crs"
    "Kokkos_Extents.hpp=mdspan extents"
    "Kokkos_Future.hpp=tasks"
    "Kokkos_Graph.hpp=graphs of kernels"
    "Kokkos_GraphNode.hpp=graphs of kernels"
    "Kokkos_Graph_fwd.hpp=graphs of kernels"
    "Kokkos_MathematicalSpecialFunctions.hpp=special functions"
    "Kokkos_MemoryPool.hpp=MemoryPool"
    "Kokkos_PointerOwnership.hpp=OwningRawPtr"
    "Kokkos_TaskScheduler.hpp=tasks"
    "Kokkos_TaskScheduler_fwd.hpp=tasks"
    "Kokkos_Tuners.hpp=tuning interface"
    "Kokkos_TypeInfo.hpp=TypeInfo"
    "Kokkos_WorkGraphPolicy.hpp=WorkGraphPolicy"
    "KokkosExp_InterOp.hpp=View types for Python")

function(heddle_kokkos_generate_headers)
  set(templates "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates")

  list(TRANSFORM heddle_kokkos_core_parts REPLACE "^.+$" "Kokkos_\\0.hpp" OUTPUT_VARIABLE headers)
  foreach(header IN LISTS headers ITEMS KokkosExp_MDRangePolicy.hpp impl/Kokkos_Error.hpp impl/Kokkos_Profiling.hpp
                 impl/Kokkos_Profiling_Interface.hpp impl/Kokkos_Tools.hpp impl/Kokkos_QuadPrecisionMath.hpp)
    configure_file("${templates}/core_part.hpp.in" "${heddle_kokkos_generated_dir}/${header}" @ONLY)
  endforeach()
  foreach(entry IN LISTS heddle_kokkos_unsupported_headers)
    string(REGEX MATCH "^(.+)=(.+)$" entry "${entry}")
    set(header "${CMAKE_MATCH_1}")
    set(feature "${CMAKE_MATCH_2}")
    configure_file("${templates}/unsupported.hpp.in" "${heddle_kokkos_generated_dir}/${header}" @ONLY)
  endforeach()

  # The bounds check is left to the template, as a single file may turn it on.
  set(features ${Kokkos_DEVICES} ${Kokkos_OPTIONS})
  list(REMOVE_ITEM features DEBUG_BOUNDS_CHECK)
  list(TRANSFORM features PREPEND "#define KOKKOS_ENABLE_")
  # Libraries read the GPU's family to learn whether the threads of a warp can diverge.
  foreach(name IN LISTS Kokkos_ARCH)
    if(name MATCHES "^(${heddle_kokkos_gpu_families})[0-9]+$")
      list(APPEND features "#define KOKKOS_ARCH_${name}" "#define KOKKOS_ARCH_${CMAKE_MATCH_1}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES features)
  list(JOIN features "\n" feature_macros)
  configure_file("${templates}/KokkosCore_config.h.in" "${heddle_kokkos_generated_dir}/KokkosCore_config.h" @ONLY)
endfunction()

heddle_kokkos_generate_headers()
