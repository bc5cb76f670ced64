// Random numbers: pools of generators, the counter-based Random_Philox, rand and fill_random.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/algorithms/random/fill.hpp>
#include <heddle/algorithms/random/philox.hpp>
#include <heddle/algorithms/random/pool.hpp>
#include <heddle/algorithms/random/rand.hpp>

#include <heddle/base/restore_macros.hpp>
