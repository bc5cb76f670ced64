cmake_minimum_required(VERSION 3.22...3.25)

# Detects whether TriBITS is adding Heddle as a package. It must come before project(), which overwrites PROJECT_NAME.
set(heddle_tribits_package "")
if(COMMAND tribits_package_decl AND "${${PACKAGE_NAME}_BINARY_DIR}" STREQUAL "${CMAKE_CURRENT_BINARY_DIR}")
  set(heddle_tribits_package ${PACKAGE_NAME})
  set(heddle_tribits_project ${PROJECT_NAME})
endif()

# The only place that states the version. pyproject.toml reads it from here.
project(
  Heddle
  VERSION 0.4.0
  DESCRIPTION "Performance-portable parallel loops and arrays for C++20"
  LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/Checks.cmake)
set(heddle_compat_default ON)
if(heddle_tribits_package)
  include(cmake/Tribits.cmake)
endif()

include(cmake/Backends.cmake)
heddle_find_backends()

heddle_option(Heddle_ENABLE_KOKKOS_COMPAT "Provide Kokkos' headers, targets and package" ${heddle_compat_default})
include(compat/cmake/ForgetResults.cmake)
if(heddle_tribits_package)
  heddle_tribits_read_options()
endif()
if(Heddle_ENABLE_KOKKOS_COMPAT)
  include(compat/cmake/ReadOptions.cmake)
endif()

include(cmake/Options.cmake)
heddle_select_backends()
include(cmake/Library.cmake)
include(cmake/Package.cmake)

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
if(Heddle_ENABLE_INFO)
  add_subdirectory(tools/heddle-info)
endif()
if(Heddle_ENABLE_EXAMPLES)
  add_subdirectory(examples)
endif()
if(Heddle_ENABLE_MPI AND (Heddle_ENABLE_BENCHMARKS OR Heddle_ENABLE_TESTS))
  add_subdirectory(perf_tests/mpi)
endif()
if(Heddle_ENABLE_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
heddle_refuse_unknown_options()
