# Generates KokkosCore_config.h, the headers that only include a larger one, and those that report a missing feature.

set(heddle_kokkos_core_parts
    Abort AnonymousSpace Array Assert Atomic BitManipulation Clamp Complex Concepts CopyViews Core_fwd DetectionIdiom
    ExecPolicy Extents Half HostSpace InitializeFinalize Layout MathematicalConstants MathematicalFunctions MemoryTraits MinMax
    NumericTraits Pair Parallel Parallel_Reduce Printf Profiling_ProfileSection Profiling_ScopedRegion Rank
    ReductionIdentity ScopeGuard ScratchSpace Swap Timer UniqueToken Vectorization View hwloc)

set(heddle_kokkos_algorithms
    AdjacentDifference AdjacentFind AllOf AnyOf BeginEnd Copy CopyBackward CopyIf CopyN Count CountIf Distance Equal
    ExclusiveScan Fill FillN Find FindEnd FindFirstOf FindIf FindIfNot ForEach ForEachN Generate GenerateN InclusiveScan
    IsPartitioned IsSorted IsSortedUntil IterSwap LexicographicalCompare MaxElement MinElement MinMaxElement Mismatch
    Move MoveBackward NoneOf PartitionCopy PartitionPoint Reduce Remove RemoveCopy RemoveCopyIf RemoveIf Replace
    ReplaceCopy ReplaceCopyIf ReplaceIf Reverse ReverseCopy Rotate RotateCopy Search SearchN ShiftLeft ShiftRight
    SwapRanges Transform TransformExclusiveScan TransformInclusiveScan TransformReduce Unique UniqueCopy)

# As <header>=<the feature that Heddle lacks>.
set(heddle_kokkos_unsupported_headers
    "Kokkos_Future.hpp=tasks"
    "Kokkos_SIMD_AVX2.hpp=simd types named for a processor"
    "Kokkos_SIMD_AVX512.hpp=simd types named for a processor"
    "Kokkos_SIMD_NEON.hpp=simd types named for a processor"
    "Kokkos_TaskScheduler.hpp=tasks"
    "Kokkos_TaskScheduler_fwd.hpp=tasks"
    "Kokkos_Tuners.hpp=tuning interface")

# Each further argument replaces the * of `pattern`, to name a header that only includes `whole`.
function(heddle_kokkos_generate_parts whole pattern)
  foreach(part IN LISTS ARGN)
    string(REPLACE "*" ${part} header "${pattern}")
    configure_file("${templates}/part.hpp.in" "${heddle_kokkos_generated_dir}/${header}" @ONLY)
  endforeach()
endfunction()

function(heddle_kokkos_generate_headers)
  set(templates "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates")

  # A stale generated header in the build tree would be installed over a real one of the same name.
  file(GLOB real RELATIVE "${heddle_kokkos_source_dir}" "${heddle_kokkos_source_dir}/*.hpp")
  list(TRANSFORM real PREPEND "${heddle_kokkos_generated_dir}/")
  file(REMOVE ${real})

  heddle_kokkos_generate_parts(Kokkos_Core.hpp Kokkos_*.hpp ${heddle_kokkos_core_parts})
  heddle_kokkos_generate_parts(Kokkos_Core.hpp Kokkos_*.hpp Iterator PointerOwnership)
  heddle_kokkos_generate_parts(Kokkos_Core.hpp KokkosExp_*.hpp MDRangePolicy)
  heddle_kokkos_generate_parts(Kokkos_Core.hpp impl/Kokkos_*.hpp Error InitializationSettings Profiling
                               Profiling_Interface QuadPrecisionMath SharedAlloc SharedAlloc_timpl Tools)
  heddle_kokkos_generate_parts(Kokkos_SIMD.hpp Kokkos_SIMD_*.hpp Common Common_Math Scalar)
  heddle_kokkos_generate_parts(Kokkos_Sort.hpp sorting/Kokkos_*PublicAPI.hpp BinOps BinSort NestedSort Sort SortByKey)
  heddle_kokkos_generate_parts(Kokkos_StdAlgorithms.hpp std_algorithms/Kokkos_*.hpp ${heddle_kokkos_algorithms})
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
      list(APPEND features "#define KOKKOS_ARCH_${name}" "#define KOKKOS_ARCH_${CMAKE_MATCH_1}"
           "#define KOKKOS_ARCH_NVIDIA_GPU")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES features)
  list(JOIN features "\n" feature_macros)
  configure_file("${templates}/KokkosCore_config.h.in" "${heddle_kokkos_generated_dir}/KokkosCore_config.h" @ONLY)
endfunction()

heddle_kokkos_generate_headers()
