# A stand-in for the CUDA runtime that interprets the PTX in a program. docs/cuda.md says what it proves.
#
# Each folder includes only those before it: machine, instructions, ptx, runtime, calls.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(heddle_cuda_interpreter SHARED ${sources})
add_library(Heddle::cuda_interpreter ALIAS heddle_cuda_interpreter)
target_include_directories(heddle_cuda_interpreter PRIVATE .)
target_include_directories(heddle_cuda_interpreter SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
find_package(Threads REQUIRED)
target_link_libraries(heddle_cuda_interpreter PRIVATE Threads::Threads)
target_compile_features(heddle_cuda_interpreter PRIVATE cxx_std_20)
# Optimised in a Debug build too, and with exactly the arithmetic that is written, whatever the project's flags are.
target_compile_options(heddle_cuda_interpreter PRIVATE -O2 -fwrapv -fno-fast-math -ffp-contract=off -frounding-math)
set_target_properties(heddle_cuda_interpreter PROPERTIES EXPORT_NAME cuda_interpreter CXX_VISIBILITY_PRESET hidden)
heddle_enable_warnings(heddle_cuda_interpreter)
heddle_compile_by_folder(heddle_cuda_interpreter "^unit_tests/cuda/interpreter/[^/]+")
