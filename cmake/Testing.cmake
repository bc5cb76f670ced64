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

# With no GPU, this runner makes ctest show a program as skipped. It has no kernels, so it needs no nvcc.
set(heddle_needs_gpu FALSE)
if(Heddle_ENABLE_CUDA)
  if(NOT Heddle_CUDA_INTERPRETER)
    set(heddle_needs_gpu TRUE)
  endif()
  add_executable(heddle_with_cuda_device "${PROJECT_SOURCE_DIR}/unit_tests/project/with_cuda_device.cpp")
  target_link_libraries(heddle_with_cuda_device PRIVATE CUDA::cudart)
  target_compile_features(heddle_with_cuda_device PRIVATE cxx_std_20)
  heddle_enable_warnings(heddle_with_cuda_device)
endif()

# heddle_add_test(<name> LABEL <label> COMMAND <argument>... [ENVIRONMENT <NAME=value>...]
#                 [PROPERTIES <property> <value>...])
#
# In a build for a real GPU, tests with the labels unit, example and benchmark count as skipped where there is no GPU.
function(heddle_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "COMMAND;ENVIRONMENT;PROPERTIES")
  set(labels ${arg_LABEL})
  if(heddle_tribits_package)
    set(name ${heddle_tribits_package}_${name})
    if(${name}_DISABLE OR ${name}_SET_DISABLED_AND_MSG)
      return()
    endif()
    list(APPEND labels ${heddle_tribits_package})
    set(threads 1)
    if("${arg_ENVIRONMENT}" MATCHES "HEDDLE_NUM_THREADS=([0-9]+)")
      set(threads ${CMAKE_MATCH_1})
    endif()
    list(APPEND arg_PROPERTIES PROCESSORS ${threads})
  endif()
  list(APPEND arg_ENVIRONMENT ${heddle_test_environment})
  if(heddle_needs_gpu AND arg_LABEL MATCHES "^(unit|example|benchmark)$")
    list(POP_FRONT arg_COMMAND program)
    add_dependencies(${program} heddle_with_cuda_device)
    list(PREPEND arg_COMMAND "$<TARGET_FILE:${program}>")
    if(arg_LABEL STREQUAL "unit")
      list(PREPEND arg_COMMAND --run-anyway)
    endif()
    list(PREPEND arg_COMMAND heddle_with_cuda_device)
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" ENVIRONMENT "${arg_ENVIRONMENT}" TIMEOUT 600
                                          SKIP_RETURN_CODE 77 ${arg_PROPERTIES})
endfunction()

# heddle_add_mpi_test(<name> <ranks> [THROUGH <a command that runs the launcher>...] COMMAND <target> [argument]...
#                     [ENVIRONMENT <NAME=value>...] [PROPERTIES <property> <value>...])
#
# The variables let Open MPI start more ranks than there are cores, and run as root, as it must in a container.
function(heddle_add_mpi_test name ranks)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "THROUGH;COMMAND;ENVIRONMENT;PROPERTIES")
  list(POP_FRONT arg_COMMAND program)
  set(command "$<TARGET_FILE:${program}>" ${MPIEXEC_POSTFLAGS} ${arg_COMMAND})
  if(heddle_needs_gpu)
    add_dependencies(${program} heddle_with_cuda_device)
    set(runner heddle_with_cuda_device)
  endif()
  heddle_add_test(
    ${name} LABEL mpi
    COMMAND ${runner} ${arg_THROUGH} "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} ${command}
    ENVIRONMENT OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                OMPI_MCA_mpi_yield_when_idle=1 ${arg_ENVIRONMENT}
    PROPERTIES PROCESSORS ${ranks} ${arg_PROPERTIES})
endfunction()
