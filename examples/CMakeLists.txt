# Each folder is one program, named after the folder. With --quick it must finish in a moment and check itself.
# python/ is a package that pip builds instead.
# This folder is also a project of its own, which builds against an installed Heddle.

if(NOT TARGET Heddle::heddle)
  cmake_minimum_required(VERSION 3.22)
  project(HeddleExamples CXX)
  find_package(Heddle REQUIRED)
endif()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
if(NOT Heddle_ENABLE_MPI)
  list(FILTER folders EXCLUDE REGEX "^mpi_")
endif()

foreach(name IN LISTS folders)
  file(GLOB sources ${name}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE Heddle::heddle)
  if(NOT PROJECT_NAME STREQUAL "HeddleExamples")
    heddle_enable_warnings(${name})
  endif()
  if(Heddle_ENABLE_TESTS AND name MATCHES "^mpi_")
    heddle_add_mpi_test(example.${name} 2 COMMAND ${name} --quick)
  elseif(Heddle_ENABLE_TESTS)
    heddle_add_test(example.${name} LABEL example COMMAND ${name} --quick)
  endif()
endforeach()
