// mdspan and submdspan for any compiler and for kernels, and the conversions between Views and mdspans.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/core.hpp>
#include <heddle/interop/mdspan/conversions.hpp>
#include <heddle/interop/mdspan/mdspan.hpp>

#include <heddle/base/restore_macros.hpp>
