# One GoogleTest program for each folder that holds *_test.cpp files.

find_package(GTest CONFIG REQUIRED)

option(HEDDLE_TEST_DEFAULT_SPACE_ONLY "Test the default space alone, and leave the others to another build" OFF)
if(HEDDLE_TEST_DEFAULT_SPACE_ONLY)
  add_compile_definitions(HEDDLE_TEST_DEFAULT_SPACE_ONLY)
endif()

add_library(heddle_test_main STATIC support/main.cpp)
target_include_directories(heddle_test_main PRIVATE .)
target_link_libraries(heddle_test_main PUBLIC Heddle::heddle GTest::gmock)
heddle_enable_warnings(heddle_test_main)

# Most areas do not depend on how loops are vectorised and fused, and compile in half the time at -O1.
set(fully_optimised_areas "")
set(less_optimisation "")
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
  set(less_optimisation $<$<CONFIG:Release>:-O1>)
  if(CMAKE_BUILD_TYPE STREQUAL "Release" OR heddle_multi_config)
    set(fully_optimised_areas exact parallel box team sparse policy)
  endif()
endif()
target_compile_options(heddle_test_main PRIVATE ${less_optimisation})

# What nearly every area includes is compiled once. nvcc cannot precompile.
set(precompiles FALSE)
if(NOT Heddle_ENABLE_CUDA AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set(precompiles TRUE)
  target_precompile_headers(
    heddle_test_main PRIVATE <gmock/gmock.h> <gtest/gtest.h> <algorithm> <cmath> <complex> <map> <numeric> <random>
    <thread> <heddle/core.hpp>)
endif()

# Runs a program alone, on two threads that fork when it pays, and on odd numbers of threads that always fork.
# With a device, what varies is the order of its threads, which Check and the interpreter let us choose.
function(heddle_add_test_runs area program)
  if(Heddle_ENABLE_CHECK)
    foreach(seed 1 2 3)
      set(environment HEDDLE_CHECK_SEED=${seed})
      # What the detector finds does not depend on the order, but the emulator's faults do, and only it has the engine's
      # pool and a short grid. The tests of the emulator make the mistakes that it is to expose.
      if(area STREQUAL "check" OR (seed GREATER 1 AND NOT area MATCHES "^planted"))
        list(APPEND environment HEDDLE_CHECK_DETECT=no)
      endif()
      heddle_add_test(${area}.seed_${seed} LABEL unit COMMAND ${program} ENVIRONMENT ${environment})
    endforeach()
    return()
  elseif(Heddle_CUDA_INTERPRETER)
    # With the pool off, the interpreter knows the bounds of each View and when it is freed.
    heddle_add_test(${area}.seed_1 LABEL unit COMMAND ${program} ENVIRONMENT HEDDLE_INTERPRETER_SEED=1)
    heddle_add_test(${area}.seed_2 LABEL unit COMMAND ${program} ENVIRONMENT HEDDLE_INTERPRETER_SEED=2 HEDDLE_CACHE_MIB=0)
    return()
  elseif(heddle_device_backend AND HEDDLE_TEST_DEFAULT_SPACE_ONLY)
    heddle_add_test(${area} LABEL unit COMMAND ${program})
    return()
  endif()
  foreach(threads 1 2 3 7)
    set(environment HEDDLE_NUM_THREADS=${threads})
    if(threads GREATER 2)
      list(APPEND environment HEDDLE_ALWAYS_FORK=1 OMP_WAIT_POLICY=passive)
    endif()
    heddle_add_test(${area}.threads_${threads} LABEL unit COMMAND ${program} ENVIRONMENT ${environment})
  endforeach()
endfunction()

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
if(heddle_device_backend AND HEDDLE_TEST_DEFAULT_SPACE_ONLY)
  list(FILTER test_files EXCLUDE REGEX "/host_[^/]*$")
endif()
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
# An area with the name of a folder of backends/ is built when that folder is.
foreach(folder IN LISTS heddle_known_backends heddle_known_engines)
  if(NOT folder IN_LIST heddle_backend_folders)
    list(REMOVE_ITEM areas ${folder})
  endif()
endforeach()
if(NOT TARGET Heddle::compat)
  list(REMOVE_ITEM areas compat)
endif()
if(NOT Heddle_ENABLE_MPI)
  list(REMOVE_ITEM areas mpi)
endif()
if(NOT Heddle_ENABLE_CUDA OR NOT TARGET Heddle::compat)
  list(REMOVE_ITEM areas nvcc)
endif()
if(NOT Heddle_CUDA_INTERPRETER)
  list(REMOVE_ITEM areas interpreter)
endif()

# What Check sees depends on the code that a compiler makes, so the planted bugs are built twice.
if(Heddle_ENABLE_CHECK AND Heddle_CHECK_INSTRUMENT)
  list(APPEND areas planted_optimised)
else()
  list(REMOVE_ITEM areas planted)
endif()

set(HEDDLE_TEST_AREAS "" CACHE STRING "The folders of unit_tests/ to build; empty means all")
foreach(area IN LISTS areas)
  if(HEDDLE_TEST_AREAS AND NOT area IN_LIST HEDDLE_TEST_AREAS)
    list(REMOVE_ITEM areas ${area})
  endif()
endforeach()
foreach(area IN LISTS HEDDLE_TEST_AREAS)
  if(NOT area IN_LIST areas)
    message(WARNING "HEDDLE_TEST_AREAS names '${area}', but this build has no tests in unit_tests/${area}")
  endif()
endforeach()

if(mpi IN_LIST areas)
  list(REMOVE_ITEM areas mpi)
  add_subdirectory(mpi)
endif()

# These need no runtime, or start it themselves.
set(uninitialised_areas base interpreter lifecycle placement)
# These have other macros or another optimisation, or test what each header brings, so they take no precompiled one.
set(areas_with_own_headers checked compat planted ${fully_optimised_areas})


foreach(area IN LISTS areas)
  set(program heddle_${area}_tests)
  set(sources ${test_files})
  string(REPLACE _optimised "" folder ${area})
  list(FILTER sources INCLUDE REGEX "^${folder}/")
  add_executable(${program} ${sources})
  target_include_directories(${program} PRIVATE .)
  heddle_enable_warnings(${program})
  # Half of a file's time goes to headers and templates that its neighbours share, so an area is compiled as one. The
  # tests of compat depend on what each includes.
  if(NOT area STREQUAL "compat")
    set_target_properties(
      ${program} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_CODE_BEFORE_INCLUDE
                            "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  endif()
  if(NOT area IN_LIST fully_optimised_areas)
    target_compile_options(${program} PRIVATE ${less_optimisation})
  endif()
  if(precompiles AND NOT folder IN_LIST areas_with_own_headers)
    target_precompile_headers(${program} REUSE_FROM heddle_test_main)
  endif()

  if(area IN_LIST uninitialised_areas)
    target_link_libraries(${program} PRIVATE Heddle::heddle GTest::gtest_main GTest::gmock)
    heddle_add_test(${area} LABEL unit COMMAND ${program})
  else()
    target_link_libraries(${program} PRIVATE heddle_test_main)
    heddle_add_test_runs(${area} ${program})
  endif()

  if(area STREQUAL "planted")
    target_compile_options(${program} PRIVATE -O0 -g1)
  elseif(area STREQUAL "planted_optimised")
    target_compile_options(${program} PRIVATE -O3 -g1)
  elseif(area STREQUAL "checked")
    target_compile_definitions(${program} PRIVATE HEDDLE_ENABLE_DEBUG_BOUNDS_CHECK)
  elseif(area MATCHES "^(compat|nvcc)$")
    target_link_libraries(${program} PRIVATE Heddle::compat)
  endif()
endforeach()

if(NOT heddle_tribits_package)
  if(Heddle_ENABLE_CUDA)
    add_subdirectory(cuda)
  endif()
  if("tools" IN_LIST areas AND NOT Heddle_ENABLE_CUDA)
    add_subdirectory(tools)
  endif()
  add_subdirectory(project)
endif()
