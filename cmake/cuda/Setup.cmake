# What the CUDA back end adds to the library target and to the installed package.

if(CUDAToolkit_VERSION VERSION_LESS 12.1)
  message(FATAL_ERROR "Heddle's CUDA back end needs the CUDA Toolkit 12.1 or later, but found ${CUDAToolkit_VERSION}. "
                      "Set CUDAToolkit_ROOT to a newer one.")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/HeddleNvcc.cmake")
if(NOT CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
endif()
if(Heddle_CUDA_INTERPRETER AND NOT CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 90-virtual)
endif()
heddle_cuda_codes(heddle_cuda_codes "${CMAKE_CUDA_ARCHITECTURES}")
set(heddle_nvcc_launcher "${PROJECT_SOURCE_DIR}/bin/heddle-nvcc")
heddle_compile_users_with_nvcc(heddle "${heddle_cuda_codes}" "${heddle_nvcc_launcher}")

list(TRANSFORM heddle_cuda_codes REPLACE "^.*_" "" OUTPUT_VARIABLE Heddle_CUDA_ARCHITECTURES)
list(REMOVE_DUPLICATES Heddle_CUDA_ARCHITECTURES)
list(JOIN Heddle_CUDA_ARCHITECTURES "," architectures)
target_compile_definitions(heddle PRIVATE "HEDDLE_DETAIL_CUDA_ARCHITECTURES=\"${architectures}\"")
message(STATUS "Heddle: kernels are compiled by ${CUDAToolkit_NVCC_EXECUTABLE} for ${heddle_cuda_codes}")

list(JOIN heddle_cuda_codes + marker)
list(GET CUDAToolkit_INCLUDE_DIRS 0 folder)
string(APPEND heddle_plain_compile_flags " -DHEDDLE_DETAIL_NVCC=${marker} -I${folder}")
if(Heddle_CUDA_INTERPRETER)
  include("${CMAKE_CURRENT_LIST_DIR}/Interpreter.cmake")
else()
  # The shared runtime, because each copy of the static one knows only the kernels of its own binary.
  target_link_libraries(heddle PUBLIC CUDA::cudart)
  cmake_path(GET CUDA_cudart_LIBRARY PARENT_PATH folder)
  string(APPEND heddle_plain_link_flags " -L${folder} -Wl,-rpath,${folder} -lcudart -ldl")
endif()

list(APPEND heddle_package_files "${CMAKE_CURRENT_LIST_DIR}/HeddleNvcc.cmake" "${heddle_nvcc_launcher}")
list(APPEND heddle_programs "${heddle_nvcc_launcher}")
file(READ "${CMAKE_CURRENT_LIST_DIR}/before_dependencies.cmake.in" text)
string(CONFIGURE "${text}" heddle_package_prologue @ONLY)
file(READ "${CMAKE_CURRENT_LIST_DIR}/after_targets.cmake.in" text)
string(CONFIGURE "${text}" heddle_package_epilogue @ONLY)
