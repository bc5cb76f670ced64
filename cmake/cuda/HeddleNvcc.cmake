# Has the C++ files that use Heddle compiled as CUDA. Both a checkout and an installed package include this file.
#
# CMake's CUDA language would drop a project's C++ flags and miss sources in generator expressions. So the library
# target gives its users a marker definition, and a launcher in front of every compile command looks for it.

cmake_policy(VERSION 3.19...3.25)

# Sets <result> to nvcc's names for a list in the form of CMAKE_CUDA_ARCHITECTURES. The newest always comes as PTX too,
# which the driver can compile for any later GPU.
function(heddle_cuda_codes result architectures)
  execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  if(NOT known)
    message(FATAL_ERROR "Heddle: the CUDA back end needs nvcc, but '${CUDAToolkit_NVCC_EXECUTABLE}' does not run. "
                        "Set CUDAToolkit_ROOT to a complete CUDA Toolkit.")
  endif()
  list(SORT known COMPARE NATURAL)

  if(NOT architectures OR architectures STREQUAL "native")
    heddle_cuda_local_architectures(local)
    if(local)
      set(architectures ${local})
    elseif(architectures)
      message(FATAL_ERROR "Heddle: CMAKE_CUDA_ARCHITECTURES is 'native', but this machine has no working GPU. "
                          "Name the architecture, such as 90.")
    else()
      set(architectures 75)
      message(STATUS "Heddle: no GPU was found and CMAKE_CUDA_ARCHITECTURES is not set, so kernels are built for sm_75 "
                     "and as PTX for later GPUs")
    endif()
  elseif(architectures MATCHES "^all(-major)?$")
    set(chosen ${known})
    if(CMAKE_MATCH_1)
      list(FILTER chosen INCLUDE REGEX "0$|^75$")
    endif()
    set(architectures ${chosen})
  endif()

  list(SORT architectures COMPARE NATURAL)
  set(codes "")
  foreach(architecture IN LISTS architectures)
    if(NOT architecture MATCHES "^(([0-9]+)[af]?)(-real|-virtual)?$" OR NOT CMAKE_MATCH_2 IN_LIST known
       OR CMAKE_MATCH_2 LESS 70)
      list(FILTER known EXCLUDE REGEX "^[1-6].$")
      list(JOIN known ", " choices)
      message(FATAL_ERROR "Heddle cannot build for the GPU architecture '${architecture}' with nvcc "
                          "${CUDAToolkit_VERSION}. Set CMAKE_CUDA_ARCHITECTURES to some of: ${choices}.")
    endif()
    if(CMAKE_MATCH_3 STREQUAL "-virtual")
      list(APPEND codes compute_${CMAKE_MATCH_1})
    else()
      list(APPEND codes sm_${CMAKE_MATCH_1})
    endif()
    set(newest ${CMAKE_MATCH_1})
  endforeach()
  list(APPEND codes compute_${newest})
  list(REMOVE_DUPLICATES codes)
  set(${result} ${codes} PARENT_SCOPE)
endfunction()

# Sets <result> to the architectures of this machine's GPUs, or to nothing.
function(heddle_cuda_local_architectures result)
  execute_process(COMMAND "${CUDAToolkit_BIN_DIR}/__nvcc_device_query" RESULT_VARIABLE status OUTPUT_VARIABLE found
                  ERROR_QUIET TIMEOUT 60)
  set(${result} "" PARENT_SCOPE)
  if(status EQUAL 0 AND found MATCHES "^[0-9,; \n]+$")
    string(REGEX MATCHALL "[0-9]+" found "${found}")
    set(${result} ${found} PARENT_SCOPE)
  endif()
endfunction()

