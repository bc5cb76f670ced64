// A container's limits on processor time and memory.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace heddle::detail {

/// How many CPUs this process's control group, and those above it, may keep busy; empty if there is no limit.
/// The system's files are looked for under `root`.
std::optional<double> cpu_quota(const std::string& root = "");

/// The bytes that this process can count on: the machine's, or its control group's limit, shared among the ranks on it.
std::size_t memory_share(std::size_t machine_bytes, const std::string& root = "");

}  // namespace heddle::detail
