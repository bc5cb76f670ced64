# Generates the headers that each stand for one algorithm of Kokkos_StdAlgorithms.hpp.

set(heddle_kokkos_algorithms
    AdjacentDifference AdjacentFind AllOf AnyOf BeginEnd Copy CopyBackward CopyIf CopyN Count CountIf Distance Equal
    ExclusiveScan Fill FillN Find FindEnd FindFirstOf FindIf FindIfNot ForEach ForEachN Generate GenerateN InclusiveScan
    IsPartitioned IsSorted IsSortedUntil IterSwap LexicographicalCompare MaxElement MinElement MinMaxElement Mismatch
    Move MoveBackward NoneOf PartitionCopy PartitionPoint Reduce Remove RemoveCopy RemoveCopyIf RemoveIf Replace
    ReplaceCopy ReplaceCopyIf ReplaceIf Reverse ReverseCopy Rotate RotateCopy Search SearchN ShiftLeft ShiftRight
    SwapRanges Transform TransformExclusiveScan TransformInclusiveScan TransformReduce Unique UniqueCopy)

foreach(heddle_algorithm IN LISTS heddle_kokkos_algorithms)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/templates/algorithm.hpp.in"
                 "${heddle_kokkos_generated_dir}/std_algorithms/Kokkos_${heddle_algorithm}.hpp" @ONLY)
endforeach()
