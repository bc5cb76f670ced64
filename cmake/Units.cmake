# Unity builds, with one unit for each folder, since most of a source's compile time goes on the standard headers. Names
# in anonymous namespaces must therefore differ within a folder. -DCMAKE_UNITY_BUILD=OFF turns this off.

# <folders> is a regular expression for a source's folder, as a path from the project's root. The last component of the
# match names the source's unit.
function(heddle_compile_by_folder target folders)
  if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE folder)
    cmake_path(GET folder PARENT_PATH folder)
    string(REGEX MATCH "${folders}" folder "${folder}")
    cmake_path(GET folder FILENAME unit)
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${unit})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                                             UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

  # GCC takes an included source for a header, whose classes should not hold types of an anonymous namespace.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Makes a unity build of <target> only for scripts/lint, which sets HEDDLE_FOR_LINTER. Benchmarks are otherwise compiled
# a file at a time, so that one cannot change the code of another.
function(heddle_lint_as_one target)
  if(HEDDLE_FOR_LINTER)
    heddle_compile_by_folder(${target} ".+")
  endif()
endfunction()
