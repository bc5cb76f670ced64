# The flags that let users' kernels vectorise. docs/vectorising.md gives the reason for each.

if(Heddle_ENABLE_VECTOR_MATH)
  foreach(flag -fno-math-errno -fno-trapping-math)
    target_compile_options(heddle INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flag}>")
    string(APPEND heddle_plain_compile_flags " ${flag}")
  endforeach()
endif()

# Only g++ takes these, and no attribute can set them. Clang's tools, which read g++'s commands, would warn of them.
set(heddle_gcc_flags --param=vect-max-version-for-alias-checks=400)
set(is_gcc "$<COMPILE_LANG_AND_ID:CXX,GNU>")
set(has_tools "$<OR:$<BOOL:$<TARGET_PROPERTY:EXPORT_COMPILE_COMMANDS>>,$<BOOL:$<TARGET_PROPERTY:CXX_CLANG_TIDY>>>")
foreach(flag IN LISTS heddle_gcc_flags)
  target_compile_options(heddle INTERFACE "$<${is_gcc}:${flag}>")
endforeach()
target_compile_options(heddle INTERFACE "$<$<AND:${is_gcc},${has_tools}>:-Wno-unused-command-line-argument>")
list(JOIN heddle_gcc_flags " " heddle_gcc_flags)
