#include <heddle/backends/host/kernels/values.hpp>

namespace heddle::detail::host {

HEDDLE_DETAIL_COMMON_FOLDS()

}  // namespace heddle::detail::host
