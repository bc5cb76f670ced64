// Short vectors of numbers, whose operations act on every lane at once.
#pragma once

#include <heddle/containers/simd/mask.hpp>
#include <heddle/containers/simd/math.hpp>
#include <heddle/containers/simd/memory.hpp>
#include <heddle/containers/simd/reduce.hpp>
#include <heddle/containers/simd/vector.hpp>
