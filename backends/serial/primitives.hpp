// Serial kernels are ordinary host code.
#pragma once

#include <heddle/backends/host/primitives.hpp>
