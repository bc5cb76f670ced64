// The Kokkos Tools interface, for programs that set callbacks or report events of their own.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/label.hpp>
#include <heddle/space/all_spaces.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/tools/global_fence.hpp>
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

namespace Experimental {

/// A null member is not called.
struct EventSet {
  initFunction init;
  finalizeFunction finalize;
  parseArgsFunction parse_args;
  printHelpFunction print_help;
  beginFunction begin_parallel_for;
  endFunction end_parallel_for;
  beginFunction begin_parallel_reduce;
  endFunction end_parallel_reduce;
  beginFunction begin_parallel_scan;
  endFunction end_parallel_scan;
  pushFunction push_region;
  popFunction pop_region;
  allocateDataFunction allocate_data;
  deallocateDataFunction deallocate_data;
  createProfileSectionFunction create_profile_section;
  startProfileSectionFunction start_profile_section;
  stopProfileSectionFunction stop_profile_section;
  destroyProfileSectionFunction destroy_profile_section;
  profileEventFunction profile_event;
  beginDeepCopyFunction begin_deep_copy;
  endDeepCopyFunction end_deep_copy;
  beginFenceFunction begin_fence;
  endFenceFunction end_fence;
  dualViewSyncFunction sync_dual_view;
  dualViewModifyFunction modify_dual_view;
  declareMetadataFunction declare_metadata;
  provideToolProgrammingInterfaceFunction provide_tool_programming_interface;
  requestToolSettingsFunction request_tool_settings;
};

void set_init_callback(initFunction callback);
void set_finalize_callback(finalizeFunction callback);
void set_parse_args_callback(parseArgsFunction callback);
void set_print_help_callback(printHelpFunction callback);
void set_begin_parallel_for_callback(beginFunction callback);
void set_end_parallel_for_callback(endFunction callback);
void set_begin_parallel_reduce_callback(beginFunction callback);
void set_end_parallel_reduce_callback(endFunction callback);
void set_begin_parallel_scan_callback(beginFunction callback);
void set_end_parallel_scan_callback(endFunction callback);
void set_push_region_callback(pushFunction callback);
void set_pop_region_callback(popFunction callback);
void set_allocate_data_callback(allocateDataFunction callback);
void set_deallocate_data_callback(deallocateDataFunction callback);
void set_create_profile_section_callback(createProfileSectionFunction callback);
void set_start_profile_section_callback(startProfileSectionFunction callback);
void set_stop_profile_section_callback(stopProfileSectionFunction callback);
void set_destroy_profile_section_callback(destroyProfileSectionFunction callback);
void set_profile_event_callback(profileEventFunction callback);
void set_begin_deep_copy_callback(beginDeepCopyFunction callback);
void set_end_deep_copy_callback(endDeepCopyFunction callback);
void set_begin_fence_callback(beginFenceFunction callback);
void set_end_fence_callback(endFenceFunction callback);
void set_dual_view_sync_callback(dualViewSyncFunction callback);
void set_dual_view_modify_callback(dualViewModifyFunction callback);
void set_declare_metadata_callback(declareMetadataFunction callback);
void set_provide_tool_programming_interface_callback(provideToolProgrammingInterfaceFunction callback);
void set_request_tool_settings_callback(requestToolSettingsFunction callback);

EventSet get_callbacks();
void set_callbacks(const EventSet& given);

/// The first sets all callbacks aside. The second puts them back, in place of any that were set since. They do not
/// nest.
void pause_tools();
void resume_tools();

template <class Space>
struct DeviceTypeTraits {
  static constexpr DeviceType id = !detail::Backend<Space>::is_synchronous          ? DeviceType::Cuda
                                   : __builtin_strcmp(Space::name(), "Serial") == 0 ? DeviceType::Serial
                                                                                    : DeviceType::OpenMP;
  static int device_id([[maybe_unused]] const Space& space) {
    if constexpr (requires { space.device_number(); })
      return space == Space() ? heddle::device_id() : space.device_number();  // Only the latter needs a GPU.
    else
      return 0;
  }
};

struct ExecutionSpaceIdentifier {
  DeviceType type;
  std::uint32_t device_id, instance_id;
};

/// Takes apart the `device` that a callback is given.
ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t device);

}  // namespace Experimental
}  // namespace heddle::Tools

namespace heddle::detail::tools {
/// Instance 0 stands for all of a back end's. A negative `number` is the default device's.
std::uint32_t device_word(Tools::Experimental::DeviceType type, std::uint32_t instance, int number = -1);
Tools::Experimental::DeviceType device_type_of(std::uint32_t type);
}  // namespace heddle::detail::tools

namespace heddle::Tools::Experimental {

/// The `device` that callbacks are given for work on this instance.
template <class Space>
std::uint32_t device_id(const Space& space) {
  return detail::tools::device_word(DeviceTypeTraits<Space>::id, space.impl_instance_id(),
                                    DeviceTypeTraits<Space>::device_id(space));
}

}  // namespace heddle::Tools::Experimental
