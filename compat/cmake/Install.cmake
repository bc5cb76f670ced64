# Installs Kokkos' headers and package where Kokkos would put them, unless a real Kokkos is there.

set(heddle_library_suffix "${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(BUILD_SHARED_LIBS)
  set(heddle_library_suffix "${CMAKE_SHARED_LIBRARY_SUFFIX}")
endif()

# Fills a folder that Kokkos_DIR may name. Scripts read KokkosConfigCommon.cmake as text, so each has it in full.
function(heddle_kokkos_write_entry folder path_to_package)
  foreach(file KokkosConfig.cmake KokkosConfigCommon.cmake)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates/${file}.in" "${folder}/${file}" @ONLY)
  endforeach()
  write_basic_package_version_file("${folder}/KokkosConfigVersion.cmake" VERSION ${Heddle_KOKKOS_VERSION}
                                   COMPATIBILITY AnyNewerVersion)
endfunction()

function(heddle_kokkos_install)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(staging "${PROJECT_BINARY_DIR}/compat/package")

  # Some projects point Kokkos_DIR at lib and some at lib64, whatever the system's habit, so both have an entry.
  set(entry_dirs "${CMAKE_INSTALL_LIBDIR}" lib lib64)
  list(REMOVE_DUPLICATES entry_dirs)
  list(TRANSFORM entry_dirs APPEND /cmake/Kokkos)

  # The files by which RefuseOverwrite.cmake recognises another Kokkos in the prefix.
  set(kokkos_files ${entry_dirs})
  list(TRANSFORM kokkos_files APPEND /KokkosConfig.cmake)
  foreach(header Kokkos_Core.hpp Kokkos_Macros.hpp KokkosCore_config.h)
    list(APPEND kokkos_files "${CMAKE_INSTALL_INCLUDEDIR}/${header}")
  endforeach()
  list(APPEND kokkos_files "${CMAKE_INSTALL_LIBDIR}/pkgconfig/kokkos.pc" Makefile.kokkos)
  foreach(suffix ${CMAKE_STATIC_LIBRARY_SUFFIX} ${CMAKE_SHARED_LIBRARY_SUFFIX})
    list(APPEND kokkos_files "${CMAKE_INSTALL_LIBDIR}/libkokkoscore${suffix}")
  endforeach()
  if(Heddle_ENABLE_CUDA)
    list(APPEND kokkos_files "${CMAKE_INSTALL_BINDIR}/nvcc_wrapper")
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
  heddle_add_to_package("${here}/KokkosComponents.cmake")
  heddle_add_to_package("${here}/KokkosFunctions.cmake")
  # The package makes these targets itself. The export lets a parent project export targets that link them.
  heddle_export(Kokkos ${heddle_kokkos_targets})

  foreach(entry_dir IN LISTS entry_dirs)
    heddle_installed_path(path_to_package "${entry_dir}" "${heddle_package_dir}")
    string(MAKE_C_IDENTIFIER "${entry_dir}" entry)
    heddle_kokkos_write_entry("${staging}/${entry}" "${path_to_package}")
    install(DIRECTORY "${staging}/${entry}/" DESTINATION "${entry_dir}")
  endforeach()

  heddle_kokkos_write_entry("${heddle_build_packages_dir}/Kokkos" ../Heddle)
endfunction()

# For link lines that name Kokkos' libraries. Each is a linker script, so that it also brings what Heddle needs.
function(heddle_kokkos_install_libraries)
  set(needs "${heddle_plain_link_flags} ${OpenMP_CXX_LIBRARIES}")
  string(REGEX MATCHALL "[^ ;]+" needs "${needs}")
  set(folders ${needs})
  list(FILTER folders INCLUDE REGEX "^-L.")
  list(TRANSFORM folders REPLACE "^-L(.+)" "SEARCH_DIR(\"\\1\")\n")
  list(JOIN folders "" folders)
  list(FILTER needs INCLUDE REGEX "^(-l|/)")
  # A library in one of the compiler's own folders is linked by name, so that the install works with another compiler version.
  foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    heddle_escape_regex(folder "${folder}")
    list(TRANSFORM needs REPLACE "^${folder}/lib([^/]+)\\.(so|a)$" "-l\\1")
  endforeach()
  list(JOIN needs " " needs)
  foreach(name IN LISTS heddle_kokkos_libraries)
    set(script "${PROJECT_BINARY_DIR}/compat/package/lib${name}${heddle_library_suffix}")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates/library.ld.in" "${script}" @ONLY)
    install(FILES "${script}" TYPE LIB)
  endforeach()
endfunction()

function(heddle_kokkos_install_for_make)
  set(templates "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates")
  heddle_install_pkgconfig("${templates}/kokkos.pc.in")

  heddle_installed_path(to_includedir . "${CMAKE_INSTALL_INCLUDEDIR}")
  heddle_installed_path(to_libdir . "${CMAKE_INSTALL_LIBDIR}")
  heddle_installed_path(to_bindir . "${CMAKE_INSTALL_BINDIR}")
  list(JOIN Kokkos_DEVICES " " kokkos_devices)
  configure_file("${templates}/Makefile.kokkos.in" "${PROJECT_BINARY_DIR}/compat/package/Makefile.kokkos" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/compat/package/Makefile.kokkos" DESTINATION .)
  if(Heddle_ENABLE_CUDA)
    install(PROGRAMS "${PROJECT_SOURCE_DIR}/bin/nvcc_wrapper" TYPE BIN)
  endif()
endfunction()

heddle_kokkos_install()
heddle_kokkos_install_libraries()
heddle_kokkos_install_for_make()
