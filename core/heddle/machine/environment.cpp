#include <heddle/machine/environment.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include <heddle/base/error.hpp>

namespace heddle::detail {
namespace {

std::string range_in_words(int least, int most) {
  return "from " + std::to_string(least) + " to " + std::to_string(most);
}

}  // namespace

void Given::reject(const std::string& wanted) const {
  if (!value) fail({source.c_str(), " needs a value, written ", source.c_str(), "=VALUE: ", wanted.c_str()});
  fail({source.c_str(), " is ", Label(*value), ", but it must be ", wanted.c_str()});
}

int Given::integer(int least, int most) const {
  const auto number = to_integer(value.value_or(""));
  if (!number || *number < least || *number > most) reject("a whole number " + range_in_words(least, most));
  return *number;
}

std::vector<int> Given::integers(int least, int most) const {
  const std::string list = value.value_or("");
  std::vector<int> numbers;
  for (const std::string_view item : split(list, ',')) {
    const auto number = to_integer(without_blanks(item));
    if (!number || *number < least || *number > most) {
      reject("a whole number " + range_in_words(least, most) + ", or several with commas between");
    }
    numbers.push_back(*number);
  }
  return numbers;
}

bool Given::boolean() const {
  std::string word = value.value_or("true");
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (word == "1" || word == "true" || word == "yes") return true;
  if (word != "0" && word != "false" && word != "no") reject("1, true, yes, 0, false or no");
  return false;
}

std::string Given::text() const {
  if (!value) reject("any text");
  return *value;
}

std::optional<Given> variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return Given{name, value};
}

std::optional<Given> library_variable(std::string_view name) {
  std::string capitals;
  for (const char c : name) capitals += c == '-' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  const auto own = variable("HEDDLE_" + capitals);
  return own ? own : variable("KOKKOS_" + capitals);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::string_view without_blanks(std::string_view text) {
  constexpr const char* blanks = " \t\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<int> to_integer(std::string_view text) {
  int number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace heddle::detail
