// The header for programs that are their own tool.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/runtime/runtime.hpp>
#include <heddle/tools/interface.hpp>

#include <heddle/base/restore_macros.hpp>
