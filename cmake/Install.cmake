# Installs the library, its headers, its CMake package and its pkg-config file.

heddle_export(Heddle heddle heddle_all_libs ${heddle_targets})
list(TRANSFORM heddle_library_folders PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE folders)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/core/heddle/" "${heddle_generated_dir}/heddle/generated" ${folders}
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/heddle" FILES_MATCHING PATTERN "*.hpp" PATTERN "*.h")
foreach(folder IN LISTS heddle_backend_folders)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/backends/${folder}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/heddle/backends"
          FILES_MATCHING PATTERN "*.hpp")
endforeach()
install(PROGRAMS ${heddle_programs} TYPE BIN)

include("${CMAKE_CURRENT_LIST_DIR}/HeddlePython.cmake") # For a parent project.

list(TRANSFORM heddle_packages REPLACE "^.+$" "find_dependency(\\0)" OUTPUT_VARIABLE find_dependencies)
list(JOIN find_dependencies "\n" find_dependencies)
foreach(file IN LISTS heddle_package_files ITEMS "${CMAKE_CURRENT_LIST_DIR}/templates/HeddleConfig.cmake.in"
                                              "${CMAKE_CURRENT_LIST_DIR}/HeddlePython.cmake")
  heddle_add_to_package("${file}")
endforeach()
set(version_file "${heddle_build_packages_dir}/Heddle/HeddleConfigVersion.cmake")
write_basic_package_version_file("${version_file}" VERSION ${Heddle_VERSION} COMPATIBILITY SameMajorVersion)
install(FILES "${version_file}" DESTINATION "${heddle_package_dir}")

heddle_install_pkgconfig("${CMAKE_CURRENT_LIST_DIR}/templates/heddle.pc.in")
install(FILES "${PROJECT_SOURCE_DIR}/tools/gdb/heddle_printers.py" DESTINATION "${CMAKE_INSTALL_DATADIR}/heddle")

if(PROJECT_IS_TOP_LEVEL)
  string(TOLOWER "${Heddle_BACKENDS}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" flavour)
  string(REPLACE ";" "-" CPACK_PACKAGE_FILE_NAME "heddle-${Heddle_VERSION}-${flavour}")
  set(CPACK_PACKAGE_VENDOR Heddle)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_PACKAGE_FILE_NAME "heddle-${Heddle_VERSION}")
  heddle_escape_regex(folders "${PROJECT_SOURCE_DIR}/build/;${PROJECT_BINARY_DIR}/")
  set(CPACK_SOURCE_IGNORE_FILES ${folders} "/\\.git/" "/__pycache__/" "/\\.cache/(ruff|mypy|clangd)/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
