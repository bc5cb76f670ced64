// Settings from flags and from the environment. Only the compiled library includes this.
#pragma once

#include <vector>

#include <heddle/space/settings.hpp>

namespace heddle::detail {

struct Flags {
  InitializationSettings settings;  ///< Completed from the environment.
  std::vector<char*> kept;          ///< The arguments that are the program's own.
  bool ask_to_exit = false;
};

/// Warns of unknown flags, and prints the help if it is asked for. A malformed flag fails.
Flags read_flags(int argc, char** argv);

/// Checks `given`, and fills what it leaves unset from the environment.
InitializationSettings complete_from_environment(InitializationSettings given);

}  // namespace heddle::detail
