# The extension modules that the tests call. scripts/test-python builds them against an installed Heddle.

cmake_minimum_required(VERSION 3.22)
project(HeddleProbes CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Heddle CONFIG REQUIRED)
find_package(Kokkos CONFIG REQUIRED)
# PyPI has DLPack's header only inside other packages.
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h HINTS "${Python_SITEARCH}/tvm_ffi/include" REQUIRED)

heddle_add_python_module(probe modules/probe.cpp)
heddle_add_python_module(kokkos_probe modules/kokkos_probe.cpp DESTINATION probes/nested)
target_link_libraries(kokkos_probe PRIVATE Kokkos::kokkos)
target_include_directories(kokkos_probe SYSTEM PRIVATE "${DLPACK_INCLUDE_DIR}")

# The module that the manual shows.
file(READ "${CMAKE_CURRENT_SOURCE_DIR}/../../docs/python.md" page)
string(REGEX MATCH "```cpp\n([^`]+)```" block "${page}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/manual.cpp" "${CMAKE_MATCH_1}")
heddle_add_python_module(manual "${CMAKE_CURRENT_BINARY_DIR}/manual.cpp")
set_property(TARGET manual PROPERTY EXPORT_COMPILE_COMMANDS OFF) # The linters are for the tree's own files.

foreach(module probe kokkos_probe)
  set_property(TARGET ${module} PROPERTY NO_SYSTEM_FROM_IMPORTED ON)
  if(NOT Heddle_ENABLE_CUDA)
    target_compile_options(${module} PRIVATE -Wall -Wextra -Wshadow -Werror)
  endif()
endforeach()
