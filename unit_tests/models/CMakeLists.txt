# The library's own synchronisation, run under a weak memory model. A project of its own, because all of the library
# must be instrumented. scripts/test-models builds and runs it.

cmake_minimum_required(VERSION 3.22...3.25)
project(HeddleModels LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "The models need clang++, for -femulated-tls")
endif()

# The checker supplies the calls that these insert. Each atomic must be inlined into a line of ours, to be named.
set(instrumented -O1 -gline-tables-only -gdwarf-4 -fsanitize=thread -femulated-tls
                 "SHELL:-mllvm -tsan-instrument-func-entry-exit=0")

set(Heddle_ENABLE_OPENMP OFF)
set(Heddle_ENABLE_KOKKOS_COMPAT OFF)
set(Heddle_ENABLE_HWLOC OFF)
add_subdirectory(../.. heddle EXCLUDE_FROM_ALL)
target_compile_options(heddle PRIVATE ${instrumented})

find_path(RELACY_INCLUDE_DIR relacy/relacy.hpp REQUIRED)
add_library(heddle_checker OBJECT checker/hooks.cpp checker/races.cpp checker/simulator.cpp)
target_include_directories(heddle_checker SYSTEM PRIVATE "${RELACY_INCLUDE_DIR}")
target_compile_features(heddle_checker PRIVATE cxx_std_17)
# Relacy switches stacks with longjmp, which a fortified build refuses.
target_compile_options(heddle_checker PRIVATE -O2 -U_FORTIFY_SOURCE)
heddle_enable_warnings(heddle_checker)

add_executable(heddle_models main.cpp container_models.cpp engine_models.cpp)
target_compile_options(heddle_models PRIVATE ${instrumented})
target_link_libraries(heddle_models PRIVATE heddle_checker Heddle::heddle)
# check.py names an operation by its address.
target_link_options(heddle_models PRIVATE -no-pie
                    LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=bcmp,--wrap=free,--wrap=syscall)
heddle_enable_warnings(heddle_models)
