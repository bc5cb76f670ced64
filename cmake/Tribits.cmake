# Takes the settings of the TriBITS project `heddle_tribits_project`, in which this checkout is the package
# `heddle_tribits_package`. TriBITS itself sets <package>_ENABLE_ + TESTS, EXAMPLES, CUDA, HWLOC and MPI.

if(NOT heddle_tribits_package MATCHES "^(Heddle|Kokkos)$")
  message(FATAL_ERROR "Heddle can be the TriBITS package Heddle or Kokkos, but PackagesList.cmake names it "
                      "${heddle_tribits_package}")
endif()

# Dependants look for this package beside their own.
set(CMAKE_INSTALL_LIBDIR "${${heddle_tribits_project}_INSTALL_LIB_DIR}")
set(CMAKE_INSTALL_INCLUDEDIR "${${heddle_tribits_project}_INSTALL_INCLUDE_DIR}")
set(CMAKE_INSTALL_BINDIR "${${heddle_tribits_project}_INSTALL_RUNTIME_DIR}")

if(TPL_ENABLE_HWLOC)
  list(TRANSFORM TPL_HWLOC_LIBRARIES REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  list(APPEND HWLOC_ROOT ${TPL_HWLOC_INCLUDE_DIRS} ${folders})
endif()

# A plain variable, so that a change of the project's setting counts at the next configure too.
macro(heddle_tribits_default name value)
  if(NOT DEFINED ${heddle_tribits_package}_ENABLE_${name} AND NOT DEFINED Heddle_ENABLE_${name})
    set(${heddle_tribits_package}_ENABLE_${name} "${value}")
  endif()
endmacro()

macro(heddle_tribits_read_options)
  heddle_tribits_default(SERIAL ON)
  heddle_tribits_default(OPENMP "${${heddle_tribits_project}_ENABLE_OpenMP}")
  heddle_tribits_default(DEBUG_BOUNDS_CHECK "${${heddle_tribits_project}_ENABLE_DEBUG}")
  heddle_tribits_default(HWLOC OFF)
  # Trilinos' packages take arrays of std::complex for Kokkos' own.
  if(heddle_tribits_package STREQUAL "Kokkos")
    heddle_tribits_default(COMPLEX_ALIGN OFF)
  endif()
  # TriBITS leaves empty what nobody has turned on.
  foreach(name OPENMP DEBUG_BOUNDS_CHECK CUDA HWLOC MPI TESTS EXAMPLES)
    if(DEFINED ${heddle_tribits_package}_ENABLE_${name} AND NOT ${heddle_tribits_package}_ENABLE_${name})
      set(${heddle_tribits_package}_ENABLE_${name} OFF)
    endif()
  endforeach()
endmacro()

# Under its own name, Heddle leaves Kokkos' names to the project's Kokkos.
if(heddle_tribits_package STREQUAL "Kokkos")
  set(Heddle_ENABLE_KOKKOS_COMPAT ON)
else()
  set(heddle_compat_default OFF)
endif()
