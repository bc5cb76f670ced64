# Kernels that try to defeat Heddle's own tricks. On its own this folder is an ordinary Kokkos project, so that it can
# be built against any install.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.22)
  project(adversarial CXX)
  find_package(Kokkos REQUIRED)
endif()

add_executable(heddle_adversarial main.cpp algorithms.cpp boxes.cpp containers.cpp ranges.cpp reductions.cpp teams.cpp)
target_compile_features(heddle_adversarial PRIVATE cxx_std_20)
target_link_libraries(heddle_adversarial PRIVATE Kokkos::kokkos)

add_executable(heddle_many_cores EXCLUDE_FROM_ALL many_cores.cpp)
target_compile_features(heddle_many_cores PRIVATE cxx_std_20)
target_link_libraries(heddle_many_cores PRIVATE Kokkos::kokkos)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  heddle_enable_warnings(heddle_adversarial)
  heddle_enable_warnings(heddle_many_cores)
  heddle_lint_as_one(heddle_adversarial)
  # It is slow to compile, so only the builds that are meant for timing make it unasked.
  if(NOT Heddle_ENABLE_NATIVE_ARCH)
    set_target_properties(heddle_adversarial PROPERTIES EXCLUDE_FROM_ALL ON)
  elseif(Heddle_ENABLE_TESTS)
    heddle_add_test(benchmarks.adversarial LABEL benchmark COMMAND heddle_adversarial --once)
  endif()
endif()
