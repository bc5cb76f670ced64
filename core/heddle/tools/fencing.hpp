// Keeps a tool's begins and ends nested, and its times true.
#pragma once

#include <mutex>

#include <heddle/base/worker.hpp>
#include <heddle/tools/callbacks.hpp>

namespace heddle::detail::tools {

/// Waits for every back end, under the label by which tools know a fence that they asked for.
void fence_for_tool();

template <class Function>
void fence_before(Function EventSet::*event) {
  if (wants_fence(event)) fence_for_tool();
}

std::recursive_mutex& event_mutex();

/// A tool that asks for global fences expects one kernel or copy at a time, so host threads hold this lock for each. A
/// kernel's own threads do not: its launcher has it.
template <class Function>
std::unique_lock<std::recursive_mutex> lock_event(Function EventSet::*event) {
  if (this_worker.in_kernel || !wants_fence(event)) return {};
  return std::unique_lock(event_mutex());
}

}  // namespace heddle::detail::tools
