// Gives the program back the macros that hide_macros.hpp set aside.

#pragma pop_macro("HEDDLE_DETAIL_MACROS_HIDDEN")
#ifndef HEDDLE_DETAIL_MACROS_HIDDEN
#include <heddle/generated/restore_macros.hpp>
#endif
