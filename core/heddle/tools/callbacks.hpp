// The callbacks of a tool or of the program, and the rules for calling them.
#pragma once

#include <mutex>

#include <heddle/tools/interface.hpp>

/// X(type, member of EventSet, name in set_NAME_callback, name in a library's kokkosp_NAME)
#define HEDDLE_DETAIL_CALLBACKS(X)                                                                                   \
  X(initFunction, init, init, init_library)                                                                          \
  X(finalizeFunction, finalize, finalize, finalize_library)                                                          \
  X(parseArgsFunction, parse_args, parse_args, parse_args)                                                           \
  X(printHelpFunction, print_help, print_help, print_help)                                                           \
  X(beginFunction, begin_parallel_for, begin_parallel_for, begin_parallel_for)                                       \
  X(endFunction, end_parallel_for, end_parallel_for, end_parallel_for)                                               \
  X(beginFunction, begin_parallel_reduce, begin_parallel_reduce, begin_parallel_reduce)                              \
  X(endFunction, end_parallel_reduce, end_parallel_reduce, end_parallel_reduce)                                      \
  X(beginFunction, begin_parallel_scan, begin_parallel_scan, begin_parallel_scan)                                    \
  X(endFunction, end_parallel_scan, end_parallel_scan, end_parallel_scan)                                            \
  X(pushFunction, push_region, push_region, push_profile_region)                                                     \
  X(popFunction, pop_region, pop_region, pop_profile_region)                                                         \
  X(allocateDataFunction, allocate_data, allocate_data, allocate_data)                                               \
  X(deallocateDataFunction, deallocate_data, deallocate_data, deallocate_data)                                       \
  X(createProfileSectionFunction, create_profile_section, create_profile_section, create_profile_section)            \
  X(startProfileSectionFunction, start_profile_section, start_profile_section, start_profile_section)                \
  X(stopProfileSectionFunction, stop_profile_section, stop_profile_section, stop_profile_section)                    \
  X(destroyProfileSectionFunction, destroy_profile_section, destroy_profile_section, destroy_profile_section)        \
  X(profileEventFunction, profile_event, profile_event, profile_event)                                               \
  X(beginDeepCopyFunction, begin_deep_copy, begin_deep_copy, begin_deep_copy)                                        \
  X(endDeepCopyFunction, end_deep_copy, end_deep_copy, end_deep_copy)                                                \
  X(beginFenceFunction, begin_fence, begin_fence, begin_fence)                                                       \
  X(endFenceFunction, end_fence, end_fence, end_fence)                                                               \
  X(dualViewSyncFunction, sync_dual_view, dual_view_sync, dual_view_sync)                                            \
  X(dualViewModifyFunction, modify_dual_view, dual_view_modify, dual_view_modify)                                    \
  X(declareMetadataFunction, declare_metadata, declare_metadata, declare_metadata)                                   \
  X(provideToolProgrammingInterfaceFunction, provide_tool_programming_interface, provide_tool_programming_interface, \
    provide_tool_programming_interface)                                                                              \
  X(requestToolSettingsFunction, request_tool_settings, request_tool_settings, request_tool_settings)

namespace heddle::detail::tools {

using Tools::Experimental::EventSet;

/// Tools are not written for threads, so `calling` is held during every callback.
struct Callbacks {
  std::recursive_mutex calling;  ///< Guards what follows.
  EventSet set{};
  EventSet of_library{};  ///< What a loaded library defines, whether or not the program has replaced it.
  EventSet set_aside{};   ///< By pause_tools.
  bool paused = false;
  bool fencing = true;    ///< Whether the tool wants all work complete at the borders of kernels and regions.
  long open_regions = 0;  ///< As the tool has seen them.

  /// To be called after `set` or `paused` changes, or the recorder starts or stops.
  void changed();
  void resume();
};
Callbacks& callbacks();

// A tool declares the interface's C types for itself, so Clang's UBSan would report a mismatch of function types.
#ifdef __clang__
#define HEDDLE_DETAIL_CALLS_C __attribute__((no_sanitize("function")))
#else
#define HEDDLE_DETAIL_CALLS_C
#endif

/// Calls the callback, if there is one, and returns whether it did.
template <class Function, class... Args>
HEDDLE_DETAIL_CALLS_C bool tell(Function EventSet::*event, Args... args) {
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  if (state.set.*event == nullptr) return false;
  (state.set.*event)(args...);
  return true;
}

/// Whether the callback is there, and wants a global fence before it.
template <class Function>
bool wants_fence(Function EventSet::*event) {
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  return state.fencing && state.set.*event != nullptr;
}

/// Whether the callback is the loaded library's, and not one that the program set.
template <class Function>
bool is_of_library(Function EventSet::*event) {
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  return state.set.*event == state.of_library.*event;
}

}  // namespace heddle::detail::tools
