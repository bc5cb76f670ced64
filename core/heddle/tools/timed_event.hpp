// What the built-in profile and trace are made from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::detail::tools {

enum class Activity { parallel_for, parallel_reduce, parallel_scan, fence, copy, region, section };

constexpr const char* name_of(Activity activity) {
  constexpr const char* names[] = {"parallel_for", "parallel_reduce", "parallel_scan", "fence",
                                   "deep_copy",    "region",          "section"};
  return names[static_cast<int>(activity)];
}

constexpr std::string_view or_unlabelled(std::string_view label) { return label.empty() ? "(no label)" : label; }

/// Since initialize.
using Nanoseconds = std::uint64_t;

/// Something that took time.
struct TimedEvent {
  Activity activity;
  std::string label;
  std::string_view brief = {};                   ///< For the profile, if the label is the name of a type.
  std::string space = {};                        ///< Where a kernel ran, or where a copy went.
  std::string from_label = {}, from_space = {};  ///< Of a copy.
  std::uint64_t bytes = 0;                       ///< Of a copy.
  std::uint64_t id = 0;                          ///< Matches the end to the beginning.

  int thread = 0;
  Nanoseconds start = 0, stop = 0;
  bool unfinished = false;  ///< It was still going on when the recorder had to stop.
  bool recursive = false;   ///< A region inside one of the same label, which counts its time already.
};

struct MemoryChange {
  bool allocated;
  std::string_view space, label;
  std::uint64_t bytes;
};

}  // namespace heddle::detail::tools
