// What a program tells profilers. The rest of the tools interface is in `<heddle/space/tools.hpp>`.
#pragma once

#include <cstdint>

#include <heddle/base/label.hpp>

namespace heddle {
namespace Tools {

/// Whether a tool, a callback or the built-in profiler is listening.
bool profileLibraryLoaded();

/// Starts a named region of the program, which lasts until the matching `popRegion`. Regions nest.
void pushRegion(detail::Label name);
/// Ends the innermost region.
void popRegion();
/// Marks a named moment, for tools and the trace.
void markEvent(detail::Label name);
/// Gives tools and the trace a key and a value that describe the run.
void declareMetadata(detail::Label key, detail::Label value);

/// Makes a section and writes its id. A section can be started and stopped many times, and need not nest as a region
/// must.
void createProfileSection(detail::Label name, std::uint32_t* id);
/// Starts timing the section.
void startSection(std::uint32_t id);
/// Stops timing the section.
void stopSection(std::uint32_t id);
/// Ends the life of the section. Its id must not be used again.
void destroyProfileSection(std::uint32_t id);

/// A region that lasts for its scope.
class [[nodiscard]] ScopedRegion {
 public:
  explicit ScopedRegion(detail::Label name) { pushRegion(name); }
  ScopedRegion(const ScopedRegion&) = delete;
  ScopedRegion& operator=(const ScopedRegion&) = delete;
  ~ScopedRegion() { popRegion(); }
};

/// A section that exists for its scope.
class [[nodiscard]] ProfilingSection {
 public:
  explicit ProfilingSection(detail::Label name) { createProfileSection(name, &id_); }
  ProfilingSection(const ProfilingSection&) = delete;
  ProfilingSection& operator=(const ProfilingSection&) = delete;
  ~ProfilingSection() { destroyProfileSection(id_); }

  void start() const { startSection(id_); }
  void stop() const { stopSection(id_); }

 private:
  std::uint32_t id_ = 0;
};

}  // namespace Tools

/// Another name for `Tools`.
namespace Profiling {
using namespace Tools;
}

namespace detail::tools {

extern constinit bool anyone_listens;
/// Whether any tool is active. If none is, this load is all that an event costs.
inline bool listening() { return __atomic_load_n(&anyone_listens, __ATOMIC_RELAXED); }

}  // namespace detail::tools
}  // namespace heddle
