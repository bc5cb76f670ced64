# Links Heddle and its users to the PTX interpreter, in place of the CUDA runtime.

add_subdirectory("${PROJECT_SOURCE_DIR}/unit_tests/cuda/interpreter")
list(APPEND heddle_targets heddle_cuda_interpreter)
target_link_libraries(heddle PUBLIC heddle_cuda_interpreter)
# Link options precede all libraries, so the interpreter's symbols win in a project that also links CUDA's own runtime.
target_link_options(heddle INTERFACE
                    "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:Heddle::cuda_interpreter>,--pop-state")
set_property(TARGET heddle APPEND PROPERTY INSTALL_RPATH "$ORIGIN")

# The interpreter reads only uncompressed PTX. The launcher gives the same option.
target_compile_options(heddle INTERFACE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xfatbin=-compress=false>")

string(APPEND heddle_plain_link_flags " -lheddle_cuda_interpreter -ldl")
string(APPEND heddle_pkgconfig_libraries "-Wl,-rpath,\${libdir}")
message(STATUS "Heddle: programs run on the PTX interpreter, and never on a GPU")
