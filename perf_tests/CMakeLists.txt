# One Google Benchmark program from the files of this folder; in a CUDA build, the GPU benchmarks instead.

if(Heddle_ENABLE_CUDA)
  add_subdirectory(gpu)
  return()
endif()

find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(heddle_benchmarks ${sources})
target_link_libraries(heddle_benchmarks PRIVATE Heddle::heddle benchmark::benchmark)
heddle_enable_warnings(heddle_benchmarks)

if(Heddle_ENABLE_TESTS)
  heddle_add_test(benchmarks.smoke LABEL benchmark
                  COMMAND heddle_benchmarks --benchmark_filter=/small --benchmark_min_time=0.001
                  # Google Benchmark reports both of these and still exits with 0.
                  PROPERTIES FAIL_REGULAR_EXPRESSION "Failed to match|ERROR OCCURRED")
endif()
