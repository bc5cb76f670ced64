// The regions, sections and marks of a program, as tools and the recorder see them.
#include <atomic>

#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/fencing.hpp>
#include <heddle/tools/names.hpp>
#include <heddle/tools/recorder.hpp>

namespace heddle::Tools {

using detail::device_hooks;
using detail::Label;
using namespace detail::tools;

void pushRegion(Label name) {
  if (device_hooks.push_region != nullptr) device_hooks.push_region(name);
  if (!listening()) return;
  const std::string label = text_of(name);
  const auto alone = lock_event(&EventSet::push_region);
  fence_before(&EventSet::push_region);
  if (const std::scoped_lock lock(callbacks().calling); tell(&EventSet::push_region, label.c_str()))
    ++callbacks().open_regions;
  recorder::begin({.activity = Activity::region, .label = label});
}

void popRegion() {
  if (device_hooks.pop_region != nullptr) device_hooks.pop_region();
  if (!listening()) return;
  const auto alone = lock_event(&EventSet::pop_region);
  recorder::end(Activity::region);
  fence_before(&EventSet::pop_region);
  const std::scoped_lock lock(callbacks().calling);
  if (tell(&EventSet::pop_region) && callbacks().open_regions > 0) --callbacks().open_regions;
}

void markEvent(Label name) {
  if (!listening()) return;
  const std::string label = text_of(name);
  tell(&EventSet::profile_event, label.c_str());
  recorder::mark(label);
}

void declareMetadata(Label key, Label value) {
  if (!listening()) return;
  const std::string name = text_of(key), text = text_of(value);
  tell(&EventSet::declare_metadata, name.c_str(), text.c_str());
  recorder::metadata(name, text);
}

void createProfileSection(Label name, std::uint32_t* id) {
  static constinit std::atomic<std::uint32_t> last_id{0};
  *id = 0;
  if (!listening()) return;
  *id = ++last_id;  // A tool may write its own.
  const std::string label = text_of(name);
  tell(&EventSet::create_profile_section, label.c_str(), id);
  recorder::create_section(*id, label);
}

void startSection(std::uint32_t id) {
  if (!listening()) return;
  tell(&EventSet::start_profile_section, id);
  recorder::start_section(id);
}

void stopSection(std::uint32_t id) {
  if (!listening()) return;
  recorder::end(Activity::section, id);
  tell(&EventSet::stop_profile_section, id);
}

void destroyProfileSection(std::uint32_t id) {
  if (!listening()) return;
  recorder::destroy_section(id);
  tell(&EventSet::destroy_profile_section, id);
}

}  // namespace heddle::Tools
