// Times events for the built-in profile and trace. Every function may be called from any thread, and does nothing
// unless the recorder is on.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <heddle/tools/timed_event.hpp>

namespace heddle::detail::tools {

class Profile;
class Trace;

namespace recorder {

/// Either may be null, and may come with a later call. Both are finished by `finish`, or else at exit, std::terminate
/// or heddle::abort.
void start(std::unique_ptr<Profile> profile, std::unique_ptr<Trace> trace);
/// `ending` completes "from initialize to".
void finish(const char* ending) noexcept;
bool is_on();
/// Regions, sections and memory are still followed, since one that starts during the pause may end after it.
void pause(bool paused);

/// Both wait for the device, so that its work is counted where it was queued.
void begin(TimedEvent event);
/// Ends the latest such event of this thread, or else of any.
void end(Activity activity, std::uint64_t id = 0);

void create_section(std::uint32_t id, const std::string& label);
void start_section(std::uint32_t id);
void destroy_section(std::uint32_t id);

void memory(const MemoryChange& change);
void mark(std::string_view label);
void metadata(std::string_view key, std::string_view value);

}  // namespace recorder
}  // namespace heddle::detail::tools
