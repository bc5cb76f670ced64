#include <heddle/backends/check/report/reporter.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <set>
#include <utility>

#include <heddle/machine/environment.hpp>
#include <heddle/tools/names.hpp>

namespace heddle::detail::check {
namespace {

constinit const Reporter* only_reporter = nullptr;

[[noreturn]] void end_process() {
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(Reporter::exit_status);
}

/// Runs after the program's own handlers and static objects, and overrides its status.
[[gnu::destructor]] void sum_up_at_exit() {
  const Unwatched unwatched;
  if (only_reporter != nullptr) only_reporter->sum_up();
}

std::string functor_of(const void* kernel_type) { return tools::kernel_name({"", {}, kernel_type}); }

std::string counted(std::uint64_t count, const std::string& thing) {
  return std::to_string(count) + ' ' + thing + (count == 1 ? "" : "s");
}

}  // namespace

void say(const std::string& text) {
  std::fflush(stdout);
  const std::string line = "heddle: " + text + '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

bool ReportFilter::suppresses(const Bug& bug) const {
  return std::ranges::any_of(suppressions, [&](const Suppression* one) { return one->hides(bug); });
}

void Reporter::give_up() {
  sum_up_at_exit();
  end_process();
}

void Reporter::configure(const InitializationSettings& settings) {
  only_reporter = this;
  keeps_going_ = settings.get_check_keep_going();
  if (const std::string file = settings.get_check_suppressions(); !file.empty() && file != file_) {
    replaced_.push_back(std::exchange(suppressions_, read_suppressions(file)));
    file_ = file;
  }
  const std::string list = settings.get_check_exempt();
  exempt_.clear();
  if (list.empty()) return;
  exempt_.push_back(list);  // One label may have commas.
  for (const std::string_view label : split(list, ',')) {
    if (!label.empty()) exempt_.emplace_back(label);
    if (const std::string_view bare = without_blanks(label); !bare.empty()) exempt_.emplace_back(bare);
  }
}

ReportFilter Reporter::filter_for(const std::string& label, const void* kernel_type) const {
  ReportFilter found = {
      std::ranges::any_of(exempt_, [&](const auto& pattern) { return matches_pattern(pattern, label); })};
  if (suppressions_.empty()) return found;
  const std::string functor = kernel_type != nullptr ? functor_of(kernel_type) : label;
  for (const Suppression& one : suppressions_) {
    if (matches_pattern(one.pattern, label) || matches_pattern(one.pattern, functor))
      found.suppressions.push_back(&one);
  }
  return found;
}

bool Reporter::hides_line(const Bug& bug, const std::string& line) const {
  return !line.empty() && std::ranges::any_of(suppressions_, [&](const Suppression& one) {
    // Without its colon, a pattern for labels such as *force* would match every line of force.cpp.
    return one.pattern.find(':') != std::string::npos && matches_pattern("*/" + one.pattern, "//" + line) &&
           one.hides(bug);
  });
}

bool Reporter::is_new(const Bug& bug, std::uintptr_t code, std::uintptr_t other_code) {
  const auto [place, first] = seen_.insert({{&bug, std::min(code, other_code), std::max(code, other_code)}, nullptr});
  last_seen_ = &place->second;
  if (place->second != nullptr) ++place->second->times;
  return first;
}

void Reporter::report(const Bug& bug, const std::string& work, const std::string& memory,
                      const std::vector<ReportedAccess>& accesses) {
  const std::string cause = bug.title + (work.empty() ? "" : ", in " + work);
  std::string functors, access_lines;
  std::set<const void*> types = {nullptr};
  std::set<std::string> lines;
  for (const ReportedAccess& access : accesses) {
    const std::string line = source_line(access.trace);
    if (hides_line(bug, line)) return;
    lines.insert(line);
    if (types.insert(access.kernel_type).second) functors += "\n  functor " + functor_of(access.kernel_type);
    access_lines += "\n  " + access.what;
    if (!line.empty())
      access_lines += ", at " + line;
    else if (!access.trace.empty())
      access_lines += ", at " + image_offset(access.trace.front()) + " (compile with -g for the line)";
  }

  // Reports are merged by source line, since a compiler may emit a line many times; without lines, by kernel and View.
  const bool lacks_line = lines.erase("") != 0;
  std::string places;
  for (const std::string& line : lines) places += (places.empty() ? ", at " : " and ") + line;
  const std::string kind = bug.family == BugFamily::race ? "race" : bug.title;  // However far apart its threads are.
  const std::string key = lacks_line ? cause + memory.substr(0, memory.rfind('"') + 1) + places : kind + places;
  const auto [entry, first] = printed_.insert({key, {printed_.size(), cause + places}});
  *last_seen_ = &entry->second;
  if (!first) {
    ++entry->second.times;
    return;
  }
  say(cause + functors + (memory.empty() ? "" : "\n  " + memory) + access_lines + "\n  Usual fix: " + bug.fix);
  if (keeps_going_) return;
  std::string unused;
  for (const Suppression& one : suppressions_) {
    if (one.uses == 0) unused += (unused.empty() ? "" : ", ") + one.place;
  }
  if (!unused.empty()) say(unused + " suppressed nothing up to here");
  end_process();
}

void Reporter::sum_up() const {
  if (printed_.empty()) return;
  std::vector<std::string> rows(printed_.size());
  std::uint64_t repeats = 0;
  for (const auto& [key, entry] : printed_) {
    rows[entry.number] = entry.summary + " (" + counted(entry.times, "time") + ')';
    repeats += entry.times - 1;
  }
  for (const Suppression& one : suppressions_) {
    if (one.uses == 0) rows.push_back(one.place + " suppressed nothing");
  }
  std::string text =
      "Check reported " + counted(printed_.size(), "bug") + ", and left out " + counted(repeats, "repeat");
  for (const std::string& row : rows) text += "\n  " + row;
  say(text);
  end_process();
}

}  // namespace heddle::detail::check
