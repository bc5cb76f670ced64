#include <heddle/runtime/read_settings.hpp>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <heddle/base/error.hpp>
#include <heddle/machine/environment.hpp>

namespace heddle::detail {

namespace {

using Settings = InitializationSettings;

std::string device_mapping(const Given& given) {
  if (given.value != "mpi_rank" && given.value != "random") given.reject("mpi_rank or random");
  return given.text();
}

int warp_width(const Given& given) {
  const int width = given.integer(0);
  if (width != 32 && width != 64) given.reject("32 or 64");
  return width;
}

std::string file_name(const Given& given) {
  if (given.value.value_or("").empty()) given.reject("the name of a file");
  return given.text();
}

/// Tools take their flag's words as a command line, which starts with the program's name. Quotes that no shell
/// removed are dropped.
std::string tool_arguments(std::string program, std::string words) {
  if (words.size() > 1 && words.front() == '"' && words.back() == '"') words = words.substr(1, words.size() - 2);
  std::ranges::replace(program, ' ', '_');
  return program + " " + words;
}

void check_tool_variables() {
  const auto now = variable("KOKKOS_TOOLS_LIBS"), old = variable("KOKKOS_PROFILE_LIBRARY");
  if (!now || !old || now->value == old->value) return;
  fail({"KOKKOS_TOOLS_LIBS is ", Label(now->text()), ", but its older name KOKKOS_PROFILE_LIBRARY is ",
        Label(old->text()), "; unset one"});
}

struct Option {
  std::string_view name;  ///< As in a flag; the variable is the same in capitals, with underscores.
  const char* help;       ///< Null for an older name, or an option that is accepted but does nothing.
  bool (Settings::*is_set)() const;
  void (*set)(Settings&, const Given&);
};

// clang-format off
constexpr Option known_options[] = {
    {"num-threads", "=N     threads of the host pool, by default one for each core", &Settings::has_num_threads,
     [](Settings& s, const Given& g) { s.set_num_threads(g.integer(1, most_threads)); }},
    {"bind-threads", "      keep each thread of the host pool on cores of its own", &Settings::has_bind_threads,
     [](Settings& s, const Given& g) { s.set_bind_threads(g.boolean()); }},
    {"cache-mib", "=N       most memory of a device kept from freed Views for reuse", &Settings::has_cache_mib,
     [](Settings& s, const Given& g) { s.set_cache_mib(g.integer(0)); }},
    {"check-seed", "=N      picks the order in which the Check back end runs threads", &Settings::has_check_seed,
     [](Settings& s, const Given& g) { s.set_check_seed(g.integer(0)); }},
    {"check-warp", "=32|64  the threads in a warp of Check; 64 run in lock step", &Settings::has_check_warp,
     [](Settings& s, const Given& g) { s.set_check_warp(warp_width(g)); }},
    {"check-keep-going", "  Check goes on after a report, and fails at the end", &Settings::has_check_keep_going,
     [](Settings& s, const Given& g) { s.set_check_keep_going(g.boolean()); }},
    {"check-exempt", "=A,B  labels of kernels that Check does not report; * matches anything", &Settings::has_check_exempt,
     [](Settings& s, const Given& g) { s.set_check_exempt(g.text()); }},
    {"check-suppressions", "=FILE  a list of the reports that Check is to leave out", &Settings::has_check_suppressions,
     [](Settings& s, const Given& g) { s.set_check_suppressions(file_name(g)); }},
    {"check-detect", "=no   Check only emulates, and watches no access", &Settings::has_check_detect,
     [](Settings& s, const Given& g) { s.set_check_detect(g.boolean()); }},
    {"always-fork", "       use the pool even for launches cheaper than waking it", &Settings::has_always_fork,
     [](Settings& s, const Given& g) { s.set_always_fork(g.boolean()); }},
    {"disable-warnings", "  print no warnings", &Settings::has_disable_warnings,
     [](Settings& s, const Given& g) { s.set_disable_warnings(g.boolean()); }},
    {"print-configuration", "", &Settings::has_print_configuration,
     [](Settings& s, const Given& g) { s.set_print_configuration(g.boolean()); }},
    {"device-id", "=N       the GPU to use, counted among those visible (HEDDLE_VISIBLE_DEVICES=2,3)",
     &Settings::has_device_id,
     [](Settings& s, const Given& g) { s.set_device_id(g.integer(0)); }},
    {"map-device-id-by", "=mpi_rank|random  pick a GPU by rank or by chance, not the nearest",
     &Settings::has_map_device_id_by,
     [](Settings& s, const Given& g) { s.set_map_device_id_by(device_mapping(g)); }},
    {"profile", "           print time by kernel and region, copies and peak memory at the end", &Settings::has_profile,
     [](Settings& s, const Given& g) { s.set_profile(g.boolean()); }},
    {"trace", "=FILE        write a Chrome trace", &Settings::has_trace,
     [](Settings& s, const Given& g) { s.set_trace(file_name(g)); }},
    {"tune-internals", nullptr, &Settings::has_tune_internals,
     [](Settings& s, const Given& g) { s.set_tune_internals(g.boolean()); }},
    {"tools-help", "        print the tool's help, and exit", &Settings::has_tools_help,
     [](Settings& s, const Given& g) { s.set_tools_help(g.boolean()); }},
    {"tools-libs", "=FILE   load a Kokkos tool", &Settings::has_tools_libs,
     [](Settings& s, const Given& g) { s.set_tools_libs(g.text()); }},
    {"tools-library", nullptr, &Settings::has_tools_libs,
     [](Settings& s, const Given& g) { s.set_tools_libs(g.text()); }},
    {"profile-library", nullptr, &Settings::has_tools_libs,
     [](Settings& s, const Given& g) { s.set_tools_libs(g.text()); }},
    {"tools-args", "=WORDS  arguments for the tool", &Settings::has_tools_args,
     [](Settings& s, const Given& g) { s.set_tools_args(g.text()); }},
};
// clang-format on

const Option* find_option(std::string_view name) {
  const auto* found = std::ranges::find(known_options, name, &Option::name);
  return found == std::end(known_options) ? nullptr : found;
}

/// Empty if the flag has neither prefix.
std::string_view name_in(std::string_view flag) {
  const bool ours = flag.starts_with("--heddle-") || flag.starts_with("--kokkos-");
  return ours ? flag.substr(std::string_view("--heddle-").size()) : "";
}

/// Also with one dash, or with underscores.
bool looks_like_ours(std::string_view flag) {
  if (flag.starts_with("--")) flag.remove_prefix(1);
  return flag.starts_with("-heddle") || flag.starts_with("-kokkos");
}

void print_help() {
  std::puts("Heddle's flags, each also spelled --kokkos-NAME, or HEDDLE_NAME or KOKKOS_NAME in the environment:");
  for (const Option& option : known_options) {
    if (option.help != nullptr) std::printf("  --heddle-%s%s\n", option.name.data(), option.help);
  }
  std::puts("  --heddle-help              print this, and exit");
  std::puts("Variables, as in HEDDLE_PROFILE=1, also reach a program that reads its command line itself.");
}

}  // namespace

Flags read_flags(int argc, char** argv) {
  Flags flags;
  Settings& settings = flags.settings;
  std::vector<char*> unknown;
  bool help = false;
  for (int i = 0; i < argc; ++i) {
    const std::string_view argument = argv[i];
    const std::size_t equals = argument.find('=');
    const std::string_view flag = argument.substr(0, equals), name = name_in(flag);
    if (name == "help") {
      help = flags.ask_to_exit = true;
    } else if (const Option* option = find_option(name)) {
      Given given{std::string(flag), std::nullopt};
      if (equals != std::string_view::npos) given.value = argument.substr(equals + 1);
      option->set(settings, given);
    } else {
      help = help || argument == "--help";
      flags.kept.push_back(argv[i]);
      if (looks_like_ours(flag)) unknown.push_back(argv[i]);
    }
  }

  if (settings.has_tools_args()) settings.set_tools_args(tool_arguments(argv[0], settings.get_tools_args()));
  settings = complete_from_environment(settings);
  disable_warnings(settings.get_disable_warnings());
  for (const char* flag : unknown)
    warn({"the flag ", Label(flag), " is not known; --heddle-help lists those that are"});
  if (help) print_help();
  return flags;
}

Settings complete_from_environment(Settings given) {
  const auto check = [&](const char* name, const std::string& value) {
    const Option& option = *find_option(name);
    if ((given.*option.is_set)()) option.set(given, {std::string("the setting ") + name, value});
  };
  // In a program's own settings, fewer than 1 thread and a negative device mean the default.
  if (given.get_num_threads() > 0) check("num-threads", std::to_string(given.get_num_threads()));
  check("cache-mib", std::to_string(given.get_cache_mib()));
  check("check-warp", std::to_string(given.get_check_warp()));
  check("map-device-id-by", given.get_map_device_id_by());
  if (!given.has_tools_libs()) check_tool_variables();

  for (const Option& option : known_options) {
    if ((given.*option.is_set)()) continue;
    if (const auto value = library_variable(option.name)) option.set(given, *value);
  }
  return given;
}

}  // namespace heddle::detail
