// Flags, environment variables and InitializationSettings.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <vector>

#include <heddle/core.hpp>
#include <heddle/runtime/read_settings.hpp>

#include "lifecycle/child.hpp"
#include "support/errors.hpp"

namespace heddle::test::settings_test {
namespace {

/// argc and argv as main gets them.
struct CommandLine {
  CommandLine(std::initializer_list<const char*> arguments) : argc(static_cast<int>(arguments.size())) {
    for (const char* argument : arguments) argv.push_back(const_cast<char*>(argument));
    argv.push_back(nullptr);
  }
  void start() { initialize(argc, argv.data()); }

  /// The arguments that remain, separated by blanks.
  std::string left() const {
    std::string text;
    for (int i = 0; i < argc; ++i) text.append(i == 0 ? "" : " ").append(argv[i]);
    return argv[argc] == nullptr ? text : "no null at the end";
  }

  int argc;
  std::vector<char*> argv;
};

/// A build with no pool accepts any thread count, and has one thread.
bool has_threads([[maybe_unused]] int count) {
#ifdef HEDDLE_ENABLE_OPENMP
  return num_threads() == count;
#else
  return num_threads() == 1;
#endif
}

/// The flag is refused with a message that has both parts, and changes nothing.
bool is_refused(const char* flag, const char* name, const char* value) {
  CommandLine line{"p", "--heddle-cache-mib=1", flag};
  return passed(fails_with([&] { line.start(); }, {name, value})) && line.argc == 3 && !is_initialized();
}

TEST(Flags, InKokkosSpellingAreUsedAndRemoved) {
  expect_in_child([] {
    CommandLine line{"p", "--kokkos-num-threads=3", "in.dat"};
    line.start();
    return has_threads(3) && line.left() == "p in.dat";
  });
}

TEST(Flags, LeaveTheOtherArgumentsInOrderAndTheLastOneWins) {
  expect_in_child([] {
    CommandLine line{"p", "-n", "--kokkos-num-threads=2", "5", "--heddle-tune-internals", "", "--heddle-num-threads=3"};
    line.start();
    return has_threads(3) && tune_internals() && line.left() == "p -n 5 ";
  });
}

TEST(Flags, ForDevicesAndToolsAreAcceptedQuietly) {
  const auto body = [] {
    CommandLine line{"p", "--kokkos-device-id=0", "--kokkos-map-device-id-by=random", "--kokkos-tune-internals=No",
                     "--kokkos-tools-args=-c 3"};
    line.start();
    return line.left() == "p" && show_warnings() && !tune_internals();
  };
  expect_no_warning_in_child(body);
}

struct Known {
  std::string name, value;  ///< No value for a Boolean.
  bool (InitializationSettings::*is_set)() const;
};

std::vector<Known> known_settings() {
  using S = InitializationSettings;
  return {{"num-threads", "2", &S::has_num_threads},
          {"bind-threads", "", &S::has_bind_threads},
          {"cache-mib", "1", &S::has_cache_mib},
          {"check-seed", "2", &S::has_check_seed},
          {"check-keep-going", "", &S::has_check_keep_going},
          {"check-exempt", "a,b=c", &S::has_check_exempt},
          {"check-warp", "64", &S::has_check_warp},
          {"check-suppressions", "known.txt", &S::has_check_suppressions},
          {"check-detect", "", &S::has_check_detect},
          {"always-fork", "", &S::has_always_fork},
          {"disable-warnings", "", &S::has_disable_warnings},
          {"print-configuration", "", &S::has_print_configuration},
          {"device-id", "0", &S::has_device_id},
          {"map-device-id-by", "random", &S::has_map_device_id_by},
          {"profile", "", &S::has_profile},
          {"trace", "run.json", &S::has_trace},
          {"tune-internals", "", &S::has_tune_internals},
          {"tools-help", "", &S::has_tools_help},
          {"tools-libs", "a.so", &S::has_tools_libs},
          {"tools-library", "a.so", &S::has_tools_libs},
          {"profile-library", "a.so", &S::has_tools_libs},
          {"tools-args", "-c 3", &S::has_tools_args}};
}

TEST(Flags, AreAllRemovedInEachForm) {
  expect_in_child([] {
    return std::ranges::all_of(known_settings(), [](const Known& known) {
      const std::string full = known.name + "=" + (known.value.empty() ? "no" : known.value);
      const std::string bare = known.value.empty() ? known.name : full;
      const std::string forms[] = {"--heddle-" + full, "--kokkos-" + full, "--heddle-" + bare, "--kokkos-" + bare};
      CommandLine line{"p", forms[0].c_str(), "-in", forms[1].c_str(), forms[2].c_str(), "lj", forms[3].c_str()};
      const detail::Flags flags = detail::read_flags(line.argc, line.argv.data());
      return flags.kept == std::vector{line.argv[0], line.argv[2], line.argv[5]} && (flags.settings.*known.is_set)();
    });
  });
}

TEST(Environment, HasAVariableForEachSettingInBothSpellings) {
  expect_in_child([] {
    return std::ranges::all_of(known_settings(), [](const Known& known) {
      return std::ranges::all_of(std::vector<std::string>{"heddle-", "kokkos-"}, [&](std::string name) {
        for (char& c : name += known.name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
        clear_environment();
        setenv(name.c_str(), known.value.empty() ? "1" : known.value.c_str(), 1);
        return (detail::complete_from_environment({}).*known.is_set)();
      });
    });
  });
}

TEST(Flags, MayBeAbsent) {
  expect_in_child([] {
    int argc = 0;
    initialize(argc, nullptr);
    return is_initialized() && argc == 0;
  });
}

TEST(Flags, ThatAreMalformedAreRefusedAndAllowAnotherTry) {
  expect_in_child([] {
    const bool refused = is_refused("--kokkos-num-threads=3x", "--kokkos-num-threads", "\"3x\"") &&
                         is_refused("--heddle-num-threads=0", "--heddle-num-threads", "\"0\"") &&
                         is_refused("--heddle-num-threads=", "--heddle-num-threads", "\"\"") &&
                         is_refused("--heddle-num-threads=99999999999", "4096", "\"99999999999\"") &&
                         is_refused("--heddle-num-threads", "--heddle-num-threads", "needs a value") &&
                         is_refused("--kokkos-device-id=-1", "--kokkos-device-id", "\"-1\"") &&
                         is_refused("--kokkos-map-device-id-by=luck", "mpi_rank or random", "\"luck\"") &&
                         is_refused("--heddle-always-fork=maybe", "--heddle-always-fork", "\"maybe\"");
    initialize();
    return refused && is_initialized();
  });
}

TEST(Flags, ThatAreUnknownStayWithAWarning) {
  const auto body = [] {
    CommandLine line{"p", "--kokkos-num-thread=2"};
    line.start();
    return line.left() == "p --kokkos-num-thread=2";
  };
  expect_in_child(body, "warning.*--kokkos-num-thread=2");
}

TEST(Flags, CanSilenceWarnings) {
  const auto body = [] {
    CommandLine line{"p", "--heddle-unknown", "--kokkos-disable-warnings"};
    line.start();
    return line.left() == "p --heddle-unknown" && !show_warnings();
  };
  expect_no_warning_in_child(body);
}

TEST(Flags, ForTuningArePassedOn) {
  expect_no_warning_in_child([] {
    CommandLine line{"p", "--kokkos-tune-internals"};
    line.start();
    return tune_internals();
  });
}

TEST(Flags, ThatAreMisspeltStayWithAWarning) {
  const auto body = [] {
    CommandLine line{"p", "--kokkos_num_threads=2", "-heddle-profile"};
    line.start();
    return line.left() == "p --kokkos_num_threads=2 -heddle-profile";
  };
  expect_in_child(body, "warning.*--kokkos_num_threads=2.*warning.*-heddle-profile");
}

TEST(Flags, ThePlainHelpIsPrintedAndStays) {
  const auto body = [] {
    CommandLine line{"p", "--help"};
    line.start();
    std::puts("went on");
    return line.left() == "p --help";
  };
  expect_in_child(body, "Heddle's flags.*--heddle-num-threads=N.*went on");
}

TEST(Flags, TheLibrarysOwnHelpEndsTheProgramWell) {
  const auto body = [] {
    CommandLine{"p", "--kokkos-help"}.start();
    return false;
  };
  expect_in_child(body, "Heddle's flags");
}

TEST(Flags, CanPrintTheConfiguration) {
  const auto body = [] {
    CommandLine{"p", "--kokkos-print-configuration=YES"}.start();
    return is_initialized();
  };
  expect_in_child(body, "Execution spaces");
}

TEST(Environment, InKokkosSpellingIsUsed) {
  expect_in_child([] {
    setenv("HEDDLE_NUM_THREADS", "", 1);
    setenv("KOKKOS_NUM_THREADS", "3", 1);
    initialize();
    return has_threads(3);
  });
}

TEST(Environment, InHeddlesSpellingComesFirst) {
  expect_in_child([] {
    setenv("HEDDLE_NUM_THREADS", "3", 1);
    setenv("KOKKOS_NUM_THREADS", "2", 1);
    initialize();
    return has_threads(3);
  });
}

TEST(Environment, YieldsToAFlag) {
  expect_in_child([] {
    setenv("HEDDLE_NUM_THREADS", "2", 1);
    CommandLine{"p", "--kokkos-num-threads=3"}.start();
    return has_threads(3);
  });
}

TEST(Environment, FillsOnlyWhatTheSettingsLeaveUnset) {
  expect_in_child([] {
    setenv("HEDDLE_NUM_THREADS", "2", 1);
    setenv("HEDDLE_TUNE_INTERNALS", "yes", 1);
    initialize(InitializationSettings().set_num_threads(3));
    return has_threads(3) && tune_internals();
  });
}

TEST(Environment, ThatIsMalformedIsRefusedByName) {
  expect_in_child([] {
    setenv("KOKKOS_NUM_THREADS", "many", 1);
    return is_refused("in.dat", "KOKKOS_NUM_THREADS", "\"many\"");
  });
}

TEST(Environment, ThatAsksForAMissingToolIsRefused) {
  expect_in_child([] {
    setenv("KOKKOS_PROFILE_LIBRARY", "timer.so", 1);
    return is_refused("in.dat", "\"timer.so\" cannot be loaded", "No such file");
  });
}

TEST(Settings, AreCheckedLikeFlags) {
  expect_in_child([] {
    const auto start = [] { initialize(InitializationSettings().set_num_threads(5000)); };
    return passed(fails_with(start, {"num-threads", "\"5000\""})) && !is_initialized();
  });
}

TEST(Settings, NoThreadsAndNoDeviceMeanTheDefaults) {
  expect_in_child([] {
    const ScopeGuard guard(InitializationSettings().set_num_threads(0).set_device_id(-1));
    return num_threads() >= 1;
  });
}

TEST(Settings, KeepWhatWasSetAndOwnTheirText) {
  InitializationSettings settings;
  EXPECT_FALSE(settings.has_device_id() || settings.has_tools_args());
  settings.set_device_id(0).set_tools_args(std::string(40, 'x'));
  const InitializationSettings copy = settings;
  settings.set_tools_args("other");
  EXPECT_TRUE(copy.has_device_id() && copy.get_device_id() == 0 && copy.get_tools_args() == std::string(40, 'x'));
}

#ifdef HEDDLE_ENABLE_OPENMP
TEST(Settings, CanMakeEveryLaunchFork) {
  expect_in_child([] {
    initialize(InitializationSettings().set_num_threads(2).set_always_fork(true));
    int on_second_thread = 0;
    for (int launch = 0; launch < 20; ++launch) {
      parallel_for(RangePolicy<OpenMP>(0, 2), [&](int /*i*/) {
        if (OpenMP::impl_thread_pool_rank() == 1) ++on_second_thread;
      });
    }
    return on_second_thread == 20;
  });
}
#endif

}  // namespace
}  // namespace heddle::test::settings_test
