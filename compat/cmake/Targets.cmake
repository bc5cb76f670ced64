# Kokkos' targets. All of them are the one library with the compatibility headers.

foreach(taken Kokkos::kokkos kokkos)
  if(TARGET ${taken})
    message(FATAL_ERROR "The target ${taken} exists already. To use Heddle beside another Kokkos, set "
                        "Heddle_ENABLE_KOKKOS_COMPAT=OFF.")
  endif()
endforeach()

add_library(kokkoscore INTERFACE)
add_library(Kokkos::kokkoscore ALIAS kokkoscore)
add_library(Heddle::compat ALIAS kokkoscore)
target_link_libraries(kokkoscore INTERFACE heddle)
# Heddle's own folders are repeated, because some projects read this property in place of linking.
target_include_directories(
  kokkoscore ${heddle_system} INTERFACE "$<BUILD_INTERFACE:${heddle_kokkos_source_dir}>"
                                        "$<BUILD_INTERFACE:${heddle_kokkos_generated_dir}>" ${heddle_include_dirs})
# On the target too, for files that open namespace Kokkos before they include any of its headers.
target_compile_definitions(kokkoscore INTERFACE "$<$<COMPILE_LANGUAGE:CXX,CUDA>:Kokkos=heddle>")

# A target that asks for less than C++20 is raised to it, and must not fail under -Werror on what C++20 deprecates.
# Clang's -Wno-deprecated would also hide calls of deprecated functions, so its warnings are named.
set(raised "$<VERSION_LESS:$<TARGET_PROPERTY:CXX_STANDARD>,20>")
target_compile_options(kokkoscore INTERFACE "$<$<AND:${raised},$<COMPILE_LANG_AND_ID:CXX,GNU>>:-Wno-deprecated>")
foreach(warning deprecated-this-capture deprecated-volatile deprecated-comma-subscript deprecated-array-compare
                deprecated-anon-enum-enum-conversion deprecated-enum-enum-conversion deprecated-enum-float-conversion
                deprecated-enum-compare deprecated-enum-compare-conditional ambiguous-reversed-operator)
  target_compile_options(
    kokkoscore INTERFACE "$<$<AND:${raised},$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang,IntelLLVM>>:-Wno-${warning}>")
endforeach()

set(heddle_kokkos_targets kokkoscore)
foreach(name kokkos kokkoscontainers kokkosalgorithms kokkossimd all_libs)
  string(REPLACE all_libs kokkos_all_libs target ${name})
  add_library(${target} INTERFACE)
  add_library(Kokkos::${name} ALIAS ${target})
  target_link_libraries(${target} INTERFACE kokkoscore)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  list(APPEND heddle_kokkos_targets ${target})
endforeach()
