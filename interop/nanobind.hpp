// Lets functions that nanobind binds take and return Views, which share their elements with Python's arrays.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#if NB_VERSION_MAJOR < 3
#error "heddle: <heddle/interop/nanobind.hpp> needs nanobind 3 or later"
#endif
// Recorded here, because hide_macros.hpp may hide Python's own macros from the headers below.
#ifdef Py_LIMITED_API
#define HEDDLE_DETAIL_STABLE_PYTHON
#endif

#include <heddle/base/hide_macros.hpp>

#include <heddle/interop/python/caster.hpp>
#include <heddle/interop/python/from_array.hpp>
#include <heddle/interop/python/start.hpp>

#include <heddle/base/restore_macros.hpp>
