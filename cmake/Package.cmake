# The package that find_package(Heddle) loads, in the build tree and in an install that can be moved.

include(CMakePackageConfigHelpers)

set(heddle_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Heddle")
# Where TriBITS looks for the packages of a build tree.
set(heddle_build_packages_dir "${PROJECT_BINARY_DIR}/cmake_packages")
if(heddle_tribits_package)
  set(heddle_build_packages_dir "${CMAKE_BINARY_DIR}/cmake_packages")
endif()

# Sets <result> to the path from one folder of an install to another.
function(heddle_installed_path result from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY "${from}")
  string(REGEX REPLACE "/$" "" to "${to}")
  set(${result} "${to}" PARENT_SCOPE)
endfunction()

# Sets <result> to <text> with the special characters of a regular expression escaped.
function(heddle_escape_regex result text)
  string(REGEX REPLACE "[][.*+?^$()|\\]" "\\\\\\0" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Puts a file in the package's folder, in the build tree and in the install. In a .in file, @variables@ are replaced.
function(heddle_add_to_package file)
  cmake_path(GET file FILENAME name)
  set(mode COPYONLY)
  if(name MATCHES "^(.+)\\.in$")
    set(name "${CMAKE_MATCH_1}")
    set(mode @ONLY)
  endif()
  configure_file("${file}" "${heddle_build_packages_dir}/Heddle/${name}" ${mode})
  set(kind PROGRAMS)
  if(name MATCHES "\\.cmake$")
    set(kind FILES)
  endif()
  install(${kind} "${heddle_build_packages_dir}/Heddle/${name}" DESTINATION "${heddle_package_dir}")
endfunction()

# Exports targets as <namespace>::<name>, to the file <namespace>Targets.cmake of the package.
function(heddle_export namespace)
  install(TARGETS ${ARGN} EXPORT ${namespace}Targets)
  install(EXPORT ${namespace}Targets NAMESPACE ${namespace}:: DESTINATION "${heddle_package_dir}")
  export(EXPORT ${namespace}Targets NAMESPACE ${namespace}::
         FILE "${heddle_build_packages_dir}/Heddle/${namespace}Targets.cmake")
endfunction()

# Installs <template>, a .pc.in file, for pkg-config.
function(heddle_install_pkgconfig template)
  cmake_path(GET template STEM name)
  set(folder "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  heddle_installed_path(to_prefix "${folder}" .)
  heddle_installed_path(to_includedir . "${CMAKE_INSTALL_INCLUDEDIR}")
  heddle_installed_path(to_libdir . "${CMAKE_INSTALL_LIBDIR}")
  configure_file("${template}" "${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc" DESTINATION "${folder}")
endfunction()
