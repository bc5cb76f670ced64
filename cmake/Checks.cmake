# Stops a configure that cannot give what was asked for, and says what to change.

if(WIN32 OR CYGWIN)
  message(FATAL_ERROR "Heddle does not build for Windows itself. Build and run it inside WSL, where CUDA works too: "
                      "https://learn.microsoft.com/windows/wsl/install")
endif()

if(NOT cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES
   OR (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11))
  message(FATAL_ERROR "Heddle needs C++20, which ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} lacks in part or "
                      "whole. Set CMAKE_CXX_COMPILER to a newer compiler, such as g++ 12 or clang++ 14.")
endif()

# Like option(), but refuses a value that is not a Boolean. option() alone would read a typo as ON.
function(heddle_option name help default)
  option(${name} "${help}" ${default})
  set_property(GLOBAL APPEND PROPERTY HEDDLE_OPTIONS ${name})
  string(TOUPPER "${${name}}" value)
  if(NOT value MATCHES "^(|ON|OFF|TRUE|FALSE|YES|NO|Y|N|1|0|(.*-)?NOTFOUND)$")
    message(FATAL_ERROR "${name} is '${${name}}', but must be ON or OFF")
  endif()
endfunction()

# Refuses a Heddle_ENABLE_* setting that is on but is no option: it is a typo, or a back end that Heddle lacks.
function(heddle_refuse_unknown_options)
  get_property(known GLOBAL PROPERTY HEDDLE_OPTIONS)
  get_cmake_property(settings VARIABLES)
  list(FILTER settings INCLUDE REGEX "^Heddle_ENABLE_")
  foreach(setting IN LISTS settings)
    # TriBITS makes switches of its own for each package.
    if(${setting} AND NOT setting IN_LIST known AND NOT heddle_tribits_package)
      list(TRANSFORM known REPLACE "^Heddle_ENABLE_" "")
      list(JOIN known ", " choices)
      message(FATAL_ERROR "${setting} is on, but Heddle has no such back end or option. Remove it with -U${setting}. "
                          "Heddle_ENABLE_ is followed by one of: ${choices}.")
    endif()
  endforeach()
endfunction()
