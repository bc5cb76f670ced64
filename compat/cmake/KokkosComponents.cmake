# The properties of Kokkos' targets, in a build tree and in an install. Projects read them to write flags for Make, so
# each is set on the target where Kokkos has it, and not only on the targets that it links.

set(heddle_kokkos_libraries kokkoscore kokkoscontainers kokkosalgorithms kokkossimd)

# Appends the named properties of <source> to those of <target>.
function(heddle_kokkos_repeat_properties target source)
  foreach(property IN LISTS ARGN)
    get_property(values TARGET ${source} PROPERTY ${property})
    # Those projects cannot evaluate a generator expression that tests the compiler. Linking still brings such flags.
    list(FILTER values EXCLUDE REGEX "COMPILE_LANG_AND_ID")
    if(NOT "${values}" STREQUAL "")
      set_property(TARGET ${target} APPEND PROPERTY ${property} "${values}")
    endif()
  endforeach()
endfunction()

# Gives <target> the properties of Kokkos::<name>.
function(heddle_kokkos_describe_component target name)
  heddle_kokkos_repeat_properties(${target} Heddle::compat INTERFACE_INCLUDE_DIRECTORIES)
  if(name STREQUAL "kokkoscore")
    set_property(TARGET ${target} PROPERTY INTERFACE_COMPILE_DEFINITIONS "$<$<COMPILE_LANGUAGE:CXX>:KOKKOS_DEPENDENCE>")
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES Heddle::compat)
    heddle_kokkos_repeat_properties(${target} Heddle::heddle INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_FEATURES
                                    INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_OPTIONS INTERFACE_LINK_LIBRARIES)
  elseif(name IN_LIST heddle_kokkos_libraries)
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES Kokkos::kokkoscore)
  else()
    list(TRANSFORM heddle_kokkos_libraries PREPEND Kokkos:: OUTPUT_VARIABLE all)
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${all})
  endif()
endfunction()

# Each component is a library with a location, as in Kokkos. That is the location of Heddle's.
function(heddle_kokkos_import_components)
  get_target_property(type Heddle::heddle TYPE)
  string(REPLACE _LIBRARY "" type ${type})
  get_property(configurations TARGET Heddle::heddle PROPERTY IMPORTED_CONFIGURATIONS)
  foreach(name IN LISTS heddle_kokkos_libraries)
    add_library(Kokkos::${name} ${type} IMPORTED)
    heddle_kokkos_repeat_properties(Kokkos::${name} Heddle::heddle IMPORTED_CONFIGURATIONS)
    foreach(configuration IN LISTS configurations)
      heddle_kokkos_repeat_properties(
        Kokkos::${name} Heddle::heddle IMPORTED_LOCATION_${configuration} IMPORTED_SONAME_${configuration}
        IMPORTED_LINK_INTERFACE_LANGUAGES_${configuration})
    endforeach()
    heddle_kokkos_describe_component(Kokkos::${name} ${name})
  endforeach()
  foreach(name kokkos all_libs)
    add_library(Kokkos::${name} INTERFACE IMPORTED)
    heddle_kokkos_describe_component(Kokkos::${name} ${name})
  endforeach()
endfunction()
