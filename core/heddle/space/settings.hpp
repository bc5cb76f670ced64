// What a program can choose at start-up.
#pragma once

#include <heddle/base/label.hpp>
#include <heddle/base/text.hpp>

namespace heddle {

/// docs/runtime.md says what each setting means.
class InitializationSettings {
  using Self = InitializationSettings;

 public:
  Self& set_num_threads(int value) { return set(num_threads_, value); }
  bool has_num_threads() const { return num_threads_.is_set; }
  int get_num_threads() const { return num_threads_.value; }
  Self& set_device_id(int value) { return set(device_id_, value); }
  bool has_device_id() const { return device_id_.is_set; }
  int get_device_id() const { return device_id_.value; }
  Self& set_cache_mib(int value) { return set(cache_mib_, value); }
  bool has_cache_mib() const { return cache_mib_.is_set; }
  int get_cache_mib() const { return cache_mib_.value; }
  Self& set_bind_threads(bool value) { return set(bind_threads_, value); }
  bool has_bind_threads() const { return bind_threads_.is_set; }
  bool get_bind_threads() const { return bind_threads_.value; }
  Self& set_check_seed(int value) { return set(check_seed_, value); }
  bool has_check_seed() const { return check_seed_.is_set; }
  int get_check_seed() const { return check_seed_.value; }
  Self& set_check_warp(int value) { return set(check_warp_, value); }
  bool has_check_warp() const { return check_warp_.is_set; }
  int get_check_warp() const { return check_warp_.value; }
  Self& set_check_detect(bool value) { return set(check_detect_, value); }
  bool has_check_detect() const { return check_detect_.is_set; }
  bool get_check_detect() const { return check_detect_.value; }
  Self& set_check_keep_going(bool value) { return set(check_keep_going_, value); }
  bool has_check_keep_going() const { return check_keep_going_.is_set; }
  bool get_check_keep_going() const { return check_keep_going_.value; }
  Self& set_always_fork(bool value) { return set(always_fork_, value); }
  bool has_always_fork() const { return always_fork_.is_set; }
  bool get_always_fork() const { return always_fork_.value; }
  Self& set_disable_warnings(bool value) { return set(disable_warnings_, value); }
  bool has_disable_warnings() const { return disable_warnings_.is_set; }
  bool get_disable_warnings() const { return disable_warnings_.value; }
  Self& set_print_configuration(bool value) { return set(print_configuration_, value); }
  bool has_print_configuration() const { return print_configuration_.is_set; }
  bool get_print_configuration() const { return print_configuration_.value; }
  Self& set_tune_internals(bool value) { return set(tune_internals_, value); }
  bool has_tune_internals() const { return tune_internals_.is_set; }
  bool get_tune_internals() const { return tune_internals_.value; }
  Self& set_tools_help(bool value) { return set(tools_help_, value); }
  bool has_tools_help() const { return tools_help_.is_set; }
  bool get_tools_help() const { return tools_help_.value; }
  Self& set_profile(bool value) { return set(profile_, value); }
  bool has_profile() const { return profile_.is_set; }
  bool get_profile() const { return profile_.value; }

  // These getters are templates only so that this header needs no <string>.
  // clang-format off
  Self& set_trace(detail::Label value) { return set(trace_, value); }
  bool has_trace() const { return trace_.is_set; }
  template <class String = std::string> String get_trace() const { return String(text_of(trace_)); }
  Self& set_check_exempt(detail::Label value) { return set(check_exempt_, value); }
  bool has_check_exempt() const { return check_exempt_.is_set; }
  template <class String = std::string> String get_check_exempt() const { return String(text_of(check_exempt_)); }
  Self& set_check_suppressions(detail::Label value) { return set(check_suppressions_, value); }
  bool has_check_suppressions() const { return check_suppressions_.is_set; }
  template <class String = std::string> String get_check_suppressions() const { return String(text_of(check_suppressions_)); }
  Self& set_map_device_id_by(detail::Label value) { return set(map_device_id_by_, value); }
  bool has_map_device_id_by() const { return map_device_id_by_.is_set; }
  template <class String = std::string> String get_map_device_id_by() const { return String(text_of(map_device_id_by_)); }
  Self& set_tools_libs(detail::Label value) { return set(tools_libs_, value); }
  bool has_tools_libs() const { return tools_libs_.is_set; }
  template <class String = std::string> String get_tools_libs() const { return String(text_of(tools_libs_)); }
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

/// More threads than this is taken for a slip: an OpenMP runtime would end the program trying to make them.
inline constexpr int most_threads = 4096;

}  // namespace detail
}  // namespace heddle
