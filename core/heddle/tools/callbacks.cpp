#include <heddle/tools/callbacks.hpp>

#include <utility>

#include <heddle/tools/recorder.hpp>

namespace heddle {
namespace detail::tools {

constinit bool anyone_listens = false;

// Never destroyed: a static object may free a View.
Callbacks& callbacks() {
  static auto* const only = new Callbacks;
  return *only;
}

namespace {

bool has_any(const EventSet& set) {
  bool any = false;
#define HEDDLE_DETAIL_ANY(Type, member, setter, symbol) any = any || set.member != nullptr;
  HEDDLE_DETAIL_CALLBACKS(HEDDLE_DETAIL_ANY)
  return any;
}

template <class Value>
void change(Value& field, const Value& value) {
  const std::scoped_lock lock(callbacks().calling);
  field = value;
  callbacks().changed();
}

}  // namespace

void Callbacks::changed() {
  recorder::pause(paused);
  __atomic_store_n(&anyone_listens, has_any(set) || recorder::is_on(), __ATOMIC_RELAXED);
}

void Callbacks::resume() {
  if (std::exchange(paused, false)) set = set_aside;
  changed();
}

}  // namespace detail::tools

namespace Tools::Experimental {

using detail::tools::callbacks;
using detail::tools::change;

#define HEDDLE_DETAIL_SETTER(Type, member, setter, symbol) \
  void set_##setter##_callback(Type callback) { change(callbacks().set.member, callback); }
HEDDLE_DETAIL_CALLBACKS(HEDDLE_DETAIL_SETTER)

EventSet get_callbacks() {
  const std::scoped_lock lock(callbacks().calling);
  return callbacks().set;
}
void set_callbacks(const EventSet& given) { change(callbacks().set, given); }

void pause_tools() {
  detail::tools::Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  if (!state.paused || detail::tools::has_any(state.set)) state.set_aside = std::exchange(state.set, {});
  change(state.paused, true);
}
void resume_tools() {
  const std::scoped_lock lock(callbacks().calling);
  callbacks().resume();
}

}  // namespace Tools::Experimental

bool Tools::profileLibraryLoaded() {
  if (!detail::tools::listening()) return false;
  const std::scoped_lock lock(detail::tools::callbacks().calling);
  return !detail::tools::callbacks().paused || detail::tools::has_any(detail::tools::callbacks().set);
}

}  // namespace heddle
