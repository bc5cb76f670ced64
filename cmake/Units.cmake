# Compiles the library a folder at a time, since most of a source's time goes on the standard headers. So names in
# anonymous namespaces must differ within a folder. -DCMAKE_UNITY_BUILD=OFF compiles each source on its own.

if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
  return()
endif()

foreach(source IN LISTS heddle_sources)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE folder)
  cmake_path(GET folder PARENT_PATH folder)
  string(REGEX MATCH "^(backends/[^/]+|core/heddle/space/[^/]+|[^/]+)" folder "${folder}")
  cmake_path(GET folder FILENAME unit)
  set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${unit})
endforeach()
set_target_properties(heddle PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# GCC takes an included source for a header, whose classes should not hold types of an anonymous namespace.
target_compile_options(heddle PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
