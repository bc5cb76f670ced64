// What the core tells a back end that watches a program's memory accesses. Such a back end defines these functions and
// the macro `HEDDLE_DETAIL_WATCHED`.
#pragma once

#include <cstddef>

#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail {

#ifdef HEDDLE_DETAIL_WATCHED
inline constexpr bool watched = true;
// With its checks, a View's indexing would be most of a large file's code if every use had a copy.
#define HEDDLE_DETAIL_ACCESS_FUNCTION inline
#else
#define HEDDLE_DETAIL_ACCESS_FUNCTION HEDDLE_FORCEINLINE_FUNCTION
inline constexpr bool watched = false;
#endif

/// A View has been allocated. Its span follows its strides.
void watch_view(Label label, const volatile void* data, std::size_t element_bytes, const std::size_t* strides,
                std::size_t rank);
/// A View is indexed from a side that cannot touch its memory space. True if that has been reported.
bool watch_wrong_side(const volatile void* element);
/// A piece of scratch that ends at `end` has taken `padding` bytes more than were wanted.
void watch_scratch_padding(const void* end, std::size_t padding);
void watch_refused_scratch(std::size_t wanted, std::size_t left);

}  // namespace heddle::detail