# Has the users of <target> compiled by nvcc for <codes>, by way of the script <launcher>.
function(heddle_compile_users_with_nvcc target codes launcher)
  list(JOIN codes + marker)
  get_property(definitions TARGET ${target} PROPERTY INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER definitions EXCLUDE REGEX "HEDDLE_DETAIL_NVCC=") # A build tree's package has the definition already.
  set_property(TARGET ${target} PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions}
               "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:HEDDLE_DETAIL_NVCC=${marker}>>")
  # For the files that a project itself compiles as CUDA. The launcher gives the same flags, and says why.
  foreach(flag --extended-lambda --expt-relaxed-constexpr --Werror=cross-execution-space-call --diag-suppress=20014)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
                 "$<BUILD_INTERFACE:$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${flag}>>")
  endforeach()

  get_property(hooked GLOBAL PROPERTY HEDDLE_NVCC_LAUNCHER SET)
  if(NOT hooked)
    set_property(GLOBAL PROPERTY HEDDLE_NVCC_LAUNCHER
                 "\"${launcher}\" \"--nvcc=${CUDAToolkit_NVCC_EXECUTABLE}\" \"--compiler=${CMAKE_CXX_COMPILER}\"")
    # At the very end, so that a project's own launcher cannot replace this one.
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL heddle_hook_nvcc)
  endif()
endfunction()

# Has the device code of every program and shared library linked first, by way of the script <launcher>.
function(heddle_link_device_code target codes launcher)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
               "$<BUILD_INTERFACE:$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-rdc=true>>")
  set(host "${CMAKE_CXX_COMPILER}")
  if(host MATCHES "nvcc_wrapper$")
    set(host g++)
    if(DEFINED ENV{NVCC_WRAPPER_DEFAULT_COMPILER})
      set(host "$ENV{NVCC_WRAPPER_DEFAULT_COMPILER}")
    endif()
  endif()
  list(TRANSFORM codes REPLACE "^.*_(.*)$" "-gencode=arch=compute_\\1,code=\\0")
  list(JOIN codes " " options)
  set_property(GLOBAL PROPERTY HEDDLE_DEVICE_LINKER
               "\"${launcher}\" \"--nvcc=${CUDAToolkit_NVCC_EXECUTABLE}\" \"--host=${host}\" ${options} --")
endfunction()

# With the global property HEDDLE_NVCC_SCOPE set to `chosen`, only files that define HEDDLE_DETAIL_NVCC_CHOSEN go to nvcc.
function(heddle_hook_nvcc)
  get_property(launcher GLOBAL PROPERTY HEDDLE_NVCC_LAUNCHER)
  get_property(scope GLOBAL PROPERTY HEDDLE_NVCC_SCOPE)
  if(scope STREQUAL "chosen")
    string(APPEND launcher " --chosen")
  endif()
  heddle_prefix_launch_rules(RULE_LAUNCH_COMPILE "${launcher}")
  get_property(linker GLOBAL PROPERTY HEDDLE_DEVICE_LINKER)
  if(linker)
    heddle_prefix_launch_rules(RULE_LAUNCH_LINK "${linker}")
  endif()
endfunction()

# Puts <launcher> in front of the launch rule <property>, globally and in each directory and target that sets its own.
function(heddle_prefix_launch_rules property launcher)
  get_property(rule GLOBAL PROPERTY ${property})
  set_property(GLOBAL PROPERTY ${property} "${launcher} ${rule}")

  # A directory's or a target's own rule hides the global one.
  set(directories "${CMAKE_SOURCE_DIR}")
  while(directories)
    list(POP_FRONT directories directory)
    heddle_prefix_launch_rule(${property} "${launcher}" DIRECTORY "${directory}")
    get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      heddle_prefix_launch_rule(${property} "${launcher}" TARGET ${target})
    endforeach()
    get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
    list(APPEND directories ${children})
  endwhile()
endfunction()

function(heddle_prefix_launch_rule property launcher kind name)
  get_property(present ${kind} "${name}" PROPERTY ${property} SET)
  get_property(rule ${kind} "${name}" PROPERTY ${property})
  string(FIND "${rule}" "${launcher}" position)
  if(present AND position EQUAL -1)
    set_property(${kind} "${name}" PROPERTY ${property} "${launcher} ${rule}")
  endif()
endfunction()
