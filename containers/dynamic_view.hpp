// An array of rank 1 that grows in chunks, with its copies and mirrors.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/containers/dynamic_view/view.hpp>

#include <heddle/base/restore_macros.hpp>
