// The file that lists the reports which a program's authors have judged harmless.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <heddle/backends/check/report/bug.hpp>

namespace heddle::detail::check {

/// In a pattern, `*` stands for any text, and every other character for itself.
bool matches_pattern(std::string_view pattern, const std::string& text);

/// One line of the file.
struct Suppression {
  /// Counts a use if the bug is of its family.
  bool hides(const Bug& bug) const {
    uses += bug.family == family ? 1 : 0;
    return bug.family == family;
  }

  BugFamily family;
  std::string pattern;
  std::string place;  ///< The file and the line.
  mutable std::uint64_t uses = 0;
};

/// Fails with the file and the line of the first mistake.
std::vector<Suppression> read_suppressions(const std::string& file);

}  // namespace heddle::detail::check
