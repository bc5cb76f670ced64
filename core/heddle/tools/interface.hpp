// The Kokkos Tools interface, for programs that set callbacks or report events of their own.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/label.hpp>
#include <heddle/space/all_spaces.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/tools/profiling.hpp>

namespace heddle::Tools {

struct SpaceHandle {
  char name[64];
};
/// A longer name is cut.
SpaceHandle make_space_handle(detail::Label name);

struct KokkosPDeviceInfo {
  std::size_t deviceID;
};

namespace Experimental {

struct ToolSettings {
  bool requires_global_fencing;
  bool padding[255];
};

struct ToolProgrammingInterface {
  void (*fence)(std::uint32_t device);
  void (*padding[31])();
};

using requestToolSettingsFunction = void (*)(std::uint32_t count, ToolSettings*);
using provideToolProgrammingInterfaceFunction = void (*)(std::uint32_t count, ToolProgrammingInterface);

}  // namespace Experimental

using initFunction = void (*)(int sequence, std::uint64_t version, std::uint32_t count, KokkosPDeviceInfo*);
using finalizeFunction = void (*)();
using parseArgsFunction = void (*)(int argc, char** argv);
using printHelpFunction = void (*)(char* program);
using beginFunction = void (*)(const char* label, std::uint32_t device, std::uint64_t* id);
using endFunction = void (*)(std::uint64_t id);
using beginFenceFunction = beginFunction;
using endFenceFunction = endFunction;
using pushFunction = void (*)(const char* label);
using popFunction = void (*)();
using allocateDataFunction = void (*)(SpaceHandle, const char* label, const void* data, std::uint64_t bytes);
using deallocateDataFunction = allocateDataFunction;
using createProfileSectionFunction = void (*)(const char* label, std::uint32_t* id);
using startProfileSectionFunction = void (*)(std::uint32_t id);
using stopProfileSectionFunction = startProfileSectionFunction;
using destroyProfileSectionFunction = startProfileSectionFunction;
using profileEventFunction = void (*)(const char* label);
using beginDeepCopyFunction = void (*)(SpaceHandle to_space, const char* to_label, const void* to,
                                       SpaceHandle from_space, const char* from_label, const void* from,
                                       std::uint64_t bytes);
using endDeepCopyFunction = void (*)();
using dualViewSyncFunction = void (*)(const char* label, const void* data, bool device);
using dualViewModifyFunction = dualViewSyncFunction;
using declareMetadataFunction = void (*)(const char* key, const char* value);

/// For work that the program does itself. `begin` writes the id that `end` takes.
void beginParallelFor(detail::Label label, std::uint32_t device, std::uint64_t* id);
void beginParallelReduce(detail::Label label, std::uint32_t device, std::uint64_t* id);
void beginParallelScan(detail::Label label, std::uint32_t device, std::uint64_t* id);
void beginFence(detail::Label label, std::uint32_t device, std::uint64_t* id);
void endParallelFor(std::uint64_t id);
void endParallelReduce(std::uint64_t id);
void endParallelScan(std::uint64_t id);
void endFence(std::uint64_t id);

void allocateData(SpaceHandle space, detail::Label label, const void* data, std::uint64_t bytes);
void deallocateData(SpaceHandle space, detail::Label label, const void* data, std::uint64_t bytes);
void beginDeepCopy(SpaceHandle to_space, detail::Label to_label, const void* to, SpaceHandle from_space,
                   detail::Label from_label, const void* from, std::uint64_t bytes);
void endDeepCopy();
void syncDualView(detail::Label label, const void* data, bool to_device);
void modifyDualView(detail::Label label, const void* data, bool on_device);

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

namespace Experimental {

/// A null member is not called.
struct EventSet {
#define HEDDLE_DETAIL_MEMBER(Type, member, setter, symbol) Type member;
  HEDDLE_DETAIL_CALLBACKS(HEDDLE_DETAIL_MEMBER)
#undef HEDDLE_DETAIL_MEMBER
};

#define HEDDLE_DETAIL_SETTER(Type, member, setter, symbol) void set_##setter##_callback(Type callback);
HEDDLE_DETAIL_CALLBACKS(HEDDLE_DETAIL_SETTER)
#undef HEDDLE_DETAIL_SETTER

EventSet get_callbacks();
void set_callbacks(const EventSet& given);

/// No callback is made between the two. They do not nest.
void pause_tools();
void resume_tools();

template <class Space>
struct DeviceTypeTraits {
  static constexpr DeviceType id = !detail::Backend<Space>::is_synchronous          ? DeviceType::Cuda
                                   : __builtin_strcmp(Space::name(), "Serial") == 0 ? DeviceType::Serial
                                                                                    : DeviceType::OpenMP;
  static int device_id(const Space& /*space*/) { return id == DeviceType::Cuda ? heddle::device_id() : 0; }
};

struct ExecutionSpaceIdentifier {
  DeviceType type;
  std::uint32_t device_id, instance_id;
};

/// Takes apart the `device` that a callback is given.
ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t device);
DeviceType devicetype_from_uint32t(std::uint32_t type);

}  // namespace Experimental
}  // namespace heddle::Tools

namespace heddle::detail::tools {
/// Instance 0 stands for all of a back end's.
std::uint32_t device_word(Tools::Experimental::DeviceType type, std::uint32_t instance);
}  // namespace heddle::detail::tools

namespace heddle::Tools::Experimental {

/// The `device` that callbacks are given for work on this instance.
template <class Space>
std::uint32_t device_id(const Space& space) {
  return detail::tools::device_word(DeviceTypeTraits<Space>::id, space.impl_instance_id());
}

}  // namespace heddle::Tools::Experimental
