// Prints what Check finds, and ends the program or lets it go on.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <heddle/backends/check/watch/places.hpp>
#include <heddle/space/settings.hpp>

namespace heddle::detail::check {

/// A kind of bug.
struct Bug {
  const char *title, *fix;
};

/// Who did what, and where in the code.
struct ReportedAccess {
  std::string what;
  Trace trace;
};

class Reporter {
 public:
  static constexpr int exit_status = 66;

  explicit Reporter(const InitializationSettings& settings);

  bool keeps_going() const { return keeps_going_; }
  bool exempts(std::string_view label) const;

  /// False, quickly, if the same code has shown this bug before.
  bool is_new(const Bug& bug, std::uintptr_t code, std::uintptr_t other_code = 0);
  /// `work` and `memory` name the kernel and the element, and may be empty. Returns only if the program keeps going.
  void report(const Bug& bug, const std::string& work, const std::string& memory,
              const std::vector<ReportedAccess>& deeds);
  /// Ends the program, after a bug that it cannot get past.
  [[noreturn]] static void give_up();

 private:
  bool keeps_going_;
  std::vector<std::string> exempt_;
  std::set<std::tuple<const Bug*, std::uintptr_t, std::uintptr_t>> seen_;
  std::set<std::string> printed_;
};

/// For what must not go unsaid, whatever the settings.
void say(const std::string& text);

}  // namespace heddle::detail::check
