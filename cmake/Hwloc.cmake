# hwloc, which tells the library of cores, caches and NUMA nodes. Users' code never includes it.
#
# Sets heddle_hwloc_link to what a program must link for it, which is empty in a build without it.

set(Heddle_ENABLE_HWLOC AUTO CACHE STRING "Use hwloc to count cores and bind threads: AUTO (if it is found), ON or OFF")
set_property(CACHE Heddle_ENABLE_HWLOC PROPERTY STRINGS AUTO ON OFF)
set_property(GLOBAL APPEND PROPERTY HEDDLE_OPTIONS Heddle_ENABLE_HWLOC)

function(heddle_use_hwloc)
  set(heddle_hwloc_link "" PARENT_SCOPE)
  string(TOUPPER "${Heddle_ENABLE_HWLOC}" request)
  if(request MATCHES "^(OFF|0|NO|N|FALSE)$")
    return()
  elseif(NOT request MATCHES "^(AUTO|ON|1|YES|Y|TRUE|)$")
    message(FATAL_ERROR "Heddle_ENABLE_HWLOC is \"${Heddle_ENABLE_HWLOC}\", but it must be AUTO, ON or OFF")
  endif()

  set(hints ${HWLOC_ROOT} ${Kokkos_HWLOC_DIR} ENV HWLOC_ROOT)
  find_path(HEDDLE_HWLOC_INCLUDE_DIR hwloc.h HINTS ${hints} PATH_SUFFIXES include)
  find_library(HEDDLE_HWLOC_LIBRARY hwloc HINTS ${hints} PATH_SUFFIXES lib lib64)
  mark_as_advanced(HEDDLE_HWLOC_INCLUDE_DIR HEDDLE_HWLOC_LIBRARY)

  # Linking a program also rules out a copy for another processor, and a static one that needs further libraries.
  set(usable FALSE)
  if(HEDDLE_HWLOC_INCLUDE_DIR AND HEDDLE_HWLOC_LIBRARY)
    include(CheckCXXSourceCompiles)
    set(CMAKE_REQUIRED_INCLUDES "${HEDDLE_HWLOC_INCLUDE_DIR}")
    set(CMAKE_REQUIRED_LIBRARIES "${HEDDLE_HWLOC_LIBRARY}")
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_source_compiles(
      "#include <hwloc.h>
       int main() { hwloc_topology_t t; return hwloc_topology_init(&t) + HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED; }"
      HEDDLE_HWLOC_LINKS)
    set(usable "${HEDDLE_HWLOC_LINKS}")
  endif()
  if(NOT usable)
    foreach(result INCLUDE_DIR LIBRARY LINKS) # So that the next configure looks again.
      unset(HEDDLE_HWLOC_${result} CACHE)
    endforeach()
    if(NOT request MATCHES "^(AUTO|)$")
      message(FATAL_ERROR "Heddle_ENABLE_HWLOC is on, but no usable hwloc 2.1 or later was found. Install it (Debian's "
                          "libhwloc-dev), set HWLOC_ROOT to its prefix, or set Heddle_ENABLE_HWLOC to OFF.")
    endif()
    message(STATUS "Heddle: hwloc was not found, so threads will not be bound")
    return()
  endif()

  # A library in a system folder is linked by name, so that the install holds no path of the build machine.
  set(link "${HEDDLE_HWLOC_LIBRARY}")
  cmake_path(GET link PARENT_PATH folder)
  if(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES AND folder MATCHES "^(/usr)?/lib")
    set(link -lhwloc)
  endif()
  target_link_libraries(heddle PRIVATE "${link}")
  target_include_directories(heddle SYSTEM PRIVATE "${HEDDLE_HWLOC_INCLUDE_DIR}")
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/core/heddle/machine/hwloc.cpp" APPEND
               PROPERTY COMPILE_DEFINITIONS HEDDLE_DETAIL_HAS_HWLOC)
  set(heddle_hwloc_link "${link}" PARENT_SCOPE)
  message(STATUS "Heddle: using hwloc from ${HEDDLE_HWLOC_LIBRARY}")
endfunction()

heddle_use_hwloc()
