// What a program can choose at start-up.
#pragma once

#include <heddle/base/label.hpp>
#include <heddle/base/text.hpp>

namespace heddle {

#define HEDDLE_DETAIL_SETTING(Stored, Given, name)  \
 private:                                           \
  Stored name##_{};                                 \
  bool has_##name##_ = false;                       \
                                                    \
 public:                                            \
  bool has_##name() const { return has_##name##_; } \
  InitializationSettings& set_##name(Given value) { \
    name##_ = value;                                \
    has_##name##_ = true;                           \
    return *this;                                   \
  }
#define HEDDLE_DETAIL_VALUE_SETTING(Type, name) \
  HEDDLE_DETAIL_SETTING(Type, Type, name)       \
  Type get_##name() const { return name##_; }
#define HEDDLE_DETAIL_TEXT_SETTING(name)                   \
  HEDDLE_DETAIL_SETTING(detail::Text, detail::Label, name) \
  template <class String = std::string>                    \
  String get_##name() const {                              \
    return String(name##_.label().data());                 \
  }

/// Each setting has set_NAME, has_NAME and get_NAME. docs/runtime.md says what they mean.
class InitializationSettings {
  HEDDLE_DETAIL_VALUE_SETTING(int, num_threads)
  HEDDLE_DETAIL_VALUE_SETTING(int, device_id)
  HEDDLE_DETAIL_VALUE_SETTING(int, cache_mib)
  HEDDLE_DETAIL_VALUE_SETTING(bool, bind_threads)
  HEDDLE_DETAIL_VALUE_SETTING(int, check_seed)
  HEDDLE_DETAIL_VALUE_SETTING(bool, check_detect)
  HEDDLE_DETAIL_VALUE_SETTING(bool, check_keep_going)
  HEDDLE_DETAIL_VALUE_SETTING(bool, always_fork)
  HEDDLE_DETAIL_VALUE_SETTING(bool, disable_warnings)
  HEDDLE_DETAIL_VALUE_SETTING(bool, print_configuration)
  HEDDLE_DETAIL_VALUE_SETTING(bool, tune_internals)
  HEDDLE_DETAIL_VALUE_SETTING(bool, tools_help)
  HEDDLE_DETAIL_VALUE_SETTING(bool, profile)
  HEDDLE_DETAIL_TEXT_SETTING(trace)
  HEDDLE_DETAIL_TEXT_SETTING(check_exempt)
  HEDDLE_DETAIL_TEXT_SETTING(map_device_id_by)
  HEDDLE_DETAIL_TEXT_SETTING(tools_libs)
  HEDDLE_DETAIL_TEXT_SETTING(tools_args)
};

#undef HEDDLE_DETAIL_TEXT_SETTING
#undef HEDDLE_DETAIL_VALUE_SETTING
#undef HEDDLE_DETAIL_SETTING

namespace detail {

/// More threads than this is taken for a slip: an OpenMP runtime would end the program trying to make them.
inline constexpr int most_threads = 4096;

/// Reads the flags that it knows and removes them from argv. A malformed one fails and leaves argv as it was.
InitializationSettings settings_from_flags(int& argc, char** argv);

/// Checks `given`, and fills what it leaves unset from the environment.
InitializationSettings complete_from_environment(InitializationSettings given);

}  // namespace detail
}  // namespace heddle
