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

/// The name of a memory space, as tools are given it.
struct SpaceHandle {
  char name[64];
};
/// A handle with this name, cut to 63 characters.
SpaceHandle make_space_handle(detail::Label name);

/// Part of the signature of a tool's `init` callback. Heddle passes none.
struct KokkosPDeviceInfo {
  std::size_t deviceID;
};

namespace Experimental {

/// What a tool asks for at start-up. With `requires_global_fencing`, the default, all work is complete at the start and
/// end of each kernel and region.
struct ToolSettings {
  bool requires_global_fencing;
  bool padding[255];
};

/// What a tool may call. `fence` waits for all back ends, whatever the device.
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

/// Tells tools that the program starts a parallel loop of its own. It writes the id that `endParallelFor` takes.
void beginParallelFor(detail::Label label, std::uint32_t device, std::uint64_t* id);
/// Tells tools that the program starts a reduction of its own. It writes the id that `endParallelReduce` takes.
void beginParallelReduce(detail::Label label, std::uint32_t device, std::uint64_t* id);
/// Tells tools that the program starts a scan of its own. It writes the id that `endParallelScan` takes.
void beginParallelScan(detail::Label label, std::uint32_t device, std::uint64_t* id);
/// Tells tools that the program starts a fence of its own. It writes the id that `endFence` takes.
void beginFence(detail::Label label, std::uint32_t device, std::uint64_t* id);
/// Tells tools that the parallel loop with this id is over.
void endParallelFor(std::uint64_t id);
/// Tells tools that the reduction with this id is over.
void endParallelReduce(std::uint64_t id);
/// Tells tools that the scan with this id is over.
void endParallelScan(std::uint64_t id);
/// Tells tools that the fence with this id is over.
void endFence(std::uint64_t id);

/// Tells tools of memory that the program has allocated itself.
void allocateData(SpaceHandle space, detail::Label label, const void* data, std::uint64_t bytes);
/// Tells tools that the program frees memory of its own.
void deallocateData(SpaceHandle space, detail::Label label, const void* data, std::uint64_t bytes);
/// Tells tools that the program starts a copy of its own.
void beginDeepCopy(SpaceHandle to_space, detail::Label to_label, const void* to, SpaceHandle from_space,
                   detail::Label from_label, const void* from, std::uint64_t bytes);
/// Tells tools that the latest copy is over.
void endDeepCopy();
/// Tells tools that a `DualView` is copied to the device or to the host.
void syncDualView(detail::Label label, const void* data, bool to_device);
/// Tells tools that one side of a `DualView` is marked as modified.
void modifyDualView(detail::Label label, const void* data, bool on_device);

namespace Experimental {

/// A callback for each kind of event. A null member is not called.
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

/// Sets `EventSet::init`.
void set_init_callback(initFunction callback);
/// Sets `EventSet::finalize`.
void set_finalize_callback(finalizeFunction callback);
/// Sets `EventSet::parse_args`.
void set_parse_args_callback(parseArgsFunction callback);
/// Sets `EventSet::print_help`.
void set_print_help_callback(printHelpFunction callback);
/// Sets `EventSet::begin_parallel_for`.
void set_begin_parallel_for_callback(beginFunction callback);
/// Sets `EventSet::end_parallel_for`.
void set_end_parallel_for_callback(endFunction callback);
/// Sets `EventSet::begin_parallel_reduce`.
void set_begin_parallel_reduce_callback(beginFunction callback);
/// Sets `EventSet::end_parallel_reduce`.
void set_end_parallel_reduce_callback(endFunction callback);
/// Sets `EventSet::begin_parallel_scan`.
void set_begin_parallel_scan_callback(beginFunction callback);
/// Sets `EventSet::end_parallel_scan`.
void set_end_parallel_scan_callback(endFunction callback);
/// Sets `EventSet::push_region`.
void set_push_region_callback(pushFunction callback);
/// Sets `EventSet::pop_region`.
void set_pop_region_callback(popFunction callback);
/// Sets `EventSet::allocate_data`.
void set_allocate_data_callback(allocateDataFunction callback);
/// Sets `EventSet::deallocate_data`.
void set_deallocate_data_callback(deallocateDataFunction callback);
/// Sets `EventSet::create_profile_section`.
void set_create_profile_section_callback(createProfileSectionFunction callback);
/// Sets `EventSet::start_profile_section`.
void set_start_profile_section_callback(startProfileSectionFunction callback);
/// Sets `EventSet::stop_profile_section`.
void set_stop_profile_section_callback(stopProfileSectionFunction callback);
/// Sets `EventSet::destroy_profile_section`.
void set_destroy_profile_section_callback(destroyProfileSectionFunction callback);
/// Sets `EventSet::profile_event`.
void set_profile_event_callback(profileEventFunction callback);
/// Sets `EventSet::begin_deep_copy`.
void set_begin_deep_copy_callback(beginDeepCopyFunction callback);
/// Sets `EventSet::end_deep_copy`.
void set_end_deep_copy_callback(endDeepCopyFunction callback);
/// Sets `EventSet::begin_fence`.
void set_begin_fence_callback(beginFenceFunction callback);
/// Sets `EventSet::end_fence`.
void set_end_fence_callback(endFenceFunction callback);
/// Sets `EventSet::sync_dual_view`.
void set_dual_view_sync_callback(dualViewSyncFunction callback);
/// Sets `EventSet::modify_dual_view`.
void set_dual_view_modify_callback(dualViewModifyFunction callback);
/// Sets `EventSet::declare_metadata`.
void set_declare_metadata_callback(declareMetadataFunction callback);
/// Sets `EventSet::provide_tool_programming_interface`.
void set_provide_tool_programming_interface_callback(provideToolProgrammingInterfaceFunction callback);
/// Sets `EventSet::request_tool_settings`.
void set_request_tool_settings_callback(requestToolSettingsFunction callback);

/// The callbacks that are set now, by a tool library or by the program.
EventSet get_callbacks();
/// Replaces all callbacks.
void set_callbacks(const EventSet& given);

/// Sets all callbacks aside until `resume_tools`, and stops recording kernels, fences and copies. Pauses do not nest.
void pause_tools();
/// Puts back the callbacks that `pause_tools` set aside, in place of any that were set since.
void resume_tools();

/// How tools identify an execution space: `id` is its kind, and `device_id` the GPU of an instance, or 0 on the host.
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

/// The parts of the `device` that a callback is given.
struct ExecutionSpaceIdentifier {
  DeviceType type;
  std::uint32_t device_id, instance_id;
};

/// Takes apart the `device` that a callback is given.
ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t device);

}  // namespace Experimental
}  // namespace heddle::Tools

namespace heddle::detail::tools {
/// Packs the `device` argument of a callback. Instance 0 stands for all instances of a back end, and a negative
/// `number` for the default device.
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
