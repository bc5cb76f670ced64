# libquadmath, which comes with GCC. The headers call it, so programs link it too.

# Sets HEDDLE_QUADMATH_LINKS.
function(heddle_check_quadmath)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES quadmath)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("#include <quadmath.h>\nint main(int n, char**) { return sinq(n) > 1; }" HEDDLE_QUADMATH_LINKS)
endfunction()

if(Heddle_ENABLE_LIBQUADMATH)
  heddle_check_quadmath()
  if(NOT HEDDLE_QUADMATH_LINKS)
    unset(HEDDLE_QUADMATH_LINKS CACHE)
    message(FATAL_ERROR "Heddle_ENABLE_LIBQUADMATH is on, but the compiler cannot use <quadmath.h> and -lquadmath. "
                        "With clang++, add -idirafter and the folder of GCC's quadmath.h to CMAKE_CXX_FLAGS.")
  endif()
  target_link_libraries(heddle PUBLIC quadmath)
  string(APPEND heddle_plain_link_flags " -lquadmath")
endif()
