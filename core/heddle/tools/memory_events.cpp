// Allocations and copies, as tools and the recorder see them.
#include <algorithm>
#include <cstring>
#include <memory>

#include <heddle/tools/copy_event.hpp>
#include <heddle/tools/events.hpp>
#include <heddle/tools/fencing.hpp>
#include <heddle/tools/names.hpp>
#include <heddle/tools/recorder.hpp>

namespace heddle {
namespace detail {
namespace tools {
namespace {

/// The name of a memory space, and whether it is one of the library's.
struct Space {
  std::string name;
  bool is_own;

  explicit Space(const char* own) : name(own), is_own(true) {}
  explicit Space(const Tools::SpaceHandle& given)
      : name(given.name, strnlen(given.name, sizeof(given.name))), is_own(false) {}

  /// Some tool libraries abort on a name that Kokkos lacks, but take any that starts with Cuda for a GPU's.
  template <class Function>
  Tools::SpaceHandle handle_for(Function EventSet::*event) const {
    const bool is_unknown_to_tools = is_own && name != "Host" && !name.starts_with("Cuda");
    return Tools::make_space_handle(is_unknown_to_tools && is_of_library(event) ? "Cuda" + name : name);
  }
};

void note_memory(bool allocated, const Space& space, Label label, const void* data, std::uint64_t bytes) {
  const auto event = allocated ? &EventSet::allocate_data : &EventSet::deallocate_data;
  const std::string name = text_of(label);
  tell(event, space.handle_for(event), name.c_str(), data, bytes);
  recorder::memory({allocated, space.name, name, bytes});
}

struct End {
  Space space;
  std::string label;
  const void* data;
};

void begin_copy(const End& to, const End& from, std::uint64_t bytes) {
  constexpr auto event = &EventSet::begin_deep_copy;
  tell(event, to.space.handle_for(event), to.label.c_str(), to.data, from.space.handle_for(event), from.label.c_str(),
       from.data, bytes);
  recorder::begin({.activity = Activity::copy,
                   .label = to.label,
                   .space = to.space.name,
                   .from_label = from.label,
                   .from_space = from.space.name,
                   .bytes = bytes});
}

void end_copy() {
  recorder::end(Activity::copy);
  tell(&EventSet::end_deep_copy);
}

End end_of(const char* space, const StridedArray& array) {
  const bool is_variable = array.rank == 0 && array.label.size() == 0;
  return {Space(space), is_variable ? "Scalar" : text_of(array.label), array.data};
}

/// Of the corner that both have. A source of rank 0 fills all of the destination.
std::uint64_t bytes_copied(const StridedArray& to, const StridedArray& from) {
  std::uint64_t bytes = to.data != nullptr && from.data != nullptr ? to.element_bytes : 0;
  for (std::size_t r = 0; r < to.rank; ++r)
    bytes *= r < from.rank ? std::min(to.extent[r], from.extent[r]) : to.extent[r];
  return bytes;
}

}  // namespace

void report_allocation(const char* space, Label label, const void* data, std::size_t bytes) {
  note_memory(true, Space(space), label, data, bytes);
}

void report_free(const char* space, Label label, const void* data, std::size_t bytes) {
  report_fence_of_free();
  note_memory(false, Space(space), label, data, bytes);
}

}  // namespace tools

struct CopyEvent::Shown {
  Shown(const tools::End& to, const tools::End& from, std::uint64_t bytes)
      : alone(tools::lock_event(&tools::EventSet::begin_deep_copy)) {
    tools::begin_copy(to, from, bytes);
  }
  Shown(const Shown&) = delete;
  Shown& operator=(const Shown&) = delete;
  ~Shown() { tools::end_copy(); }

  std::unique_lock<std::recursive_mutex> alone;
};

CopyEvent::CopyEvent(const char* to_space, const StridedArray& to, const char* from_space, const StridedArray& from,
                     bool fenced) {
  std::unique_ptr<Shown> shown;
  if (tools::listening() && !this_worker.in_kernel) [[unlikely]] {
    shown = std::make_unique<Shown>(tools::end_of(to_space, to), tools::end_of(from_space, from),
                                    tools::bytes_copied(to, from));
  }
  if (fenced) fence(before);
  shown_ = shown.release();
}

// The value counts as a variable on the host.
CopyEvent::CopyEvent(const char* to_space, const StridedArray& to, const void* value, bool fenced)
    : CopyEvent(to_space, to, "Host", {{}, value, to.element_bytes, 0, {}, {}}, fenced) {}

CopyEvent::~CopyEvent() { delete shown_; }

}  // namespace detail

namespace Tools {

using detail::Label;
using namespace detail::tools;

void allocateData(SpaceHandle space, Label label, const void* data, std::uint64_t bytes) {
  if (listening()) note_memory(true, Space(space), label, data, bytes);
}
void deallocateData(SpaceHandle space, Label label, const void* data, std::uint64_t bytes) {
  if (listening()) note_memory(false, Space(space), label, data, bytes);
}

void beginDeepCopy(SpaceHandle to_space, Label to_label, const void* to, SpaceHandle from_space, Label from_label,
                   const void* from, std::uint64_t bytes) {
  if (listening())
    begin_copy({Space(to_space), text_of(to_label), to}, {Space(from_space), text_of(from_label), from}, bytes);
}
void endDeepCopy() {
  if (listening()) end_copy();
}

void syncDualView(Label label, const void* data, bool to_device) {
  if (listening()) tell(&EventSet::sync_dual_view, text_of(label).c_str(), data, to_device);
}
void modifyDualView(Label label, const void* data, bool on_device) {
  if (listening()) tell(&EventSet::modify_dual_view, text_of(label).c_str(), data, on_device);
}

}  // namespace Tools
}  // namespace heddle
