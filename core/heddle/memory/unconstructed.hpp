// The memory in which the library ran no constructor. A View that only wraps it has no record to say so.
#pragma once

#include <cstddef>

namespace heddle::detail {

void note_unconstructed(const void* data, std::size_t bytes);
void forget_unconstructed(const void* data);
bool lies_in_unconstructed(const void* address);

}  // namespace heddle::detail
