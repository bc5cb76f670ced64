// Makes any bytes safe to write as text.
#pragma once

#include <string>
#include <string_view>

namespace heddle::detail::tools {

/// Appends a JSON string, with its quotes. Each byte that is not part of valid UTF-8 becomes U+FFFD.
void append_json(std::string& out, std::string_view text);

/// For one line of a terminal: control characters, and bytes that are not valid UTF-8, are written as escapes.
std::string printable(std::string_view text);

}  // namespace heddle::detail::tools
