# What lasts for a whole process (a tool library, the profile, the trace) is tested by running a program.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_library(heddle_logging_tool MODULE logging_tool.cpp)
target_compile_features(heddle_logging_tool PRIVATE cxx_std_20)
add_executable(heddle_tool_scenes scenes.cpp)
target_link_libraries(heddle_tool_scenes PRIVATE Heddle::heddle)
foreach(target heddle_logging_tool heddle_tool_scenes)
  heddle_enable_warnings(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  add_dependencies(heddle_tools_tests ${target})
endforeach()

if(CMAKE_CROSSCOMPILING)
  return()
endif()
foreach(script library profile trace)
  heddle_add_test(
    tools.${script}
    LABEL unit
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}_runs.py"
    ENVIRONMENT "SCENES=$<TARGET_FILE:heddle_tool_scenes>" "LOGGING_TOOL=$<TARGET_FILE:heddle_logging_tool>")
endforeach()
