# MPI, for the folder mpi/. Adds to what Library.cmake gathers for the target, the package and builds without CMake.

# Debian tells its MPIs apart by a suffix. Another MPI's launcher would start each rank as a job of its own.
if(NOT DEFINED MPI_EXECUTABLE_SUFFIX AND MPI_CXX_COMPILER MATCHES "[.](mpich|openmpi)$")
  set(MPI_EXECUTABLE_SUFFIX ${CMAKE_MATCH_0})
endif()
find_package(MPI 3.0 COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(FATAL_ERROR "Heddle_ENABLE_MPI is on, but no MPI 3.0 or later was found. Install one (Debian's libopenmpi-dev), "
                      "set MPI_CXX_COMPILER to its compiler wrapper, or turn off Heddle_ENABLE_MPI.")
endif()
list(APPEND heddle_packages "MPI COMPONENTS CXX")
target_link_libraries(heddle PUBLIC MPI::MPI_CXX)
# A program must use the same MPI as the library, so that one is the default for a project that has not chosen any.
if(NOT MPI_CXX_COMPILER STREQUAL CMAKE_CXX_COMPILER)
  string(APPEND heddle_package_prologue "
if(NOT MPI_CXX_COMPILER AND EXISTS [[${MPI_CXX_COMPILER}]])
  set(MPI_CXX_COMPILER [[${MPI_CXX_COMPILER}]] CACHE FILEPATH [[MPI compiler for CXX]] FORCE)
endif()")
endif()

list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE folders)
list(TRANSFORM MPI_CXX_COMPILE_DEFINITIONS PREPEND -D OUTPUT_VARIABLE definitions)
string(JOIN " " heddle_plain_compile_flags ${heddle_plain_compile_flags} ${folders} ${definitions}
       ${MPI_CXX_COMPILE_OPTIONS})
string(JOIN " " heddle_plain_link_flags ${heddle_plain_link_flags} ${MPI_CXX_LINK_FLAGS} ${MPI_CXX_LIBRARIES})
