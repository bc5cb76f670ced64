# Kokkos' targets in this build tree. All of them are the one library with the compatibility headers.

foreach(taken Kokkos::kokkos kokkos)
  if(TARGET ${taken})
    message(FATAL_ERROR "The target ${taken} exists already. To use Heddle beside another Kokkos, set "
                        "Heddle_ENABLE_KOKKOS_COMPAT=OFF.")
  endif()
endforeach()

add_library(heddle_compat INTERFACE)
add_library(Heddle::compat ALIAS heddle_compat)
set_target_properties(heddle_compat PROPERTIES EXPORT_NAME compat)
list(APPEND heddle_targets heddle_compat)
target_link_libraries(heddle_compat INTERFACE heddle)
# Heddle's own folders are repeated, because some projects read this property in place of linking.
target_include_directories(
  heddle_compat ${heddle_system} INTERFACE "$<BUILD_INTERFACE:${heddle_kokkos_source_dir}>"
                                           "$<BUILD_INTERFACE:${heddle_kokkos_generated_dir}>" ${heddle_include_dirs})
# On the target too, for files that declare a name in namespace Kokkos first and define it after the headers.
target_compile_definitions(heddle_compat INTERFACE "$<$<COMPILE_LANGUAGE:CXX,CUDA>:Kokkos=heddle>")

# A target that asks for less than C++20 is raised to it, and must not fail under -Werror on what C++20 deprecates.
# Clang's -Wno-deprecated would also hide calls of deprecated functions, so its warnings are named.
set(raised "$<VERSION_LESS:$<TARGET_PROPERTY:CXX_STANDARD>,20>")
target_compile_options(heddle_compat INTERFACE "$<$<AND:${raised},$<COMPILE_LANG_AND_ID:CXX,GNU>>:-Wno-deprecated>")
foreach(warning deprecated-this-capture deprecated-volatile deprecated-comma-subscript deprecated-array-compare
                deprecated-anon-enum-enum-conversion deprecated-enum-enum-conversion deprecated-enum-float-conversion
                deprecated-enum-compare deprecated-enum-compare-conditional ambiguous-reversed-operator)
  target_compile_options(
    heddle_compat INTERFACE "$<$<AND:${raised},$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang,IntelLLVM>>:-Wno-${warning}>")
endforeach()

# The symbols that configure scripts look for. They are in the library, which is all that -lkokkoscore names.
target_sources(heddle PRIVATE "${PROJECT_SOURCE_DIR}/compat/link_probe.cpp")
set_property(SOURCE "${PROJECT_SOURCE_DIR}/compat/link_probe.cpp" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

include("${CMAKE_CURRENT_LIST_DIR}/KokkosComponents.cmake")
set(heddle_kokkos_targets "")
foreach(name IN LISTS heddle_kokkos_libraries ITEMS kokkos all_libs)
  string(REPLACE all_libs kokkos_all_libs target ${name})
  add_library(${target} INTERFACE)
  add_library(Kokkos::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  heddle_kokkos_describe_component(${target} ${name})
  list(APPEND heddle_kokkos_targets ${target})
endforeach()
