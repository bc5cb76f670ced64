// The algorithms' checks of their arguments, compiled once.
#pragma once

#include <cstddef>

#include <heddle/base/error.hpp>

namespace heddle::detail {

/// Fails unless [begin, end) lies in a View of that extent.
void check_run(const char* call, Label label, std::size_t extent, Number begin, Number end);

/// Fails unless there is at least one bin, no more than an int can number, and `least` is not above `most`.
void check_bins(const char* call, double bins, double least, double most);

}  // namespace heddle::detail
