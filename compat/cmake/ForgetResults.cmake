# Removes the Kokkos_* cache entries that Variables.cmake wrote for a parent project at the last configure. They are
# results, and must not be read back as the user's settings.

# The help text that marks such an entry. Setting the entry with -D replaces the text, so the user's value is kept.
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
