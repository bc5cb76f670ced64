heddle_option(Heddle_CUDA_INTERPRETER "Build the Cuda back end, and run its programs on a PTX interpreter with no GPU" OFF)
heddle_option(Heddle_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE "Let a kernel call device functions of other source files" OFF)
if(Heddle_CUDA_INTERPRETER)
  set(Heddle_ENABLE_CUDA ON)
endif()

# NVTX is a header of the toolkit, and loads a profiler with dlopen. The SETUP file adds the runtime.
heddle_register_backend(
  NAME cuda
  SPACE Cuda
  PRIORITY 40
  ENGINES gpu host
  PACKAGES CUDAToolkit
  LIBRARIES CUDA::toolkit ${CMAKE_DL_LIBS}
  SETUP cmake/cuda/Setup.cmake)
