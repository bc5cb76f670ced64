// A kind of bug.
#pragma once

namespace heddle::detail::check {

/// The groups of bugs that a file of suppressions can name. Those in `other` cannot be suppressed.
enum class BugFamily { race, fence, unwritten, warp, other };

struct Bug {
  const char *title, *fix;
  BugFamily family = BugFamily::other;
};

}  // namespace heddle::detail::check
