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

set(heddle_kokkos_targets kokkoscore)
foreach(name kokkos kokkoscontainers kokkosalgorithms kokkossimd all_libs)
  string(REPLACE all_libs kokkos_all_libs target ${name})
  add_library(${target} INTERFACE)
  add_library(Kokkos::${name} ALIAS ${target})
  target_link_libraries(${target} INTERFACE kokkoscore)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  list(APPEND heddle_kokkos_targets ${target})
endforeach()
