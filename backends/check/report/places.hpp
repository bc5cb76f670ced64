// The program's own image: its constants, and the source lines of its code.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <heddle/backends/check/watch/hook_state.hpp>

namespace heddle::detail::check {

/// Return addresses, the innermost first.
using Trace = std::vector<std::uintptr_t>;

/// The calls that lead here; from `code` outwards, if it is given.
Trace trace_here(std::uintptr_t code = 0);

/// One number that tells most traces apart.
std::uintptr_t key_of(const Trace& trace);

/// Recovers a return address from its site, which is only its low bits. Of those that fit, the nearest to `near`.
std::uintptr_t code_at(unsigned site, std::uintptr_t near);

/// "file:line" of the innermost call outside Heddle's and the standard headers. Empty without debug information.
std::string source_line(const Trace& trace);
/// "file+0xoffset", for a debugger.
std::string image_offset(std::uintptr_t code);

/// The loaded memory that cannot be written: literals, constexpr tables and virtual tables.
std::vector<Extent> constant_memory();

}  // namespace heddle::detail::check
