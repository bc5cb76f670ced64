// Starting and ending a tool library, the profile and the trace.
#pragma once

#include <memory>
#include <string>

#include <heddle/space/settings.hpp>
#include <heddle/tools/interface.hpp>

namespace heddle::detail::tools {

class Profile;
class Trace;

class Startup {
 public:
  /// Does every step that can fail. Nothing is reported to a tool until `start`. `program` may be null.
  Startup(const InitializationSettings& settings, const char* program);
  ~Startup();

  /// Starts what an earlier Startup has not.
  void start();
  /// Has the tool print its help.
  void print_help();

 private:
  std::string program_, arguments_, libraries_, trace_path_;
  Tools::Experimental::EventSet library_{};
  std::unique_ptr<Profile> profile_;
  std::unique_ptr<Trace> trace_;
};

bool have_started();

/// Tells the tool, as metadata, what this build is.
void declare_configuration();

/// Nothing is reported after this.
void stop();

}  // namespace heddle::detail::tools
