#include <heddle/base/vector_math.hpp>

namespace heddle::detail {

const unsigned long long magnitude_mask = ~0ULL >> 1;

}  // namespace heddle::detail
