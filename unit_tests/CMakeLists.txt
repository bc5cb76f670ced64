# One GoogleTest program for each folder that holds *_test.cpp files.

find_package(GTest CONFIG REQUIRED)

add_library(heddle_test_main STATIC support/main.cpp)
target_include_directories(heddle_test_main PRIVATE .)
target_link_libraries(heddle_test_main PUBLIC Heddle::heddle GTest::gmock)
heddle_enable_warnings(heddle_test_main)

# Runs a program alone, on two threads that fork when it pays, and on odd numbers of threads that always fork.
function(heddle_add_threaded_tests area program)
  foreach(threads 1 2 3 7)
    set(environment HEDDLE_NUM_THREADS=${threads})
    if(threads GREATER 2)
      list(APPEND environment HEDDLE_ALWAYS_FORK=1 OMP_WAIT_POLICY=passive)
    endif()
    heddle_add_test(${area}.threads_${threads} LABEL unit COMMAND ${program} ENVIRONMENT ${environment})
  endforeach()
endfunction()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM areas REPLACE "/.*" "")
list(REMOVE_DUPLICATES areas)
if(NOT TARGET Heddle::compat)
  list(REMOVE_ITEM areas compat)
endif()

# These need no runtime, or start it themselves.
set(uninitialised_areas base lifecycle)

foreach(area IN LISTS areas)
  set(program heddle_${area}_tests)
  file(GLOB sources ${area}/*_test.cpp)
  add_executable(${program} ${sources})
  target_include_directories(${program} PRIVATE .)
  heddle_enable_warnings(${program})

  if(area IN_LIST uninitialised_areas)
    target_link_libraries(${program} PRIVATE Heddle::heddle GTest::gtest_main GTest::gmock)
    heddle_add_test(${area} LABEL unit COMMAND ${program})
  else()
    target_link_libraries(${program} PRIVATE heddle_test_main)
    heddle_add_threaded_tests(${area} ${program})
  endif()

  if(area STREQUAL "checked")
    target_compile_definitions(${program} PRIVATE HEDDLE_ENABLE_DEBUG_BOUNDS_CHECK)
  elseif(area STREQUAL "compat")
    target_link_libraries(${program} PRIVATE Heddle::compat)
  endif()
endforeach()

add_subdirectory(project)
