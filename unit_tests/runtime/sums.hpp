// A launch of each pattern and schedule, for tests of where launches may come from.
#pragma once

#include <heddle/core.hpp>

namespace heddle::test {

struct AddIndex {
  HEDDLE_FUNCTION void operator()(int i, double& sum) const { sum += i; }
  HEDDLE_FUNCTION void operator()(int i, double& sum, bool /*final*/) const { sum += i; }
};

/// The sum of the indices below 100, or -1 if the patterns and schedules disagree on it.
template <class Space>
int sum_to_100(const Space& space = {}) {
  double reduced = 0, dynamic = 0, scanned = 0;
  parallel_reduce(RangePolicy<Space>(space, 0, 100), AddIndex(), reduced);
  parallel_reduce(RangePolicy<Space, Schedule<Dynamic>>(space, 0, 100), AddIndex(), dynamic);
  parallel_scan(RangePolicy<Space>(space, 0, 100), AddIndex(), scanned);
  return reduced == dynamic && reduced == scanned ? static_cast<int>(reduced) : -1;
}

}  // namespace heddle::test
