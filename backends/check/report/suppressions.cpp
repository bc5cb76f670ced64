#include <heddle/backends/check/report/suppressions.hpp>

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <heddle/base/error.hpp>
#include <heddle/machine/environment.hpp>

namespace heddle::detail::check {
namespace {

/// In the order of BugFamily.
constexpr std::array<std::string_view, 4> family_names = {"race", "fence", "unwritten", "warp"};

/// A comment starts at a # after a blank, since a lambda's type has one too.
std::string_view without_comment(std::string_view text) {
  if (text.starts_with('#')) return {};
  return without_blanks(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
}

[[noreturn]] void refuse_line(const std::string& place, const std::string& why) {
  fail({place.c_str(), ": ", why.c_str()});
}

Suppression read_suppression(std::string_view line, const std::string& place) {
  const std::size_t colon = line.find(':');
  std::string kind(without_blanks(line.substr(0, colon)));
  std::ranges::transform(kind, kind.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const auto* const found = std::ranges::find(family_names, kind);
  if (colon == std::string_view::npos || found == family_names.end()) {
    refuse_line(place, "a suppression starts with race:, fence:, unwritten: or warp:, but this line is " +
                           std::string(line.substr(0, 200)));
  }

  std::string_view pattern = without_blanks(line.substr(colon + 1));
  if (pattern.starts_with('"') || pattern.starts_with('\'')) {
    std::size_t end = 0;
    do end = pattern.find(pattern.front(), end + 1);
    while (end != std::string_view::npos && !without_comment(without_blanks(pattern.substr(end + 1))).empty());
    if (end == std::string_view::npos) refuse_line(place, "the quote does not end with the line");
    pattern = pattern.substr(1, end - 1);
  } else {
    pattern = without_comment(pattern);
  }
  if (pattern.empty()) refuse_line(place, kind + ": needs a kernel's label, its functor's type, or a file and line");
  return {static_cast<BugFamily>(found - family_names.begin()), std::string(pattern), place};
}

}  // namespace

bool matches_pattern(std::string_view pattern, const std::string& text) {
  std::string escaped;
  for (const char c : pattern) {
    if (c == '[' || c == '?' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

std::vector<Suppression> read_suppressions(const std::string& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream stream(file);
  std::vector<Suppression> found;
  int number = 0;
  for (std::string text; std::getline(stream, text);) {
    const std::string place = file + ':' + std::to_string(++number);
    if (text.find('\0') != std::string::npos) refuse_line(place, "this is not UTF-8 text; it may be UTF-16");
    std::string_view line = text;
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    line = without_blanks(line);
    if (line.find('\r') != std::string_view::npos)
      refuse_line(place, "lines must end with LF or CR LF, and not CR alone");
    if (!line.empty() && !line.starts_with('#')) found.push_back(read_suppression(line, place));
  }
  if (!stream.eof()) fail({"Check cannot read its suppressions from ", Label(file), ": ", std::strerror(errno)});
  return found;
}

}  // namespace heddle::detail::check
