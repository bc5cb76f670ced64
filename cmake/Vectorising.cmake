# The flags that let users' kernels vectorise. docs/vectorising.md gives the reason for each.

if(Heddle_ENABLE_VECTOR_MATH)
  foreach(flag -fno-math-errno -fno-trapping-math)
    target_compile_options(heddle INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flag}>")
    string(APPEND heddle_plain_compile_flags " ${flag}")
  endforeach()
endif()

# By default icpx reorders sums, and differently in each copy of a loop, so bits would depend on the number of threads.
if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM" AND NOT CMAKE_CXX_FLAGS MATCHES "fp-model|fast-math")
  target_compile_options(heddle PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,IntelLLVM>:-fp-model=precise>")
  string(APPEND heddle_plain_compile_flags " -fp-model=precise")
endif()

# Lets g++ vectorise loops over many Views that may overlap. No attribute can set it. Clang's tools, which read g++'s
# commands, would warn that it is unused.
set(heddle_gcc_flags --param=vect-max-version-for-alias-checks=400)
set(is_gcc "$<COMPILE_LANG_AND_ID:CXX,GNU>")
set(has_tools "$<OR:$<BOOL:$<TARGET_PROPERTY:EXPORT_COMPILE_COMMANDS>>,$<BOOL:$<TARGET_PROPERTY:CXX_CLANG_TIDY>>>")
target_compile_options(heddle INTERFACE "$<${is_gcc}:${heddle_gcc_flags}>"
                                        "$<$<AND:${is_gcc},${has_tools}>:-Wno-unused-command-line-argument>")

# Lets Clang inline larger helpers and, before version 15, make more overlap checks. These have no attribute either.
if(NOT Heddle_ENABLE_CUDA)
  set(is_clang "$<COMPILE_LANG_AND_ID:CXX,Clang>")
  set(is_old_clang "$<AND:${is_clang},$<VERSION_LESS:$<CXX_COMPILER_VERSION>,15>>")
  target_compile_options(heddle INTERFACE "$<${is_clang}:SHELL:-mllvm -inlinehint-threshold=1000>"
                                          "$<${is_old_clang}:SHELL:-mllvm -runtime-memory-check-threshold=400>")
endif()
