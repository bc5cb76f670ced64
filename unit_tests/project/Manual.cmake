# Compiles the C++ in the README and docs/, and runs its whole programs. docs/developing.md has the conventions.

set(python "${Python3_EXECUTABLE}" -B)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(extracted "${CMAKE_CURRENT_BINARY_DIR}/manual")
file(MAKE_DIRECTORY "${extracted}")

file(GLOB inputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs} "${PROJECT_SOURCE_DIR}/README.md"
                                       manual_blocks.py manual_extract.py)

get_property(known GLOBAL PROPERTY HEDDLE_OPTIONS)
list(TRANSFORM known REPLACE "^Heddle_ENABLE_" "")
execute_process(COMMAND ${python} "${here}/manual_extract.py" "${extracted}" --known ${known} --on ${Heddle_COMPONENTS}
                OUTPUT_VARIABLE programs COMMAND_ERROR_IS_FATAL ANY)

add_library(heddle_manual_fragments OBJECT "${extracted}/fragments.cpp")
set(targets heddle_manual_fragments)
foreach(name IN LISTS programs)
  set(program heddle_manual_${name})
  add_executable(${program} "${extracted}/${name}.cpp")
  heddle_enable_warnings(${program})
  list(APPEND targets ${program})
  if(name MATCHES "^mpi_")
    heddle_add_mpi_test(manual.${name} 2 COMMAND ${program})
  elseif(heddle_needs_gpu)
    heddle_add_test(manual.${name} LABEL example COMMAND ${program})
  else()
    heddle_add_test(manual.${name} LABEL example
                    COMMAND ${python} "${here}/manual_expect.py" "${extracted}/${name}.expected"
                            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}>)
  endif()
endforeach()
heddle_add_test(manual.links LABEL project COMMAND ${python} "${here}/manual_links.py")

foreach(target IN LISTS targets)
  target_link_libraries(${target} PRIVATE Heddle::heddle $<TARGET_NAME_IF_EXISTS:Heddle::compat>)
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # The linters are for the tree's own files.
endforeach()
add_custom_target(heddle_manual)
add_dependencies(heddle_manual ${targets})
