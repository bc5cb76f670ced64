// The inner loops of a copy whose elements are plain bytes.
#pragma once

#include <cstddef>

#include <heddle/space/copy_plan.hpp>

namespace heddle::detail::host {

/// The best size for a row of a tile whose source runs along its outer dimension.
inline constexpr std::size_t transposed_row_bytes = 512;

/// Copies `outer.extent` rows of `inner.extent` elements. A source stride of 0 repeats one element. `uncached` says
/// that the whole copy is too large for its result to stay in cache.
void copy_tile_bytes(char* to, const char* from, std::size_t element_bytes, CopyPlan::Dimension inner,
                     CopyPlan::Dimension outer, bool uncached);

}  // namespace heddle::detail::host
