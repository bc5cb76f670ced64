// Views and reducers across MPI ranks.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/core.hpp>

#ifdef HEDDLE_ENABLE_MPI
#include <heddle/mpi/all_reduce.hpp>
#include <heddle/mpi/messages.hpp>
#include <heddle/mpi/runtime.hpp>
#else
#error "heddle: <heddle/mpi.hpp> needs a Heddle that was built with -DHeddle_ENABLE_MPI=ON"
#endif

#include <heddle/base/restore_macros.hpp>
