# The headers through which the core learns of the enabled back ends.

include("${CMAKE_CURRENT_LIST_DIR}/HiddenMacros.cmake")

# Writes <include_dir>/heddle/generated/*.hpp, and makes the folders beside core/ visible as <heddle/FOLDER/...>.
function(heddle_generate_headers include_dir)
  foreach(header primitives forward backend)
    list(TRANSFORM heddle_backends REPLACE "^.+$" "#include <heddle/backends/\\0/${header}.hpp>" OUTPUT_VARIABLE lines)
    list(JOIN lines "\n" ${header}_includes)
  endforeach()

  list(TRANSFORM Heddle_BACKENDS PREPEND "#define HEDDLE_ENABLE_" OUTPUT_VARIABLE lines)
  list(JOIN lines "\n" backend_macros)
  string(JOIN _ configuration version ${Heddle_VERSION_MAJOR} ${Heddle_VERSION_MINOR} with ${Heddle_BACKENDS})
  set(HEDDLE_CHECK_AS_CUDA ${Heddle_CHECK_AS_CUDA})
  if(HEDDLE_CHECK_AS_CUDA)
    string(APPEND configuration _AS_CUDA)
  endif()
  set(HEDDLE_ENABLE_MPI ${Heddle_ENABLE_MPI})
  set(HEDDLE_DETAIL_COMPLEX_ALIGN ${Heddle_ENABLE_COMPLEX_ALIGN})
  set(HEDDLE_ENABLE_LIBQUADMATH ${Heddle_ENABLE_LIBQUADMATH})
  set(HEDDLE_ENABLE_DEBUG_BOUNDS_CHECK ${Heddle_ENABLE_DEBUG_BOUNDS_CHECK})

  set(spaces "")
  foreach(name IN LISTS heddle_backends)
    list(APPEND spaces "::heddle::${heddle_${name}_SPACE}")
  endforeach()
  list(JOIN spaces ", " spaces)
  list(GET heddle_backends 0 first)
  list(GET heddle_host_backends 0 first_host)
  set(default_space ${heddle_${first}_SPACE})
  set(default_host_space ${heddle_${first_host}_SPACE})

  foreach(header config primitives spaces backends)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates/${header}.hpp.in"
                   "${include_dir}/heddle/generated/${header}.hpp" @ONLY)
  endforeach()
  heddle_generate_macro_lists("${include_dir}/heddle/generated")
  foreach(folder backends ${heddle_library_folders})
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${include_dir}/heddle/${folder}" SYMBOLIC)
  endforeach()
endfunction()
