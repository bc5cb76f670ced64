# How a program of the project becomes a ctest test.

# ThreadSanitizer sees OpenMP's synchronisation only through Archer, which the runtime must be told to load.
set(heddle_test_environment "")
set(heddle_thread_sanitizer FALSE)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,]*thread")
  set(heddle_thread_sanitizer TRUE)
  if(Heddle_ENABLE_OPENMP)
    cmake_path(GET OpenMP_omp_LIBRARY PARENT_PATH runtime_dir)
    find_library(HEDDLE_ARCHER_LIBRARY archer HINTS "${runtime_dir}" REQUIRED)
    set(heddle_test_environment "OMP_TOOL_LIBRARIES=${HEDDLE_ARCHER_LIBRARY}")
  endif()
endif()

# heddle_add_test(<name> LABEL <label> COMMAND <argument>... [ENVIRONMENT <NAME=value>...])
function(heddle_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "COMMAND;ENVIRONMENT")
  list(APPEND arg_ENVIRONMENT ${heddle_test_environment})
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS ${arg_LABEL} ENVIRONMENT "${arg_ENVIRONMENT}" TIMEOUT 600)
endfunction()
