# The help text of the cache entries that Variables.cmake writes for a parent project. They are results, not
# requests, so the next configure must not read them back. Setting one with -D replaces the text.
set(heddle_kokkos_result_mark "Reported by Heddle")

function(heddle_kokkos_forget_results)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names INCLUDE REGEX "^Kokkos_")
  foreach(name IN LISTS names)
    get_property(help CACHE ${name} PROPERTY HELPSTRING)
    if("${help}" STREQUAL "${heddle_kokkos_result_mark}")
      unset(${name} CACHE)
    endif()
  endforeach()
endfunction()

heddle_kokkos_forget_results()
