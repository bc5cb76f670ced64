// The address of a function that is declared weak, or null if the program lacks it.
#pragma once

// The linker of macOS refuses a weak symbol that no library defines.
#ifdef __APPLE__
#include <dlfcn.h>
#define HEDDLE_DETAIL_IF_LINKED(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_DEFAULT, #name))
#else
#define HEDDLE_DETAIL_IF_LINKED(name) &(name)
#endif
