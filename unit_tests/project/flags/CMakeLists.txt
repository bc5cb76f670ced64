# Programs that need flags of their own.

foreach(name no_exceptions undefined_constants)
  add_executable(heddle_${name} ${name}.cpp)
  target_link_libraries(heddle_${name} PRIVATE Heddle::compat)
  heddle_enable_warnings(heddle_${name})
  target_compile_options(heddle_${name} PRIVATE -O0)
  heddle_add_test(project.${name} LABEL unit COMMAND heddle_${name})
endforeach()

target_compile_options(heddle_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
heddle_add_test(project.error_with_no_exceptions LABEL unit COMMAND heddle_no_exceptions --negative-extent
                PROPERTIES PASS_REGULAR_EXPRESSION "heddle: [^\n]*\"cells\"[^\n]*-9.*aborted")
