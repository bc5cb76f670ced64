// The argument checks that every back end's `UniqueToken` shares.
#pragma once

#include <cstddef>

#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail {

inline std::size_t checked_token_count(int size) {
  if (size < 1) fail({"a UniqueToken needs a size of at least 1, but was given ", size});
  return static_cast<std::size_t>(size);
}

HEDDLE_INLINE_FUNCTION void check_returned_token(int token, int size) {
  if (token < 0 || token >= size) fail({"a UniqueToken of size ", size, " was given back the token ", token});
}

}  // namespace heddle::detail
