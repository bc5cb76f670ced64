// A kind of bug.
#pragma once

namespace heddle::detail::check {

/// The kinds that a program may mean, as a file of suppressions names them. No file suppresses the `other` kinds.
enum class BugFamily { race, fence, unwritten, warp, other };

struct Bug {
  const char *title, *fix;
  BugFamily family = BugFamily::other;
};

}  // namespace heddle::detail::check
