# Everything that lets a project written for Kokkos use the library target: variables, headers, targets and package.

set(Heddle_KOKKOS_VERSION 5.2.1 CACHE STRING "The Kokkos version that the package and KOKKOS_VERSION report")
if(NOT Heddle_KOKKOS_VERSION MATCHES "^([0-9]+)\\.([0-9][0-9]?)\\.([0-9][0-9]?)$")
  message(FATAL_ERROR "Heddle_KOKKOS_VERSION is '${Heddle_KOKKOS_VERSION}', but must have the form 5.2.1 or 4.6.02")
endif()
# Through math(), because the preprocessor would read a leading zero as octal.
math(EXPR heddle_kokkos_major "${CMAKE_MATCH_1}")
math(EXPR heddle_kokkos_minor "${CMAKE_MATCH_2}")
math(EXPR heddle_kokkos_patch "${CMAKE_MATCH_3}")
math(EXPR heddle_kokkos_number "${heddle_kokkos_major} * 10000 + ${heddle_kokkos_minor} * 100 + ${heddle_kokkos_patch}")

set(heddle_kokkos_source_dir "${PROJECT_SOURCE_DIR}/compat/include")
set(heddle_kokkos_generated_dir "${PROJECT_BINARY_DIR}/compat/include")

include("${CMAKE_CURRENT_LIST_DIR}/Variables.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Headers.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KokkosFunctions.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Install.cmake")
