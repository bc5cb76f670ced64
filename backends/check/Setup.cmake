# Has users' code compiled so that Check sees every access. The flags never reach the linker, which would add the
# sanitizer's own runtime, and the library is compiled without them.

if(Heddle_CHECK_AS_CUDA)
  include("${CMAKE_CURRENT_LIST_DIR}/cuda/Setup.cmake")
endif()

set(obstacle "")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(obstacle "needs 64-bit Linux")
elseif(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
  set(obstacle "needs g++ or clang++")
elseif("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${heddle_build_type}}" MATCHES "-fsanitize=[a-z,]*(address|thread|memory|leak)")
  set(obstacle "does not mix with the ${CMAKE_MATCH_1} sanitizer")
endif()
string(COMPARE EQUAL "${obstacle}" "" possible)
heddle_option(Heddle_CHECK_INSTRUMENT "Instrument users' code, so that Check finds races and bad accesses" ${possible})
if(NOT Heddle_CHECK_INSTRUMENT)
  return()
elseif(obstacle)
  message(FATAL_ERROR "Heddle_CHECK_INSTRUMENT ${obstacle}. Turn it off for the plain emulator.")
endif()

# Only the View knows its extents, so an index that stays inside the allocation needs its own check.
set(definitions HEDDLE_CHECK_INSTRUMENT HEDDLE_ENABLE_DEBUG_BOUNDS_CHECK)
# Function entries are of no use. Builtins would be expanded unseen, and so would clang's wide vector accesses and the
# read in `a += b`. Kernels or branches with the same code would be merged, and a report would give a wrong line or none.
list(TRANSFORM definitions PREPEND -D OUTPUT_VARIABLE common)
list(APPEND common -fno-lto -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset)
set(GNU --param=tsan-instrument-func-entry-exit=0 --param=tsan-distinguish-volatile=1 -Wno-tsan -fno-ipa-icf
        -fno-crossjumping -fno-tree-tail-merge -fno-code-hoisting -fno-tree-sink -fno-tree-cselim)
# These passes take a third of the compile time, and gain nothing on code that makes a call at each access.
list(APPEND GNU -fno-expensive-optimizations -fno-gcse -fno-ipa-cp-clone -fno-peel-loops -fno-schedule-insns2
                -fno-split-loops -fno-thread-jumps -fno-tree-pre -fno-tree-vectorize -fno-unswitch-loops)
set(Clang -fno-sanitize-thread-func-entry-exit -fno-vectorize -fno-slp-vectorize "SHELL:-mllvm -tsan-distinguish-volatile"
          "SHELL:-mllvm -tsan-instrument-read-before-write" "SHELL:-mllvm -simplifycfg-sink-common=false"
          "SHELL:-mllvm -simplifycfg-hoist-common=false" "SHELL:-mllvm -enable-tail-merge=false")
foreach(flag IN LISTS common ITEMS -fsanitize=thread)
  target_compile_options(heddle INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flag}>")
endforeach()
foreach(compiler GNU Clang)
  foreach(flag IN LISTS ${compiler})
    target_compile_options(heddle INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,${compiler}>:${flag}>")
  endforeach()
endforeach()

set(wrapped memcpy memmove memset malloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm)
list(JOIN wrapped ",--wrap=" wrapped)
set(link_flag "-Wl,--undefined=__wrap_memcpy,--wrap=${wrapped}")
# As a link option it would stop at a static library that links Heddle privately, unless the project asks for CMake 3.17.
target_link_libraries(heddle PUBLIC "${link_flag}")

# The hooks must be quick in a Debug build too, and must call nothing that a program may have an instrumented copy of.
target_compile_definitions(heddle PRIVATE ${definitions})
target_compile_options(heddle PRIVATE -O2 -fno-lto)

# A Makefile gives its compile flags to the linker too, so these are spelled for the compiler alone.
set(sanitize_GNU -Wp,-fsanitize=thread)
set(sanitize_Clang -fsanitize=thread -fno-sanitize-link-runtime -Qunused-arguments)
string(JOIN " " flags ${common} ${sanitize_${CMAKE_CXX_COMPILER_ID}} ${${CMAKE_CXX_COMPILER_ID}})
string(REPLACE "SHELL:" "" flags "${flags}")
string(APPEND heddle_plain_compile_flags " ${flags}")
string(APPEND heddle_plain_link_flags " ${link_flag}")
