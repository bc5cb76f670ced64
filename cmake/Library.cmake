# The library target, Heddle::heddle.

include("${CMAKE_CURRENT_LIST_DIR}/GeneratedHeaders.cmake")
set(heddle_library_folders containers algorithms) # What stands on the core.
set(heddle_generated_dir "${PROJECT_BINARY_DIR}/include")
heddle_generate_headers("${heddle_generated_dir}")

set(heddle_sources "")
foreach(folder core ${heddle_library_folders})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  list(APPEND heddle_sources ${sources})
endforeach()
set(heddle_packages "")
set(heddle_libraries "")
foreach(folder IN LISTS heddle_backend_folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/${folder}/*.cpp")
  list(APPEND heddle_sources ${sources})
  list(APPEND heddle_packages ${heddle_${folder}_PACKAGES})
  list(APPEND heddle_libraries ${heddle_${folder}_LIBRARIES})
endforeach()
foreach(package IN LISTS heddle_packages)
  separate_arguments(request UNIX_COMMAND "${package}")
  find_package(${request} REQUIRED)
endforeach()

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
             INSTALL_RPATH_USE_LINK_PATH ON
             VERSION ${Heddle_VERSION}
             SOVERSION ${Heddle_VERSION_MAJOR}.${Heddle_VERSION_MINOR})
heddle_enable_warnings(heddle)

# A back end's SETUP file may add to these, which Install.cmake puts in the package's folder and its entry point.
foreach(part files programs prologue epilogue)
  set(heddle_package_${part} "")
endforeach()
foreach(folder IN LISTS heddle_backend_folders)
  if(heddle_${folder}_SETUP)
    include("${PROJECT_SOURCE_DIR}/${heddle_${folder}_SETUP}")
  endif()
endforeach()
