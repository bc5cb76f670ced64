#include <heddle/space/environment.hpp>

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

std::string_view without_blanks(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

/// Slurm lists the counts of all nodes, as in "4(x2),3". The others give one number.
int ranks_on_this_node(const Given& counts) {
  const std::string list = counts.text();
  if (const auto count = to_integer(list)) return *count;
  const auto node_id = variable("SLURM_NODEID");
  int node = node_id ? to_integer(node_id->text()).value_or(0) : 0;
  for (const std::string_view entry : split(list, ',')) {
    const std::size_t times = entry.find("(x");
    const int nodes =
        times == std::string_view::npos ? 1 : to_integer(split(entry.substr(times + 2), ')')[0]).value_or(1);
    if (node < nodes) return to_integer(entry.substr(0, times)).value_or(0);
    node -= std::max(nodes, 0);
  }
  return 0;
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

std::optional<int> to_integer(std::string_view text) {
  int number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<LocalRank> local_rank() {
  constexpr int most_ranks = 1 << 16;
  constexpr const char* launchers[][2] = {{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                                          {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
                                          {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
                                          {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"},
                                          {"PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"}};
  for (const auto& [rank_name, count_name] : launchers) {
    const auto given = variable(rank_name);
    if (!given || given->value == "-1") continue;  // A launcher's way to say that it does not know.
    const auto count = variable(count_name);
    const int rank = given->integer(0), ranks = count ? ranks_on_this_node(*count) : 0;
    return LocalRank{rank, rank < ranks && ranks <= most_ranks ? ranks : 0};
  }
  return std::nullopt;
}

std::optional<int> world_rank() {
  for (const std::string name : {"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID",
                                 "FLUX_TASK_RANK", "SLURM_PROCID"}) {
    // Slurm also numbers a batch script, which is no step.
    if (name == "SLURM_PROCID" && !variable("SLURM_STEP_NUM_TASKS")) continue;
    if (const auto given = variable(name); given && given->value != "-1") return given->integer(0);
  }
  return std::nullopt;
}

}  // namespace heddle::detail
