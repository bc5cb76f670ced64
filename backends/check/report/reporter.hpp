// Prints what Check finds, and ends the program or lets it go on.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <heddle/backends/check/report/bug.hpp>
#include <heddle/backends/check/report/places.hpp>
#include <heddle/backends/check/report/suppressions.hpp>
#include <heddle/space/settings.hpp>

namespace heddle::detail::check {

/// Who did what, and where in the code.
struct ReportedAccess {
  std::string what;
  Trace trace;
  const void* kernel_type = nullptr;  ///< As in a Call, if a program's functor did it.
};

/// Which reports of one launch or copy are left out.
struct ReportFilter {
  bool suppresses(const Bug& bug) const;
  bool hides(const Bug& bug) const { return is_exempt || suppresses(bug); }

  bool is_exempt = false;
  std::vector<const Suppression*> suppressions{};
};

/// There is one for each process, which is never destroyed.
class Reporter {
 public:
  static constexpr int exit_status = 66;

  /// The queues must be empty.
  void configure(const InitializationSettings& settings);
  ReportFilter filter_for(const std::string& label, const void* kernel_type) const;

  /// False, quickly, if the same code has shown this bug before. Otherwise `report` is to follow.
  bool is_new(const Bug& bug, std::uintptr_t code, std::uintptr_t other_code = 0);
  /// `work` and `memory` name the kernel and the element, and may be empty. Returns only if the program keeps going.
  void report(const Bug& bug, const std::string& work, const std::string& memory,
              const std::vector<ReportedAccess>& accesses);
  /// Lists the reports, and ends the program. It does nothing if there was none.
  void sum_up() const;
  /// Ends the program, after a bug that it cannot get past.
  [[noreturn]] static void give_up();

 private:
  /// A report that was printed.
  struct Entry {
    std::size_t number;
    std::string summary;
    std::uint64_t times = 1;
  };

  bool hides_line(const Bug& bug, const std::string& line) const;

  bool keeps_going_ = false;
  std::vector<std::string> exempt_;
  std::string file_;
  std::vector<Suppression> suppressions_;
  std::vector<std::vector<Suppression>> replaced_;  ///< Earlier work still points to them.
  std::map<std::string, Entry> printed_;
  std::map<std::tuple<const Bug*, std::uintptr_t, std::uintptr_t>, Entry*> seen_;  ///< Null if it was suppressed.
  Entry** last_seen_ = nullptr;
};

/// Prints a message to standard error. No setting silences it.
void say(const std::string& text);

}  // namespace heddle::detail::check
