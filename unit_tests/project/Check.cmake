# Check must not pass code that it could not check. These programs show that it reports missing instrumentation, and that
# it finds races planted in the GPU engine.

function(heddle_add_report_test name pattern)
  add_executable(heddle_${name} ${ARGN})
  target_link_libraries(heddle_${name} PRIVATE Heddle::heddle)
  heddle_enable_warnings(heddle_${name})
  heddle_add_test(planted.${name} LABEL unit COMMAND heddle_${name})
  set_tests_properties(planted.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

# To override Heddle's -fsanitize=thread, this flag must come after it, so it is on a library that is linked later.
add_library(heddle_without_instrumentation INTERFACE)
target_compile_options(heddle_without_instrumentation INTERFACE -fno-sanitize=thread)
add_library(heddle_uninstrumented_sum OBJECT sum.cpp)
target_link_libraries(heddle_uninstrumented_sum PRIVATE Heddle::heddle heddle_without_instrumentation)
set(empty "${CMAKE_CURRENT_BINARY_DIR}/instrumented.cpp")
file(CONFIGURE OUTPUT "${empty}" CONTENT "int instrumented(const int* value) { return *value; }\n")

heddle_add_report_test(no_instrumentation "NOT LOOKING for races.*the sum is 5000"
                       $<TARGET_OBJECTS:heddle_uninstrumented_sum>)
heddle_add_report_test(some_instrumentation "parallel_reduce \"sum\" is NOT CHECKED.*the sum is 5000"
                       $<TARGET_OBJECTS:heddle_uninstrumented_sum> "${empty}")

# The engine's own reduction, with each of its fences taken out.
set(kernel backends/gpu/kernels/reduce.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${kernel}")
file(READ "${PROJECT_SOURCE_DIR}/${kernel}" original)
foreach(fence store_fence load_fence)
  string(REPLACE " ${fence}();" "" changed "${original}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/without_${fence}")
  file(CONFIGURE OUTPUT "${folder}/heddle/${kernel}" CONTENT "${changed}" @ONLY)
  heddle_add_report_test(reduce_without_${fence} "data race in a hand-off, in parallel_reduce \"sum\"" sum.cpp)
  target_include_directories(heddle_reduce_without_${fence} BEFORE PRIVATE "${folder}")
endforeach()
