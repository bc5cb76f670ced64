#include <heddle/algorithms/errors.hpp>

#include <climits>
#include <cstdio>

namespace heddle::detail {

void check_run(const char* call, Label label, std::size_t extent, Number begin, Number end) {
  if (!begin.fits<std::size_t>() || !end.fits<std::size_t>() || begin.as() > end.as() || end.as() > extent)
    fail({call, " of ", label, ": the range [", begin, ", ", end, ") is not within its ", extent, " elements"});
}

void check_bins(const char* call, double bins, double least, double most) {
  if (bins < 1 || bins >= INT_MAX) fail({call, ": the number of bins is ", bins, ", not from 1 to ", INT_MAX - 1});
  if (least <= most) return;
  char interval[64];
  std::snprintf(interval, sizeof interval, "%.15g to %.15g", least, most);
  fail({call, ": the interval from ", interval, " runs backwards, or is not made of numbers"});
}

}  // namespace heddle::detail
