# The library target, Heddle::heddle.

include("${CMAKE_CURRENT_LIST_DIR}/GeneratedHeaders.cmake")
set(heddle_library_folders interop containers algorithms) # The parts that are built on the core.
if(Heddle_ENABLE_MPI)
  list(APPEND heddle_library_folders mpi)
endif()
set(heddle_generated_dir "${PROJECT_BINARY_DIR}/include")
heddle_generate_headers("${heddle_generated_dir}")

set(heddle_sources "")
foreach(folder core ${heddle_library_folders})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  list(APPEND heddle_sources ${sources})
endforeach()
set(heddle_packages "")
set(heddle_libraries "")
set(heddle_plain_link_flags "")
foreach(folder IN LISTS heddle_backend_folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/${folder}/*.cpp")
  list(APPEND heddle_sources ${sources})
  list(APPEND heddle_packages ${heddle_${folder}_PACKAGES})
  list(APPEND heddle_libraries ${heddle_${folder}_LIBRARIES})
  foreach(package IN LISTS heddle_${folder}_PACKAGES)
    separate_arguments(request UNIX_COMMAND "${package}")
    list(GET request 0 name)
    find_package(${request})
    if(NOT ${name}_FOUND)
      set(advice "Install it, or set ${name}_ROOT to where it is")
      if(heddle_${folder}_SPACE)
        string(APPEND advice ", or turn off Heddle_ENABLE_${heddle_${folder}_KEY}")
      endif()
      message(FATAL_ERROR "Heddle: backends/${folder} needs ${name}, which was not found. ${advice}.")
    endif()
  endforeach()
  string(CONFIGURE "${heddle_${folder}_FLAGS}" flags @ONLY)
  list(APPEND heddle_plain_link_flags ${flags})
endforeach()

if(NOT Heddle_CHECK_AS_CUDA)
  list(FILTER heddle_sources EXCLUDE REGEX "/backends/check/cuda/[^/]+$")
elseif(NOT Heddle_ENABLE_CHECK)
  message(FATAL_ERROR "Heddle_CHECK_AS_CUDA is on, but the Check back end is off. Add -DHeddle_ENABLE_CHECK=ON.")
endif()

# The heddle_plain_* variables are for builds without CMake: pkg-config and Makefile.kokkos.
list(JOIN heddle_plain_link_flags " " heddle_plain_link_flags)
string(JOIN " " heddle_plain_compile_flags -std=c++20 ${heddle_arch_flags} ${heddle_plain_link_flags})
list(JOIN Heddle_BACKENDS " " heddle_plain_backends)

# Inside another project the headers are system headers, as installed ones are, so its warnings do not reach them.
set(heddle_system "")
if(NOT PROJECT_IS_TOP_LEVEL)
  set(heddle_system SYSTEM)
endif()
set(heddle_include_dirs "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>" "$<BUILD_INTERFACE:${heddle_generated_dir}>"
                        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

add_library(heddle ${heddle_sources})
add_library(Heddle::heddle ALIAS heddle)
target_include_directories(heddle ${heddle_system} PUBLIC ${heddle_include_dirs})
target_compile_features(heddle PUBLIC cxx_std_20)
foreach(flag IN LISTS heddle_arch_flags)
  target_compile_options(heddle PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${flag}>")
endforeach()
target_link_libraries(heddle PUBLIC ${heddle_libraries})
set_target_properties(
  heddle
  PROPERTIES POSITION_INDEPENDENT_CODE ON
             CXX_VISIBILITY_PRESET default # the headers carry no export marks, whatever a parent project's default
             DEFINE_SYMBOL ""
             INSTALL_RPATH_USE_LINK_PATH ON
             VERSION ${Heddle_VERSION}
             SOVERSION ${Heddle_VERSION_MAJOR}.${Heddle_VERSION_MINOR})
heddle_enable_warnings(heddle)
# Errors are exceptions, whatever a parent project's flags. One that nothing catches ends the program with its message.
target_compile_options(heddle PRIVATE -fexceptions -frtti)
include("${CMAKE_CURRENT_LIST_DIR}/Units.cmake")
heddle_compile_by_folder(heddle "^(backends/[^/]+|core/heddle/(machine|tools)|[^/]+)")

# This file's additions are exact only in the order written.
set_property(SOURCE "${PROJECT_SOURCE_DIR}/backends/host/kernels/exact_batch.cpp" PROPERTY COMPILE_OPTIONS -fno-associative-math)

# For loading tools.
target_link_libraries(heddle PRIVATE ${CMAKE_DL_LIBS})
if(CMAKE_DL_LIBS AND NOT BUILD_SHARED_LIBS)
  string(APPEND heddle_plain_link_flags " -l${CMAKE_DL_LIBS}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Hwloc.cmake")
if(heddle_hwloc_link AND NOT BUILD_SHARED_LIBS)
  string(APPEND heddle_plain_link_flags " ${heddle_hwloc_link}")
  if(IS_ABSOLUTE "${heddle_hwloc_link}")
    cmake_path(GET heddle_hwloc_link PARENT_PATH folder)
    string(APPEND heddle_plain_link_flags " -Wl,-rpath,${folder}")
  endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Quadmath.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Vectorising.cmake")

# The name under which TriBITS links a package.
add_library(heddle_all_libs INTERFACE)
add_library(Heddle::all_libs ALIAS heddle_all_libs)
target_link_libraries(heddle_all_libs INTERFACE heddle)
set_target_properties(heddle_all_libs PROPERTIES EXPORT_NAME all_libs)

# A back end's SETUP file may add to heddle_plain_compile_flags and heddle_plain_link_flags, and to these:
#
#   heddle_targets              more targets to export
#   heddle_programs             scripts to install in bin/
#   heddle_package_files        files to put beside HeddleConfig.cmake
#   heddle_package_prologue     code for HeddleConfig.cmake, before it finds the dependencies
#   heddle_package_epilogue     the same, after it imports the targets
#   heddle_pkgconfig_libraries  more text for the Libs line of heddle.pc
#   heddle_include_folders      more folders under include/ for builds without CMake to search
foreach(part targets programs package_files package_prologue package_epilogue pkgconfig_libraries include_folders)
  set(heddle_${part} "")
endforeach()
foreach(folder IN LISTS heddle_backend_folders)
  if(heddle_${folder}_SETUP)
    include("${PROJECT_SOURCE_DIR}/${heddle_${folder}_SETUP}")
  endif()
endforeach()
list(TRANSFORM heddle_include_folders PREPEND " -I\${includedir}/" OUTPUT_VARIABLE heddle_pkgconfig_includes)
list(JOIN heddle_pkgconfig_includes "" heddle_pkgconfig_includes)
if(Heddle_ENABLE_MPI)
  include("${CMAKE_CURRENT_LIST_DIR}/Mpi.cmake")
endif()

# What find_package(Heddle COMPONENTS ...) may ask for. Each has an option Heddle_ENABLE_<component>.
list(TRANSFORM heddle_known_backends TOUPPER OUTPUT_VARIABLE heddle_known_components)
set(Heddle_COMPONENTS ${Heddle_BACKENDS})
foreach(name DEBUG_BOUNDS_CHECK KOKKOS_COMPAT LIBQUADMATH MPI VECTOR_MATH)
  list(APPEND heddle_known_components ${name})
  if(Heddle_ENABLE_${name})
    list(APPEND Heddle_COMPONENTS ${name})
  endif()
endforeach()
list(APPEND heddle_known_components HWLOC)
if(heddle_hwloc_link)
  list(APPEND Heddle_COMPONENTS HWLOC)
endif()
list(JOIN heddle_known_components " " heddle_known_components)

# Only the cache reaches every directory of a parent project.
foreach(name VERSION BACKENDS COMPONENTS)
  set(Heddle_${name} "${Heddle_${name}}" CACHE INTERNAL "Reported by Heddle")
endforeach()
