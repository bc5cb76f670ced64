// The inner loops of a copy whose elements are plain bytes.
#pragma once

#include <cstddef>

#include <heddle/space/copy_plan.hpp>

namespace heddle::detail::host {

/// Copies `outer.extent` rows of `inner.extent` elements. A source stride of 0 repeats one element.
void copy_tile_bytes(char* to, const char* from, std::size_t element_bytes, CopyPlan::Dimension inner,
                     CopyPlan::Dimension outer);

}  // namespace heddle::detail::host
