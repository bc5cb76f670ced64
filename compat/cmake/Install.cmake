# Installs Kokkos' headers and package where Kokkos would put them, unless a real Kokkos is there.

include(CMakePackageConfigHelpers)

function(heddle_kokkos_install)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(staging "${PROJECT_BINARY_DIR}/compat/package")

  # Some projects point Kokkos_DIR at lib and some at lib64, whatever the system's habit, so both have an entry.
  set(entry_dirs "${CMAKE_INSTALL_LIBDIR}" lib lib64)
  list(REMOVE_DUPLICATES entry_dirs)
  list(TRANSFORM entry_dirs APPEND /cmake/Kokkos)

  set(telltales ${entry_dirs})
  list(TRANSFORM telltales APPEND /KokkosConfig.cmake)
  foreach(header Kokkos_Core.hpp Kokkos_Macros.hpp KokkosCore_config.h)
    list(APPEND telltales "${CMAKE_INSTALL_INCLUDEDIR}/${header}")
  endforeach()
  configure_file("${here}/templates/RefuseOverwrite.cmake.in" "${staging}/RefuseOverwrite.cmake" @ONLY)
  install(SCRIPT "${staging}/RefuseOverwrite.cmake" ALL_COMPONENTS)

  install(DIRECTORY "${heddle_kokkos_source_dir}/" "${heddle_kokkos_generated_dir}/"
          DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

  # The package itself lies beside Heddle's, so an entry is right even where lib64 is a link to lib.
  set(assignments "")
  foreach(name IN LISTS heddle_kokkos_variables)
    string(APPEND assignments "set(${name} \"${${name}}\")\n")
  endforeach()
  configure_file("${here}/templates/KokkosPackage.cmake.in" "${staging}/KokkosPackage.cmake" @ONLY)
  install(TARGETS ${heddle_kokkos_targets} EXPORT KokkosTargets)
  install(EXPORT KokkosTargets NAMESPACE Kokkos:: DESTINATION "${heddle_package_dir}")
  install(FILES "${staging}/KokkosPackage.cmake" "${here}/KokkosFunctions.cmake" DESTINATION "${heddle_package_dir}")

  write_basic_package_version_file("${staging}/KokkosConfigVersion.cmake" VERSION ${Heddle_KOKKOS_VERSION}
                                   COMPATIBILITY AnyNewerVersion)
  foreach(entry_dir IN LISTS entry_dirs)
    cmake_path(ABSOLUTE_PATH entry_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE from)
    cmake_path(ABSOLUTE_PATH heddle_package_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE to)
    cmake_path(RELATIVE_PATH to BASE_DIRECTORY "${from}" OUTPUT_VARIABLE path_to_package)
    string(MAKE_C_IDENTIFIER "${entry_dir}" entry)
    configure_file("${here}/templates/KokkosConfig.cmake.in" "${staging}/${entry}/KokkosConfig.cmake" @ONLY)
    install(FILES "${staging}/${entry}/KokkosConfig.cmake" "${staging}/KokkosConfigVersion.cmake"
            DESTINATION "${entry_dir}")
  endforeach()
endfunction()

heddle_kokkos_install()
