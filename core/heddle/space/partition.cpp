#include <heddle/space/partition.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include <heddle/base/error.hpp>

namespace heddle::detail {

void check_weights(const double* weights, std::size_t count) {
  if (count == 0) return;
  const double total = std::accumulate(weights, weights + count, 0.0);
  if (std::any_of(weights, weights + count, [](double w) { return w < 0; }) || !(total > 0) || std::isinf(total)) {
    std::string list;
    for (std::size_t i = 0; i < count; ++i) list.append(" ").append(std::to_string(weights[i]));
    fail({"partition_space: the weights must be finite, not negative and not all 0, but are", list.c_str()});
  }
}

}  // namespace heddle::detail
