// Keeps malloc from giving back to the system the pages that the next Views will need.
//
// glibc shrinks its heap as soon as two or three freed blocks lie at its end, and faulting those pages in again costs
// thirty times what filling them does. So the first few bytes of the highest freed block stay allocated, as a pin. All
// below it is ordinary free memory, which malloc gives to any part of the program. With another malloc there is no pin.
#pragma once

#include <cstddef>

namespace heddle::detail {

/// As malloc and free. Both take the size.
void* take_from_heap(std::size_t bytes);
void return_to_heap(void* block, std::size_t bytes);

/// The most free bytes that the pin holds back: a 32nd of the process's share of memory.
std::size_t most_idle_heap_bytes();

/// Lets malloc shrink its heap, if the pin holds back no more than `bytes`.
void unpin_heap(std::size_t bytes = ~std::size_t{0});

}  // namespace heddle::detail
