# heddle_add_python_module(<name> <source>... [DESTINATION <folder>] [<option of nanobind_add_module>...])
#
# Builds a nanobind module that links Heddle, and installs it in the folder, which is relative to site-packages.
function(heddle_add_python_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DESTINATION "")
  if(NOT COMMAND nanobind_add_module)
    message(FATAL_ERROR "heddle_add_python_module: call find_package(nanobind CONFIG REQUIRED) first")
  endif()
  get_target_property(type Heddle::heddle TYPE)
  if(NOT type STREQUAL "SHARED_LIBRARY")
    message(FATAL_ERROR "heddle_add_python_module: this Heddle is a static library, so each module would have a runtime "
                        "of its own. Install Heddle with pip, or build it with -DBUILD_SHARED_LIBS=ON.")
  endif()
  if(NOT arg_DESTINATION)
    set(arg_DESTINATION .)
  endif()

  # By default nanobind compiles with -Os, at which no kernel vectorises.
  nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE Heddle::heddle)

  # The module looks for the library in its own site-packages, and then where it was linked.
  set(origin "$ORIGIN")
  if(APPLE)
    set(origin "@loader_path")
  endif()
  file(RELATIVE_PATH to_library "/site-packages/${arg_DESTINATION}" /site-packages/heddle/lib)
  set_property(TARGET ${name} APPEND PROPERTY INSTALL_RPATH "${origin}/${to_library}")
  set_property(TARGET ${name} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${name} LIBRARY DESTINATION "${arg_DESTINATION}")
endfunction()
