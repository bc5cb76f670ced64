# Each folder is one program, named after the folder. With --quick it must finish in a moment and check itself.

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)

foreach(name IN LISTS folders)
  file(GLOB sources ${name}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE Heddle::heddle)
  heddle_enable_warnings(${name})
  if(Heddle_ENABLE_TESTS)
    heddle_add_test(example.${name} LABEL example COMMAND ${name} --quick)
  endif()
endforeach()
