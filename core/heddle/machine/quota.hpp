// A container's limit on processor time.
#pragma once

#include <optional>
#include <string>

namespace heddle::detail {

/// How many CPUs this process's control group, and those above it, may keep busy; empty if there is no limit.
/// The system's files are looked for under `root`.
std::optional<double> cpu_quota(const std::string& root = "");

}  // namespace heddle::detail
