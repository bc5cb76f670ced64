// All that Check offers of CUDA. Check's `cuda_runtime.h`, its other CUDA headers and Kokkos' headers include this.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/backends/check/cuda/intrinsics.hpp>
#include <heddle/backends/check/cuda/runtime.hpp>
#include <heddle/backends/check/cuda/threads.hpp>

#include <heddle/base/restore_macros.hpp>
