// The header for programs that set tool callbacks or report events of their own.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/runtime/runtime.hpp>
#include <heddle/tools/interface.hpp>

#include <heddle/base/restore_macros.hpp>
