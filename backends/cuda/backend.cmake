# The shared runtime, because each copy of the static one knows only the kernels of its own binary. NVTX is a header
# of the toolkit, and loads a profiler with dlopen.
heddle_register_backend(
  NAME cuda
  SPACE Cuda
  PRIORITY 40
  ENGINES gpu host
  PACKAGES CUDAToolkit
  LIBRARIES CUDA::cudart ${CMAKE_DL_LIBS}
  SETUP cmake/cuda/Setup.cmake)
