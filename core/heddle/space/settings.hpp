// What a program can choose at start-up.
#pragma once

#include <heddle/base/label.hpp>
#include <heddle/base/text.hpp>

namespace heddle {

/// Settings for `initialize`. Each has a setter that can be chained, a `has_` that says whether it was set, and a
/// `get_`, which gives zero, false or empty text if it was not. docs/runtime.md lists the defaults.
class InitializationSettings {
  using Self = InitializationSettings;

 public:
  /// The threads of the host pool, at most 4096. A number below 1 means the default.
  Self& set_num_threads(int value) { return set(num_threads_, value); }
  bool has_num_threads() const { return num_threads_.is_set; }
  int get_num_threads() const { return num_threads_.value; }
  /// The GPU to use, counted among those visible. A negative number means the default.
  Self& set_device_id(int value) { return set(device_id_, value); }
  bool has_device_id() const { return device_id_.is_set; }
  int get_device_id() const { return device_id_.value; }
  /// The most memory, in MiB, that each of a device's pools keeps from freed Views.
  Self& set_cache_mib(int value) { return set(cache_mib_, value); }
  bool has_cache_mib() const { return cache_mib_.is_set; }
  int get_cache_mib() const { return cache_mib_.value; }
  /// Keeps each thread of the host pool on cores of its own.
  Self& set_bind_threads(bool value) { return set(bind_threads_, value); }
  bool has_bind_threads() const { return bind_threads_.is_set; }
  bool get_bind_threads() const { return bind_threads_.value; }
  /// Picks the order in which the Check back end runs threads.
  Self& set_check_seed(int value) { return set(check_seed_, value); }
  bool has_check_seed() const { return check_seed_.is_set; }
  int get_check_seed() const { return check_seed_.value; }
  /// The threads in a warp of Check: 32, or 64, which run in lock step.
  Self& set_check_warp(int value) { return set(check_warp_, value); }
  bool has_check_warp() const { return check_warp_.is_set; }
  int get_check_warp() const { return check_warp_.value; }
  /// If false, Check only emulates a GPU and watches no access.
  Self& set_check_detect(bool value) { return set(check_detect_, value); }
  bool has_check_detect() const { return check_detect_.is_set; }
  bool get_check_detect() const { return check_detect_.value; }
  /// Has Check go on after a report, and fail at the end.
  Self& set_check_keep_going(bool value) { return set(check_keep_going_, value); }
  bool has_check_keep_going() const { return check_keep_going_.is_set; }
  bool get_check_keep_going() const { return check_keep_going_.value; }
  /// Uses the host pool even for launches that cost less than waking it.
  Self& set_always_fork(bool value) { return set(always_fork_, value); }
  bool has_always_fork() const { return always_fork_.is_set; }
  bool get_always_fork() const { return always_fork_.value; }
  /// Prints no warnings.
  Self& set_disable_warnings(bool value) { return set(disable_warnings_, value); }
  bool has_disable_warnings() const { return disable_warnings_.is_set; }
  bool get_disable_warnings() const { return disable_warnings_.value; }
  /// Prints the configuration at start-up.
  Self& set_print_configuration(bool value) { return set(print_configuration_, value); }
  bool has_print_configuration() const { return print_configuration_.is_set; }
  bool get_print_configuration() const { return print_configuration_.value; }
  /// Sets what `tune_internals()` returns. It has no effect in Heddle.
  Self& set_tune_internals(bool value) { return set(tune_internals_, value); }
  bool has_tune_internals() const { return tune_internals_.is_set; }
  bool get_tune_internals() const { return tune_internals_.value; }
  /// Has `initialize` print the tool's help and exit.
  Self& set_tools_help(bool value) { return set(tools_help_, value); }
  bool has_tools_help() const { return tools_help_.is_set; }
  bool get_tools_help() const { return tools_help_.value; }
  /// Prints a profile of kernels, regions, copies and memory at the end.
  Self& set_profile(bool value) { return set(profile_, value); }
  bool has_profile() const { return profile_.is_set; }
  bool get_profile() const { return profile_.value; }

  // These getters are templates only so that this header needs no `<string>`.
  // clang-format off
  /// The file to write a Chrome trace to.
  Self& set_trace(detail::Label value) { return set(trace_, value); }
  bool has_trace() const { return trace_.is_set; }
  template <class String = std::string> String get_trace() const { return String(text_of(trace_)); }
  /// The labels of kernels that Check does not report, with commas between. `*` matches anything.
  Self& set_check_exempt(detail::Label value) { return set(check_exempt_, value); }
  bool has_check_exempt() const { return check_exempt_.is_set; }
  template <class String = std::string> String get_check_exempt() const { return String(text_of(check_exempt_)); }
  /// A file that lists the reports that Check is to leave out.
  Self& set_check_suppressions(detail::Label value) { return set(check_suppressions_, value); }
  bool has_check_suppressions() const { return check_suppressions_.is_set; }
  template <class String = std::string> String get_check_suppressions() const { return String(text_of(check_suppressions_)); }
  /// Picks a GPU by `mpi_rank` or at `random`, in place of the nearest.
  Self& set_map_device_id_by(detail::Label value) { return set(map_device_id_by_, value); }
  bool has_map_device_id_by() const { return map_device_id_by_.is_set; }
  template <class String = std::string> String get_map_device_id_by() const { return String(text_of(map_device_id_by_)); }
  /// The path of a Kokkos tool library to load.
  Self& set_tools_libs(detail::Label value) { return set(tools_libs_, value); }
  bool has_tools_libs() const { return tools_libs_.is_set; }
  template <class String = std::string> String get_tools_libs() const { return String(text_of(tools_libs_)); }
  /// The tool's command line, with blanks between the words. The first word stands for the program's name.
  Self& set_tools_args(detail::Label value) { return set(tools_args_, value); }
  bool has_tools_args() const { return tools_args_.is_set; }
  template <class String = std::string> String get_tools_args() const { return String(text_of(tools_args_)); }
  // clang-format on

 private:
  template <class T>
  struct Setting {
    T value{};
    bool is_set = false;
  };
  template <class T, class Value>
  Self& set(Setting<T>& setting, Value value) {
    setting = {value, true};
    return *this;
  }
  static const char* text_of(const Setting<detail::Text>& setting) { return setting.value.label().data(); }

  Setting<int> num_threads_, device_id_, cache_mib_, check_seed_, check_warp_;
  Setting<bool> bind_threads_, check_detect_, check_keep_going_, always_fork_, disable_warnings_, print_configuration_,
      tune_internals_, tools_help_, profile_;
  Setting<detail::Text> trace_, check_exempt_, check_suppressions_, map_device_id_by_, tools_libs_, tools_args_;
};

namespace detail {

/// More threads than this is taken for a mistake: an OpenMP runtime would end the program trying to make them.
inline constexpr int most_threads = 4096;

}  // namespace detail
}  // namespace heddle
