# Builds for macOS on another system, with the compiler and headers of zig. ZIG is its path, and CMAKE_SYSTEM_PROCESSOR
# is aarch64 or x86_64.

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 23)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG CMAKE_SYSTEM_PROCESSOR)
set(CMAKE_C_COMPILER "${ZIG}" cc -target ${CMAKE_SYSTEM_PROCESSOR}-macos.14.0)
set(CMAKE_CXX_COMPILER "${ZIG}" c++ -target ${CMAKE_SYSTEM_PROCESSOR}-macos.14.0)
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
# In zig 0.17, <math.h> hides the rest of <float.h>, and the linker takes no -bundle.
set(CMAKE_CXX_FLAGS_INIT "-include float.h")
set(CMAKE_MODULE_LINKER_FLAGS_INIT -shared)
# CMake insists on this tool, though only an install would run it.
set(CMAKE_INSTALL_NAME_TOOL install_name_tool)
