// Gives the program back the macros that hide_macros.hpp set aside.

#pragma pop_macro("HEDDLE_DETAIL_MACROS_HIDDEN")
#if !defined(HEDDLE_DETAIL_MACROS_HIDDEN) && defined(HEDDLE_DETAIL_HID)
#undef HEDDLE_DETAIL_HID
#include <heddle/generated/restore_macros.hpp>
#endif
