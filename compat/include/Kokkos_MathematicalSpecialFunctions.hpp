// The exponential integral, and error, Bessel and Hankel functions of complex numbers.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Macros.hpp>

#include <heddle/compat/bessel.hpp>
#include <heddle/compat/error_integrals.hpp>

#include <heddle/base/restore_macros.hpp>
