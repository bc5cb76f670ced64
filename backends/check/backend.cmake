heddle_option(Heddle_CHECK_AS_CUDA "Have Check pose as Cuda, so that programs take their CUDA paths" OFF)

heddle_register_backend(
  NAME check
  SPACE Check
  PRIORITY 30
  ENGINES gpu host
  SETUP backends/check/Setup.cmake)
