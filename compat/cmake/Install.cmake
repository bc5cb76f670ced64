# Installs Kokkos' headers and package where Kokkos would put them, unless a real Kokkos is there.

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
  list(APPEND telltales "${CMAKE_INSTALL_LIBDIR}/pkgconfig/kokkos.pc" Makefile.kokkos)
  if(Heddle_ENABLE_CUDA)
    list(APPEND telltales "${CMAKE_INSTALL_BINDIR}/nvcc_wrapper")
  endif()
  configure_file("${here}/templates/RefuseOverwrite.cmake.in" "${staging}/RefuseOverwrite.cmake" @ONLY)
  install(SCRIPT "${staging}/RefuseOverwrite.cmake" ALL_COMPONENTS)

  install(DIRECTORY "${heddle_kokkos_source_dir}/" "${heddle_kokkos_generated_dir}/"
          DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

  # The package itself lies beside Heddle's, so an entry is right even where lib64 is a link to lib.
  set(assignments "")
  foreach(name IN LISTS heddle_kokkos_variables)
    string(APPEND assignments "set(${name} \"${${name}}\")\n")
  endforeach()
  heddle_add_to_package("${here}/templates/KokkosPackage.cmake.in")
  heddle_add_to_package("${here}/KokkosFunctions.cmake")
  heddle_export(Kokkos ${heddle_kokkos_targets})

  write_basic_package_version_file("${staging}/KokkosConfigVersion.cmake" VERSION ${Heddle_KOKKOS_VERSION}
                                   COMPATIBILITY AnyNewerVersion)
  foreach(entry_dir IN LISTS entry_dirs)
    heddle_installed_path(path_to_package "${entry_dir}" "${heddle_package_dir}")
    string(MAKE_C_IDENTIFIER "${entry_dir}" entry)
    configure_file("${here}/templates/KokkosConfig.cmake.in" "${staging}/${entry}/KokkosConfig.cmake" @ONLY)
    install(FILES "${staging}/${entry}/KokkosConfig.cmake" "${staging}/KokkosConfigVersion.cmake"
            DESTINATION "${entry_dir}")
  endforeach()

  set(path_to_package ../Heddle)
  configure_file("${here}/templates/KokkosConfig.cmake.in" "${heddle_build_packages_dir}/Kokkos/KokkosConfig.cmake" @ONLY)
  file(COPY "${staging}/KokkosConfigVersion.cmake" DESTINATION "${heddle_build_packages_dir}/Kokkos")
endfunction()

function(heddle_kokkos_install_for_make)
  set(templates "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates")
  heddle_install_pkgconfig("${templates}/kokkos.pc.in")

  heddle_installed_path(to_includedir . "${CMAKE_INSTALL_INCLUDEDIR}")
  heddle_installed_path(to_libdir . "${CMAKE_INSTALL_LIBDIR}")
  heddle_installed_path(to_bindir . "${CMAKE_INSTALL_BINDIR}")
  set(library_file "libheddle${CMAKE_STATIC_LIBRARY_SUFFIX}")
  if(BUILD_SHARED_LIBS)
    set(library_file "libheddle${CMAKE_SHARED_LIBRARY_SUFFIX}")
  endif()
  configure_file("${templates}/Makefile.kokkos.in" "${PROJECT_BINARY_DIR}/compat/package/Makefile.kokkos" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/compat/package/Makefile.kokkos" DESTINATION .)
  if(Heddle_ENABLE_CUDA)
    install(PROGRAMS "${PROJECT_SOURCE_DIR}/bin/nvcc_wrapper" TYPE BIN)
  endif()
endfunction()

heddle_kokkos_install()
heddle_kokkos_install_for_make()
