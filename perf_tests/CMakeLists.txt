# One Google Benchmark program from the files of this folder; in a CUDA build, the GPU benchmarks instead.

if(Heddle_ENABLE_CUDA)
  add_subdirectory(gpu)
  return()
endif()

if(Heddle_ENABLE_CHECK OR Heddle_ENABLE_SERIAL)
  add_executable(heddle_check_cost check/cost.cpp)
  target_link_libraries(heddle_check_cost PRIVATE Heddle::heddle)
  heddle_enable_warnings(heddle_check_cost)
endif()

find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(heddle_benchmarks ${sources})
target_link_libraries(heddle_benchmarks PRIVATE Heddle::heddle benchmark::benchmark)
heddle_enable_warnings(heddle_benchmarks)
target_precompile_headers(heddle_benchmarks PRIVATE support.hpp)
heddle_lint_as_one(heddle_benchmarks)

# compile_time.cpp runs the compiler as a user of this build would.
set(flags_file "${CMAKE_CURRENT_BINARY_DIR}/compile_flags")
file(CONFIGURE OUTPUT "${flags_file}"
     CONTENT "-O3 -DNDEBUG ${heddle_plain_compile_flags} \"-I${PROJECT_SOURCE_DIR}/core\" \"-I${heddle_generated_dir}\"\n")
set_property(
  SOURCE compile_time.cpp
  PROPERTY COMPILE_DEFINITIONS "HEDDLE_PERF_COMPILER=\"${CMAKE_CXX_COMPILER}\"" "HEDDLE_PERF_FLAGS_FILE=\"${flags_file}\""
           "HEDDLE_PERF_SOURCES=\"${CMAKE_CURRENT_SOURCE_DIR}/compile\"" "HEDDLE_PERF_LIBRARY=\"$<TARGET_FILE:heddle>\"")

# Never built: it puts those files in compile_commands.json, for the linter and editors.
file(GLOB sources CONFIGURE_DEPENDS compile/*.cpp)
add_library(heddle_compile_time_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(heddle_compile_time_sources PRIVATE Heddle::heddle)

if(Heddle_ENABLE_KOKKOS_COMPAT AND NOT heddle_device_backend)
  add_subdirectory(comparison)
  add_executable(heddle_many_cores EXCLUDE_FROM_ALL many_cores/launches.cpp)
  target_link_libraries(heddle_many_cores PRIVATE Kokkos::kokkos)
  heddle_enable_warnings(heddle_many_cores)
endif()
add_subdirectory(gate)

if(Heddle_ENABLE_TESTS)
  heddle_add_test(benchmarks.smoke LABEL benchmark
                  COMMAND heddle_benchmarks "--benchmark_filter=/small|^compile_hello/" --benchmark_min_time=0.001)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    heddle_add_test(benchmarks.steady_memory LABEL benchmark COMMAND heddle_benchmarks --benchmark_filter=^steady_memory)
  endif()
endif()
