# The program whose instructions scripts/test-speed counts. No other build makes it.

find_path(HEDDLE_VALGRIND_INCLUDE_DIR valgrind/callgrind.h)
mark_as_advanced(HEDDLE_VALGRIND_INCLUDE_DIR)
if(NOT HEDDLE_VALGRIND_INCLUDE_DIR OR NOT Heddle_ENABLE_SERIAL OR NOT Heddle_ENABLE_OPENMP OR heddle_device_backend)
  return()
endif()

# Shared whenever Heddle is: code in a shared library is what pays most for a thread-local.
add_library(heddle_gate_cases EXCLUDE_FROM_ALL nests.cpp ranges.cpp workers.cpp)
target_link_libraries(heddle_gate_cases PUBLIC Heddle::heddle)
heddle_enable_warnings(heddle_gate_cases)

add_executable(heddle_gate EXCLUDE_FROM_ALL main.cpp)
target_include_directories(heddle_gate SYSTEM PRIVATE "${HEDDLE_VALGRIND_INCLUDE_DIR}")
target_link_libraries(heddle_gate PRIVATE heddle_gate_cases)
heddle_enable_warnings(heddle_gate)
