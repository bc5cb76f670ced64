# Finds the folders of backends/ and decides which are built. No back end is named here.

# Describes one folder of backends/; its backend.cmake calls this.
#
#   NAME <folder>          in upper case it names the option Heddle_ENABLE_<NAME> and the macro HEDDLE_ENABLE_<NAME>
#   SPACE <class>          its execution space; a folder without one is an engine, which has no option
#   PRIORITY <number>      the enabled space with the highest is the default
#   HOST                   the space runs on the host, so it may be the default host space; a build has at most one
#                          space that does not
#   ON_BY_DEFAULT          the option's default
#   FALLBACK               turned on when no other host space is
#   ALWAYS                 an engine that every build has
#   ENGINES <folder>...    the engines that it is built on
#   PACKAGES <request>...  arguments of find_package, one quoted string for each package
#   LIBRARIES <target>...  what Heddle and its users must link
#   FLAGS <text>           the same for builds without CMake, which compile and link with these flags; an @variable@
#                          in them is replaced once the packages are found
#   SETUP <file>           included once the library target exists; the path starts at the project's root
function(heddle_register_backend)
  cmake_parse_arguments(PARSE_ARGV 0 arg "HOST;ON_BY_DEFAULT;FALLBACK;ALWAYS" "NAME;SPACE;PRIORITY;FLAGS;SETUP"
                        "ENGINES;PACKAGES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_NAME OR (arg_SPACE AND NOT arg_PRIORITY MATCHES "^[0-9]+$"))
    message(FATAL_ERROR "heddle_register_backend takes a NAME, and a PRIORITY with a SPACE; it was given: ${ARGV}")
  endif()
  string(TOUPPER ${arg_NAME} arg_KEY)
  foreach(field KEY SPACE PRIORITY HOST ON_BY_DEFAULT FALLBACK ALWAYS ENGINES PACKAGES LIBRARIES FLAGS SETUP)
    set(heddle_${arg_NAME}_${field} "${arg_${field}}" PARENT_SCOPE)
  endforeach()
  if(arg_SPACE)
    set(heddle_known_backends ${heddle_known_backends} ${arg_NAME} PARENT_SCOPE)
  else()
    set(heddle_known_engines ${heddle_known_engines} ${arg_NAME} PARENT_SCOPE)
  endif()
endfunction()

# Sets heddle_known_backends and heddle_known_engines, and heddle_<folder>_<FIELD> for each of them.
macro(heddle_find_backends)
  set(heddle_known_backends "")
  set(heddle_known_engines "")
  file(GLOB heddle_descriptions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/*/backend.cmake")
  foreach(description IN LISTS heddle_descriptions)
    include("${description}")
  endforeach()
endmacro()

# Declares the back ends' options, and sets from them:
#
#   heddle_backends         the enabled back ends, highest priority first
#   heddle_host_backends    those of them that run on the host
#   heddle_device_backend   the one that does not, if any
#   heddle_backend_folders  the enabled back ends and their engines
#   Heddle_BACKENDS         the enabled back ends in upper case
function(heddle_select_backends)
  set(ranked "")
  set(host_enabled FALSE)
  foreach(name IN LISTS heddle_known_backends)
    set(switch Heddle_ENABLE_${heddle_${name}_KEY})
    heddle_option(${switch} "Build the ${heddle_${name}_SPACE} back end" ${heddle_${name}_ON_BY_DEFAULT})
    if(${switch} AND heddle_${name}_HOST)
      set(host_enabled TRUE)
    endif()
    list(APPEND ranked "${heddle_${name}_PRIORITY}:${name}")
  endforeach()
  list(SORT ranked COMPARE NATURAL ORDER DESCENDING)
  list(TRANSFORM ranked REPLACE "^[0-9]+:" "")

  foreach(result backends host_backends device folders keys)
    set(${result} "")
  endforeach()
  foreach(name IN LISTS ranked)
    set(key ${heddle_${name}_KEY})
    if(Heddle_ENABLE_${key} OR (heddle_${name}_FALLBACK AND NOT host_enabled))
      set(Heddle_ENABLE_${key} ON PARENT_SCOPE)
      list(APPEND backends ${name})
      list(APPEND keys ${key})
      list(APPEND folders ${name} ${heddle_${name}_ENGINES})
      if(heddle_${name}_HOST)
        list(APPEND host_backends ${name})
      elseif(device)
        message(FATAL_ERROR "Heddle: the ${heddle_${device}_SPACE} and ${heddle_${name}_SPACE} back ends exclude each "
                            "other. Turn off Heddle_ENABLE_${heddle_${device}_KEY} or Heddle_ENABLE_${key}.")
      else()
        set(device ${name})
      endif()
    endif()
  endforeach()
  foreach(name IN LISTS heddle_known_engines)
    if(heddle_${name}_ALWAYS)
      list(APPEND folders ${name})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)

  set(heddle_backends ${backends} PARENT_SCOPE)
  set(heddle_host_backends ${host_backends} PARENT_SCOPE)
  set(heddle_device_backend "${device}" PARENT_SCOPE)
  set(heddle_backend_folders ${folders} PARENT_SCOPE)
  set(Heddle_BACKENDS ${keys} PARENT_SCOPE)
  message(STATUS "Heddle ${Heddle_VERSION} back ends: ${keys}")
endfunction()
