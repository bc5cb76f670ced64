// What a program tells profilers. The rest of the tools interface is in tools.hpp.
#pragma once

#include <cstdint>

#include <heddle/base/label.hpp>

namespace heddle {
namespace Tools {

/// Whether a tool, a callback or the built-in profiler is listening.
bool profileLibraryLoaded();

void pushRegion(detail::Label name);
void popRegion();
void markEvent(detail::Label name);
void declareMetadata(detail::Label key, detail::Label value);

/// Unlike regions, sections need not nest.
void createProfileSection(detail::Label name, std::uint32_t* id);
void startSection(std::uint32_t id);
void stopSection(std::uint32_t id);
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

namespace Profiling {
using namespace Tools;
}

namespace detail::tools {

extern constinit bool anyone_listens;
/// All that the library's own events cost when it is false.
inline bool listening() { return __atomic_load_n(&anyone_listens, __ATOMIC_RELAXED); }

}  // namespace detail::tools
}  // namespace heddle
