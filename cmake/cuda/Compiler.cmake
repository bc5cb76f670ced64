# Chooses what compiles kernels: nvcc, or the C++ compiler itself if that is a clang which knows this toolkit.

set(Heddle_CUDA_COMPILER auto CACHE STRING "What compiles kernels: nvcc, clang (the C++ compiler), or auto")
if(NOT Heddle_CUDA_COMPILER MATCHES "^(auto|nvcc|clang)$")
  message(FATAL_ERROR "Heddle_CUDA_COMPILER is '${Heddle_CUDA_COMPILER}', but must be nvcc, clang or auto")
endif()

# Sets <result> to why the C++ compiler cannot compile kernels, or to nothing.
function(heddle_clang_cuda_obstacle result)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22
     OR CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    set(${result} "it is not clang 22 or later." PARENT_SCOPE)
    return()
  endif()
  set(probe "${PROJECT_BINARY_DIR}/CMakeFiles/heddle_clang_cuda.cpp")
  file(WRITE "${probe}" "#include <cmath>\n__global__ void kernel(const __grid_constant__ int) {}\n")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  execute_process(
    COMMAND "${heddle_nvcc_launcher}" "--nvcc=${CUDAToolkit_NVCC_EXECUTABLE}" "${CMAKE_CXX_COMPILER}" ${flags} -w
            -D${heddle_nvcc_definition} -DHEDDLE_DETAIL_CLANG_CUDA -c "${probe}" -o "${probe}.o"
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  set(${result} "" PARENT_SCOPE)
  if(NOT status EQUAL 0)
    string(SUBSTRING "${output}" 0 1000 output)
    set(${result} "it fails with the CUDA Toolkit ${CUDAToolkit_VERSION}:\n${output}" PARENT_SCOPE)
  endif()
endfunction()

set(heddle_clang_compiles_cuda FALSE)
set(heddle_cuda_compiler "${CUDAToolkit_NVCC_EXECUTABLE}")
if(NOT Heddle_CUDA_COMPILER STREQUAL "nvcc")
  heddle_clang_cuda_obstacle(obstacle)
  if(obstacle STREQUAL "")
    set(heddle_clang_compiles_cuda TRUE)
    set(heddle_cuda_compiler "${CMAKE_CXX_COMPILER}")
  elseif(Heddle_CUDA_COMPILER STREQUAL "clang")
    message(FATAL_ERROR "Heddle_CUDA_COMPILER is clang, but ${CMAKE_CXX_COMPILER} cannot compile kernels: ${obstacle}")
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(STATUS "Heddle: ${CMAKE_CXX_COMPILER} is only nvcc's host compiler, since ${obstacle}")
  endif()
endif()
