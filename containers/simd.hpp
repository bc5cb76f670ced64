// Short vectors of numbers, whose operations act on every lane at once.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/containers/simd/mask.hpp>
#include <heddle/containers/simd/math.hpp>
#include <heddle/containers/simd/memory.hpp>
#include <heddle/containers/simd/reduce.hpp>
#include <heddle/containers/simd/vector.hpp>

#include <heddle/base/restore_macros.hpp>
