# The Cuda back end against a stand-in for the CUDA runtime. It needs no GPU, so it is never skipped.

add_library(heddle_fake_cuda_runtime OBJECT fake/runtime.cpp)
target_link_libraries(heddle_fake_cuda_runtime PRIVATE CUDA::toolkit)
target_compile_features(heddle_fake_cuda_runtime PRIVATE cxx_std_20)
heddle_enable_warnings(heddle_fake_cuda_runtime)

add_executable(heddle_cuda_driver_tests fake/driver_tests.cpp)
target_include_directories(heddle_cuda_driver_tests PRIVATE ..)
target_link_libraries(heddle_cuda_driver_tests PRIVATE heddle_fake_cuda_runtime Heddle::heddle GTest::gtest_main)
heddle_enable_warnings(heddle_cuda_driver_tests)
heddle_add_test(cuda.driver LABEL project COMMAND heddle_cuda_driver_tests)

# Never built: it puts the file in compile_commands.json, for the linter and editors.
add_library(heddle_ptx_sources OBJECT EXCLUDE_FROM_ALL ptx/kernels.cpp)
target_link_libraries(heddle_ptx_sources PRIVATE Heddle::heddle)
