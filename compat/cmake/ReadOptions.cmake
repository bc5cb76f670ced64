# Turns the Kokkos_ENABLE_* and Kokkos_ARCH_* settings of a user or a parent project into Heddle's options.
# Cached and plain variables both count. Where an option is given in both spellings, Kokkos' wins.

set(heddle_kokkos_devices SERIAL OPENMP THREADS HPX CUDA HIP SYCL OPENACC OPENMPTARGET)

# Whether Heddle stands where a Kokkos was expected: it was given one of Kokkos' options, or a parent project
# added it from or into a folder named for Kokkos, as submodules and FetchContent do.
function(heddle_kokkos_is_expected result)
  get_cmake_property(settings VARIABLES)
  list(FILTER settings INCLUDE REGEX "^Kokkos_ENABLE_")
  cmake_path(GET PROJECT_SOURCE_DIR FILENAME source_folder)
  cmake_path(GET PROJECT_BINARY_DIR FILENAME binary_folder)
  string(TOLOWER "${source_folder}/${binary_folder}" folders)
  if(settings OR (NOT PROJECT_IS_TOP_LEVEL AND folders MATCHES "kokkos"))
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(heddle_kokkos_read_backends)
  list(TRANSFORM heddle_known_backends TOUPPER OUTPUT_VARIABLE known)
  foreach(device IN LISTS heddle_kokkos_devices)
    if(Kokkos_ENABLE_${device} AND NOT device IN_LIST known)
      list(JOIN known ", " choices)
      message(FATAL_ERROR "Kokkos_ENABLE_${device} is on, but Heddle has no ${device} back end. It has: ${choices}.")
    endif()
  endforeach()

  # A program written for a serial Kokkos need not be safe on threads, so it gets only what it asks for.
  heddle_kokkos_is_expected(expected)
  if(expected)
    message(STATUS "Heddle stands in for Kokkos: a back end is off unless Kokkos_ENABLE_<NAME> asks for it")
    foreach(device IN LISTS known)
      if(DEFINED Kokkos_ENABLE_${device})
        set(Heddle_ENABLE_${device} "${Kokkos_ENABLE_${device}}" PARENT_SCOPE)
      elseif(NOT DEFINED Heddle_ENABLE_${device})
        set(Heddle_ENABLE_${device} OFF PARENT_SCOPE)
      endif()
    endforeach()
  endif()
  # With this option, a request for CUDA gets Check.
  if(Heddle_CHECK_AS_CUDA)
    set(Heddle_ENABLE_CUDA OFF PARENT_SCOPE)
  endif()
endfunction()

function(heddle_kokkos_read_switches)
  # A project that turns Kokkos' hwloc on must still build where there is none.
  if(DEFINED Kokkos_ENABLE_HWLOC AND NOT Kokkos_ENABLE_HWLOC)
    set(Heddle_ENABLE_HWLOC OFF PARENT_SCOPE)
  endif()
  set(shared COMPLEX_ALIGN CUDA_RELOCATABLE_DEVICE_CODE DEBUG_BOUNDS_CHECK LIBQUADMATH)
  # A parent that turns these on wants Kokkos' own programs, and has no use for Heddle's or for what they need.
  if(PROJECT_IS_TOP_LEVEL OR heddle_tribits_package STREQUAL "Kokkos")
    list(APPEND shared TESTS EXAMPLES BENCHMARKS)
  endif()
  foreach(name IN LISTS shared)
    if(DEFINED Kokkos_ENABLE_${name})
      set(Heddle_ENABLE_${name} "${Kokkos_ENABLE_${name}}" PARENT_SCOPE)
    endif()
  endforeach()
  if((Heddle_ENABLE_CUDA OR Heddle_CHECK_AS_CUDA) AND Kokkos_ENABLE_CUDA_UVM)
    message(FATAL_ERROR "Kokkos_ENABLE_CUDA_UVM is on, but Cuda's memory space is always CudaSpace in Heddle. Turn it "
                        "off, and give SharedSpace to the Views that the host reads.")
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake")
heddle_kokkos_read_backends()
heddle_kokkos_read_switches()
heddle_kokkos_read_architecture()
