# The functions that projects expect of Kokkos' CMake package.

cmake_policy(VERSION 3.16...3.25)

# kokkos_check([DEVICES <name>...] [OPTIONS <name>...] [TPLS <name>...] [ARCH <name>...] [RETURN_VALUE <variable>])
#
# Tests that this build has all that is named, in any letter case. Without RETURN_VALUE, a miss is an error.
function(kokkos_check)
  set(kinds DEVICES OPTIONS TPLS ARCH)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "RETURN_VALUE" "${kinds}")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kokkos_check: '${arg_UNPARSED_ARGUMENTS}' must follow one of DEVICES, OPTIONS, TPLS and ARCH")
  endif()

  set(missing "")
  foreach(kind IN LISTS kinds)
    foreach(name IN LISTS arg_${kind})
      string(TOUPPER "${name}" name)
      if(NOT "${name}" IN_LIST Kokkos_${kind})
        list(JOIN Kokkos_${kind} ", " present)
        string(APPEND missing "\n  ${name} is not among its ${kind} (${present})")
      endif()
    endforeach()
  endforeach()

  if(NOT arg_RETURN_VALUE)
    if(missing)
      message(FATAL_ERROR "kokkos_check: this build of Heddle lacks what the project needs:${missing}")
    endif()
  elseif(missing)
    set(${arg_RETURN_VALUE} FALSE PARENT_SCOPE)
  else()
    set(${arg_RETURN_VALUE} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Marks sources for the device compiler. Host back ends need none, so there is nothing to do.
function(kokkos_compilation)
endfunction()
