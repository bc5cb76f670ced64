# heddle-info, which is installed with the library.

add_executable(heddle-info main.cpp)
target_link_libraries(heddle-info PRIVATE Heddle::heddle)
heddle_enable_warnings(heddle-info)

# A shared library is found beside the program, wherever the install is moved.
file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(origin "$ORIGIN")
if(APPLE)
  set(origin "@loader_path")
endif()
set_property(TARGET heddle-info APPEND PROPERTY INSTALL_RPATH "${origin}/${to_library}")
set_target_properties(heddle-info PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS heddle-info)

if(Heddle_ENABLE_TESTS)
  heddle_add_test(heddle-info LABEL example COMMAND heddle-info
                  PROPERTIES PASS_REGULAR_EXPRESSION "Machine.*Process.*Heddle.*Thread 0: on CPU"
                             SKIP_REGULAR_EXPRESSION "heddle-info: .*GPU")
endif()
