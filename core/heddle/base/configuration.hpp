// Stops a program from linking with a library that has another version or other back ends than its headers.
#pragma once

#include <heddle/generated/config.hpp>

// The namespace's name spells the configuration, so the linker's error says what the headers expect.
namespace heddle::detail::HEDDLE_DETAIL_CONFIGURATION {

bool library_must_match_headers() noexcept;

// An initialiser, because linkers discard a reference that nothing runs.
inline const bool library_matches = library_must_match_headers();

}  // namespace heddle::detail::HEDDLE_DETAIL_CONFIGURATION
