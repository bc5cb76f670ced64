// The value types, mathematics and atomics: what a kernel computes with.
#pragma once

#include <heddle/base/array.hpp>
#include <heddle/base/atomic.hpp>
#include <heddle/base/atomic_ref.hpp>
#include <heddle/base/bit.hpp>
#include <heddle/base/complex.hpp>
#include <heddle/base/complex_math.hpp>
#include <heddle/base/constants.hpp>
#include <heddle/base/detection.hpp>
#include <heddle/base/math.hpp>
#include <heddle/base/minmax.hpp>
#include <heddle/base/numeric_traits.hpp>
#include <heddle/base/pair.hpp>
