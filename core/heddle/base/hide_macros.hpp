// Undefines each macro of the program that has the name of something in Heddle's headers, until restore_macros.hpp. A
// public header includes this file first and that one last. The pairs nest, and only the outermost does the work. There
// is no `#pragma once`, because every inclusion must take effect.

// libstdc++ drops `min` and `max` when it is first included, and programs rely on their staying dropped.
#include <version>

#pragma push_macro("HEDDLE_DETAIL_MACROS_HIDDEN")
#ifndef HEDDLE_DETAIL_MACROS_HIDDEN
#define HEDDLE_DETAIL_MACROS_HIDDEN
#include <heddle/generated/hide_any_macros.hpp>
#endif
