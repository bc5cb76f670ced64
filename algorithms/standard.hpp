// The standard-like algorithms, in namespace Experimental. Each takes an execution space (after a label, if you like)
// or a team, and then the arguments of its namesake in std, with a View of rank 1 allowed for each sequence.
//
// Each is complete when it returns. A View that is too short for the result is an error, before anything is written.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/algorithms/standard/compare.hpp>
#include <heddle/algorithms/standard/extremes.hpp>
#include <heddle/algorithms/standard/find.hpp>
#include <heddle/algorithms/standard/move.hpp>
#include <heddle/algorithms/standard/numeric.hpp>
#include <heddle/algorithms/standard/select.hpp>
#include <heddle/algorithms/standard/write.hpp>

#include <heddle/base/restore_macros.hpp>
