# gdb's printers, on a program that is compiled for debugging whatever the library is.

add_library(heddle_debugged_views OBJECT debugged.cpp)
target_link_libraries(heddle_debugged_views PUBLIC Heddle::compat)
target_compile_options(heddle_debugged_views PRIVATE -O0 -g)
heddle_enable_warnings(heddle_debugged_views)

add_executable(heddle_debugged)
add_executable(heddle_debugged_as_cuda debugged_as_cuda.cpp)
target_link_libraries(heddle_debugged PRIVATE heddle_debugged_views)
target_link_libraries(heddle_debugged_as_cuda PRIVATE heddle_debugged_views)

heddle_add_script_test(project.debugger project debugger.py)
set_property(TEST project.debugger APPEND PROPERTY ENVIRONMENT HEDDLE_NUM_THREADS=1
             "PROGRAM=$<TARGET_FILE:heddle_debugged>" "PROGRAM_AS_CUDA=$<TARGET_FILE:heddle_debugged_as_cuda>")
