# The programs whose instructions scripts/test-speed counts. They are not built by default.

find_path(HEDDLE_VALGRIND_INCLUDE_DIR valgrind/callgrind.h)
mark_as_advanced(HEDDLE_VALGRIND_INCLUDE_DIR)
if(NOT HEDDLE_VALGRIND_INCLUDE_DIR OR NOT Heddle_ENABLE_SERIAL OR NOT Heddle_ENABLE_OPENMP OR heddle_device_backend)
  return()
endif()

# A thread-local costs most in a shared library, so the same objects are also linked as one.
add_library(heddle_gate_shared_library SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:heddle>)
target_link_libraries(heddle_gate_shared_library PRIVATE $<TARGET_PROPERTY:heddle,LINK_LIBRARIES>)
set_property(TARGET heddle_gate_shared_library PROPERTY LINKER_LANGUAGE CXX)

add_library(heddle_gate_main OBJECT EXCLUDE_FROM_ALL main.cpp)
target_include_directories(heddle_gate_main SYSTEM PRIVATE "${HEDDLE_VALGRIND_INCLUDE_DIR}")
target_link_libraries(heddle_gate_main PRIVATE Heddle::heddle)
heddle_enable_warnings(heddle_gate_main)

# These plain loops get every flag that helps vectorising, so the baseline stays vectorised even if Heddle's loop is not.
add_library(heddle_gate_twins OBJECT EXCLUDE_FROM_ALL physics_plain.cpp)
target_compile_options(heddle_gate_twins PRIVATE -fno-math-errno -fno-trapping-math $<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre>)
set_property(TARGET heddle_gate_twins PROPERTY POSITION_INDEPENDENT_CODE ON)
heddle_enable_warnings(heddle_gate_twins)

foreach(kind static shared)
  string(TOUPPER ${kind} type)
  set(cases heddle_gate_${kind}_cases)
  add_library(${cases} ${type} EXCLUDE_FROM_ALL nests.cpp physics.cpp ranges.cpp workers.cpp $<TARGET_OBJECTS:heddle_gate_twins>)
  heddle_enable_warnings(${cases})
  heddle_lint_as_one(${cases})
  if(kind STREQUAL "shared")
    target_link_libraries(${cases} PUBLIC heddle_gate_shared_library) # First, so that it gives every symbol.
  endif()
  target_link_libraries(${cases} PUBLIC Heddle::heddle)
  add_executable(heddle_gate_${kind} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:heddle_gate_main>)
  target_link_libraries(heddle_gate_${kind} PRIVATE ${cases})
endforeach()
