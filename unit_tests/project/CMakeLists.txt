# Checks of the project as a whole: its layers, its compile errors, its package and its sanitizer set-up.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(include_dirs "${PROJECT_SOURCE_DIR}/core" "${heddle_generated_dir}")
if(TARGET Heddle::compat)
  list(APPEND include_dirs "$<TARGET_PROPERTY:Heddle::compat,INTERFACE_INCLUDE_DIRECTORIES>")
endif()
set(settings "${CMAKE_CURRENT_BINARY_DIR}/settings-$<CONFIG>.ini")
file(GENERATE OUTPUT "${settings}" CONTENT "[build]
directory = ${PROJECT_BINARY_DIR}
configuration = $<CONFIG>
cmake = ${CMAKE_COMMAND}
compiler = ${CMAKE_CXX_COMPILER}
nvcc = ${CUDAToolkit_NVCC_EXECUTABLE}
flags = ${CMAKE_CXX_FLAGS}
mpi_include_dirs = ${MPI_CXX_INCLUDE_DIRS}
openmp_flags = ${OpenMP_CXX_FLAGS}
include_dirs = ${include_dirs}
backends = ${Heddle_BACKENDS}
interpreter = $<BOOL:${Heddle_CUDA_INTERPRETER}>
backend_folders = ${heddle_backend_folders}
")

function(heddle_add_script_test name label script)
  heddle_add_test(${name} LABEL ${label} ENVIRONMENT "HEDDLE_BUILD_SETTINGS=${settings}"
                  COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
endfunction()

heddle_add_script_test(project.layers project layers.py)
heddle_add_script_test(project.type_names project type_names.py)
heddle_add_script_test(project.headers_stand_alone headers headers.py StandAlone)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT heddle_device_backend)
  heddle_add_script_test(project.older_standard project headers.py OlderStandard)
  # The standard headers count too, and they grow with each version.
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13 AND NOT CMAKE_CROSSCOMPILING)
    heddle_add_script_test(project.header_weight project headers.py Weight)
  endif()
endif()

if(TARGET Heddle::compat AND NOT Heddle_ENABLE_CUDA)
  heddle_add_script_test(project.macros project macros.py)
  heddle_add_script_test(project.lookup project lookup.py)
  set_tests_properties(project.lookup PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endif()
if(TARGET Heddle::compat)
  add_subdirectory(flags)
endif()

if(Heddle_ENABLE_BENCHMARKS AND NOT heddle_device_backend)
  heddle_add_script_test(benchmarks.comparison benchmark benchmark_comparison.py)
  if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
    heddle_add_script_test(benchmarks.kokkos_comparison benchmark kokkos_comparison.py)
  endif()
  heddle_add_script_test(benchmarks.gate_scripts benchmark speed_gate.py)
endif()

if(NOT heddle_device_backend)
  heddle_add_script_test(project.gpu_check project gpu_check.py)
endif()
# Python cannot load a module that needs a sanitizer's runtime.
if(NOT heddle_device_backend AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize" AND CMAKE_SYSTEM_NAME STREQUAL "Linux"
   AND NOT CMAKE_CROSSCOMPILING)
  add_library(heddle_plugin MODULE plugin.cpp)
  target_link_libraries(heddle_plugin PRIVATE Heddle::heddle)
  target_link_options(heddle_plugin PRIVATE LINKER:--wrap=__tls_get_addr)
  heddle_enable_warnings(heddle_plugin)
  heddle_add_test(project.plugins LABEL project COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/plugins.py"
                  ENVIRONMENT "PLUGIN=$<TARGET_FILE:heddle_plugin>" OPTIMISED=$<CONFIG:Release> HEDDLE_NUM_THREADS=2)
endif()
# A sanitizer's address space would make a core file of terabytes.
if(TARGET Heddle::compat AND NOT heddle_device_backend AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize"
   AND NOT CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(Debugger.cmake)
endif()
if(Heddle_ENABLE_CUDA AND NOT heddle_clang_compiles_cuda)
  heddle_add_script_test(cuda.launch_bounds project launch_bounds.py)
endif()

file(GLOB misuses CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/unit_tests/compile_errors/*.cpp")
if(NOT TARGET Heddle::compat)
  list(FILTER misuses EXCLUDE REGEX "/kokkos_[^/]*$")
endif()
foreach(source IN LISTS misuses)
  cmake_path(GET source STEM name)
  heddle_add_script_test(compile_error.${name} compile_error compile_error.py "${source}")
endforeach()

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  include(Manual.cmake)
endif()

if(Heddle_ENABLE_CHECK AND Heddle_CHECK_INSTRUMENT)
  include(Check.cmake)
endif()

if(TARGET Heddle::compat AND PROJECT_IS_TOP_LEVEL)
  heddle_add_script_test(package.installed package installed.py)
  heddle_add_script_test(package.embedded package embedded.py)
  if(Heddle_CHECK_AS_CUDA)
    heddle_add_script_test(package.as_cuda package as_cuda.py)
  endif()
  if(Heddle_ENABLE_CUDA)
    heddle_add_script_test(package.make nvcc make.py Installed)
    if(Heddle_CUDA_INTERPRETER)
      heddle_add_script_test(package.relocatable nvcc relocatable.py AsAnOption)
    endif()
    # These call nvcc, which need not take a recent clang as its host compiler.
    if(NOT heddle_clang_compiles_cuda)
      heddle_add_script_test(package.nvcc nvcc nvcc.py)
      if(Heddle_CUDA_INTERPRETER)
        heddle_add_script_test(package.interpreter nvcc interpreter.py)
        heddle_add_script_test(package.relocatable_on_request nvcc relocatable.py OnRequest)
      endif()
    endif()
  else()
    heddle_add_script_test(package.make package make.py Installed)
  endif()

  # These build the library anew, so scripts/test-packaging runs them.
  add_custom_target(heddle_installed_targets)
  add_dependencies(heddle_installed_targets heddle)
  if(Heddle_ENABLE_INFO)
    add_dependencies(heddle_installed_targets heddle-info)
  endif()
  heddle_add_script_test(distribution.make distribution make.py Checkout)
  heddle_add_script_test(distribution.back_end distribution back_end.py)
  foreach(case serial openmp check cuda cpack spack)
    heddle_add_script_test(distribution.${case} distribution distribution.py -k ${case})
  endforeach()
  set_tests_properties(distribution.cuda PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
  heddle_add_script_test(tribits tribits tribits.py)
  set_tests_properties(tribits PROPERTIES TIMEOUT 1800)

  # Never built: it puts the consumers' sources in compile_commands.json, for the linter and editors.
  add_library(heddle_consumer_sources OBJECT EXCLUDE_FROM_ALL consumers/heddle_program.cpp consumers/kokkos_program.cpp)
  target_link_libraries(heddle_consumer_sources PRIVATE Heddle::compat)
endif()

# A quiet ThreadSanitizer proves nothing unless it reports this program.
if(Heddle_ENABLE_OPENMP AND NOT heddle_device_backend)
  add_executable(heddle_planted_race planted_race.cpp)
  target_link_libraries(heddle_planted_race PRIVATE Heddle::heddle)
  heddle_enable_warnings(heddle_planted_race)
  if(heddle_thread_sanitizer)
    heddle_add_test(project.planted_race LABEL project COMMAND heddle_planted_race
                    ENVIRONMENT HEDDLE_NUM_THREADS=2 HEDDLE_ALWAYS_FORK=1)
    set_tests_properties(project.planted_race PROPERTIES PASS_REGULAR_EXPRESSION
                                                         "ThreadSanitizer: data race.*Location is global .*unguarded")
  endif()
endif()
