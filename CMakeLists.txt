cmake_minimum_required(VERSION 3.22...3.25)
project(
  Heddle
  VERSION 0.1.0
  DESCRIPTION "Performance-portable parallel loops and arrays for C++20"
  LANGUAGES CXX)

include(GNUInstallDirs)
set(heddle_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Heddle")

include(cmake/Backends.cmake)
heddle_find_backends()

option(Heddle_ENABLE_KOKKOS_COMPAT "Provide Kokkos' headers, targets and CMake package" ON)
if(Heddle_ENABLE_KOKKOS_COMPAT)
  include(compat/cmake/ReadOptions.cmake)
endif()

include(cmake/Options.cmake)
heddle_select_backends()
include(cmake/Library.cmake)
include(cmake/Hwloc.cmake)

# Before Heddle's own install rules, so that a refused install has copied nothing.
if(Heddle_ENABLE_KOKKOS_COMPAT)
  include(compat/cmake/Compat.cmake)
endif()
include(cmake/Install.cmake)

if(Heddle_ENABLE_TESTS)
  enable_testing()
  include(cmake/Testing.cmake)
  add_subdirectory(unit_tests)
endif()
add_subdirectory(tools/heddle-info)
if(Heddle_ENABLE_EXAMPLES)
  add_subdirectory(examples)
endif()
if(Heddle_ENABLE_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
