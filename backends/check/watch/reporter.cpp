#include <heddle/backends/check/watch/reporter.hpp>

#include <fnmatch.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include <heddle/machine/environment.hpp>

namespace heddle::detail::check {
namespace {

constinit unsigned long long reports = 0, repeats = 0;

[[noreturn]] void end_process() {
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(Reporter::exit_status);
}

/// Runs after the program's own handlers and static objects, and overrides its status.
[[gnu::destructor]] void sum_up() {
  if (reports == 0) return;
  say("Check reported " + std::to_string(reports) + (reports == 1 ? " bug" : " bugs") + ", and left out " +
      std::to_string(repeats) + " repeats");
  end_process();
}

}  // namespace

void say(const std::string& text) {
  std::fflush(stdout);
  const std::string line = "heddle: " + text + '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void Reporter::give_up() {
  sum_up();
  end_process();
}

Reporter::Reporter(const InitializationSettings& settings) : keeps_going_(settings.get_check_keep_going()) {
  const std::string list = settings.get_check_exempt();
  if (list.empty()) return;
  exempt_.push_back(list);  // One label may have commas.
  for (const std::string_view label : split(list, ',')) {
    if (!label.empty()) exempt_.emplace_back(label);
  }
}

bool Reporter::exempts(std::string_view label) const {
  return std::ranges::any_of(exempt_, [&](const std::string& pattern) {
    return pattern == label || fnmatch(pattern.c_str(), std::string(label).c_str(), 0) == 0;
  });
}

bool Reporter::is_new(const Bug& bug, std::uintptr_t code, std::uintptr_t other_code) {
  const bool first = seen_.insert({&bug, std::min(code, other_code), std::max(code, other_code)}).second;
  repeats += first ? 0 : 1;
  return first;
}

void Reporter::report(const Bug& bug, const std::string& work, const std::string& memory,
                      const std::vector<ReportedAccess>& deeds) {
  std::string text = bug.title + (work.empty() ? "" : ", in " + work);
  if (!memory.empty()) text += "\n  " + memory;
  std::set<std::string> lines;
  for (const ReportedAccess& access_of : deeds) {
    const std::string line = source_line(access_of.trace);
    lines.insert(line);
    text += "\n  " + access_of.what;
    if (!line.empty())
      text += ", at " + line;
    else if (!access_of.trace.empty())
      text += ", at " + image_offset(access_of.trace.front()) + " (compile with -g for the line)";
  }

  // A compiler makes several copies of a line. Without lines, the kernel and the View must do.
  std::string key =
      bug.title + ('\n' + (lines.contains("") ? work : "")) + '\n' + memory.substr(0, memory.rfind('"') + 1);
  for (const std::string& line : lines) key += '\n' + line;
  if (!printed_.insert(key).second) {
    ++repeats;
    return;
  }
  ++reports;
  say(text + "\n  Usual fix: " + bug.fix);
  if (!keeps_going_) end_process();
}

}  // namespace heddle::detail::check
