#include <heddle/policy/md_range_policy.hpp>

#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail {

void check_box(const Call& call, const Interval* sides, const Number* tile, int rank) {
  std::size_t extents[max_rank] = {};
  std::int64_t points = 1;
  bool overflows = false, empty = false;
  for (int r = 0; r < rank; ++r) {
    if (tile[r].negative())
      fail({call.name, " ", label_of(call), ": the tile size ", tile[r], " of dimension ", r, " is negative"});
    extents[r] = sides[r].size();
    empty = empty || extents[r] == 0;
    overflows = __builtin_mul_overflow(points, extents[r], &points) || overflows;
  }
  if (overflows && !empty) {
    fail({call.name, " ", label_of(call), ": the size of the range, ", Shape{extents, static_cast<std::size_t>(rank)},
          ", overflows 63 bits"});
  }
}

}  // namespace heddle::detail
