// Reads the values of flags and environment variables. Only the compiled library includes this.
#pragma once

#include <climits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::detail {

/// A setting as the user wrote it. Each conversion fails, naming the source, if the value is not of that kind.
struct Given {
  std::string source;  ///< The flag or variable.
  std::optional<std::string> value;

  [[noreturn]] void reject(const std::string& wanted) const;
  int integer(int least, int most = INT_MAX) const;
  /// A comma-separated list. Blanks around an item are allowed.
  std::vector<int> integers(int least, int most) const;
  bool boolean() const;
  std::string text() const;
};

/// The environment variable, unless it is unset or empty.
std::optional<Given> variable(const std::string& name);
/// The variable HEDDLE_NAME, or else KOKKOS_NAME, for a name written as in a flag.
std::optional<Given> library_variable(std::string_view name);

std::vector<std::string_view> split(std::string_view text, char separator);
/// Trims the blanks at both ends.
std::string_view without_blanks(std::string_view text);
/// The number, if the text is one and nothing else.
std::optional<int> to_integer(std::string_view text);

}  // namespace heddle::detail
