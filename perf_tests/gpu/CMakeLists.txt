# The GPU benchmarks. They do without Google Benchmark, which a machine with a GPU may lack.

add_executable(heddle_gpu_benchmarks main.cpp plain.cpp)
target_link_libraries(heddle_gpu_benchmarks PRIVATE Heddle::heddle)
heddle_enable_warnings(heddle_gpu_benchmarks)

if(Heddle_ENABLE_TESTS)
  heddle_add_test(benchmarks.gpu LABEL benchmark COMMAND heddle_gpu_benchmarks --quick)
endif()
