# Read by TriBITS, when Heddle is a package of a Trilinos-style project. TriBITS stops at a TPL that the project does
# not declare, even an optional one.

set(heddle_tpls "")
set(heddle_usable_tpls CUDA HWLOC)
if(PACKAGE_NAME STREQUAL "Heddle") # Kokkos does not depend on MPI, so neither does its stand-in.
  list(APPEND heddle_usable_tpls MPI)
endif()
foreach(heddle_tpl IN LISTS heddle_usable_tpls)
  if(heddle_tpl IN_LIST ${PROJECT_NAME}_DEFINED_TPLS)
    list(APPEND heddle_tpls ${heddle_tpl})
  endif()
endforeach()
tribits_package_define_dependencies(LIB_OPTIONAL_TPLS ${heddle_tpls})
