# Installs the library, its headers and the relocatable package that find_package(Heddle) loads.

include(CMakePackageConfigHelpers)

install(TARGETS heddle EXPORT HeddleTargets)
list(TRANSFORM heddle_library_folders PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE folders)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/core/heddle/" "${heddle_generated_dir}/heddle/generated" ${folders}
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/heddle" FILES_MATCHING PATTERN "*.hpp")
foreach(folder IN LISTS heddle_backend_folders)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/backends/${folder}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/heddle/backends"
          FILES_MATCHING PATTERN "*.hpp")
endforeach()

list(TRANSFORM heddle_packages REPLACE "^.+$" "find_dependency(\\0)" OUTPUT_VARIABLE find_dependencies)
list(JOIN find_dependencies "\n" find_dependencies)
set(staging "${PROJECT_BINARY_DIR}/package")
configure_file("${CMAKE_CURRENT_LIST_DIR}/templates/HeddleConfig.cmake.in" "${staging}/HeddleConfig.cmake" @ONLY)
write_basic_package_version_file("${staging}/HeddleConfigVersion.cmake" VERSION ${Heddle_VERSION}
                                 COMPATIBILITY SameMinorVersion)

install(EXPORT HeddleTargets NAMESPACE Heddle:: DESTINATION "${heddle_package_dir}")
install(FILES "${staging}/HeddleConfig.cmake" "${staging}/HeddleConfigVersion.cmake" ${heddle_package_files}
        DESTINATION "${heddle_package_dir}")
install(PROGRAMS ${heddle_package_programs} DESTINATION "${heddle_package_dir}")
