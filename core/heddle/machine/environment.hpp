// Values from flags and variables, and what an MPI launcher tells a process. Only the compiled library includes this.
#pragma once

#include <climits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::detail {

/// A setting as the user wrote it. Each reading fails, naming the source, if the value is not of that kind.
struct Given {
  std::string source;  ///< The flag or variable.
  std::optional<std::string> value;

  [[noreturn]] void reject(const std::string& wanted) const;
  int integer(int least, int most = INT_MAX) const;
  /// A list with commas between, and blanks or none.
  std::vector<int> integers(int least, int most) const;
  bool boolean() const;
  std::string text() const;
};

/// The environment variable, unless it is unset or empty.
std::optional<Given> variable(const std::string& name);
/// The variable HEDDLE_NAME, or else KOKKOS_NAME, for a name written as in a flag.
std::optional<Given> library_variable(std::string_view name);

std::vector<std::string_view> split(std::string_view text, char separator);
/// Leaves out those at either end.
std::string_view without_blanks(std::string_view text);
/// The number, if the text is one and nothing else.
std::optional<int> to_integer(std::string_view text);

/// A process's number among those of its job on this machine.
struct LocalRank {
  int rank = 0;
  int ranks = 0;  ///< 0 if the launcher does not say.
};

/// Empty if no launcher started this process.
std::optional<LocalRank> local_rank();
/// A process's number in its whole job; empty if no launcher started it.
std::optional<int> world_rank();

}  // namespace heddle::detail
