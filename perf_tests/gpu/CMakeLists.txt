# The GPU's smoke test and benchmarks. They do without GoogleTest and Google Benchmark, which its machine may lack.

add_executable(heddle_gpu_smoke smoke.cpp)
add_executable(heddle_gpu_benchmarks boxes.cpp lookups.cpp main.cpp plain.cpp sorts.cpp teams.cpp)
foreach(program heddle_gpu_smoke heddle_gpu_benchmarks)
  target_link_libraries(${program} PRIVATE Heddle::heddle)
  heddle_enable_warnings(${program})
endforeach()
if(Heddle_CUDA_INTERPRETER)
  target_include_directories(heddle_gpu_benchmarks PRIVATE "${PROJECT_SOURCE_DIR}/unit_tests/cuda/interpreter")
endif()

if(Heddle_ENABLE_TESTS)
  heddle_add_test(benchmarks.gpu_smoke LABEL benchmark COMMAND heddle_gpu_smoke)
  heddle_add_test(benchmarks.gpu LABEL benchmark COMMAND heddle_gpu_benchmarks --quick)
  heddle_add_test(benchmarks.gpu_usage LABEL benchmark COMMAND heddle_gpu_benchmarks --qiuck
                  PROPERTIES PASS_REGULAR_EXPRESSION "usage: heddle_gpu_benchmarks")
endif()
