#include <heddle/machine/quota.hpp>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include <heddle/machine/environment.hpp>
#include <heddle/machine/launchers.hpp>
#include <heddle/machine/system.hpp>

namespace heddle::detail {
namespace {

bool has(std::string_view controllers, std::string_view controller) {
  const auto names = split(controllers, ',');
  return std::find(names.begin(), names.end(), controller) != names.end();
}

/// The path of this process's group, from lines such as "0::/a/b" (version 2) and "3:cpu,cpuacct:/a/b" (version 1).
std::optional<std::string_view> own_group(std::string_view groups, std::string_view controller, bool version_2) {
  for (const std::string_view line : split(groups, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() >= 3 && (version_2 ? fields[1].empty() : has(fields[1], controller))) {
      return line.substr(fields[0].size() + fields[1].size() + 2);
    }
  }
  return std::nullopt;
}

/// No limit is written "max" in version 2, and -1 in version 1.
std::optional<double> cpus_in(const std::string& folder, bool version_2) {
  const std::string text =
      version_2 ? read_text(folder + "/cpu.max")
                : read_text(folder + "/cpu.cfs_quota_us") + " " + read_text(folder + "/cpu.cfs_period_us");
  const auto words = split(text, ' ');
  const int time = to_integer(words.front()).value_or(0), period = to_integer(words.back()).value_or(0);
  if (words.size() != 2 || time <= 0 || period <= 0) return std::nullopt;
  return static_cast<double>(time) / period;
}

/// No limit is written "max" in version 2, and as a huge number in version 1.
std::optional<double> bytes_in(const std::string& folder, bool version_2) {
  const std::string text = read_text(folder + (version_2 ? "/memory.max" : "/memory.limit_in_bytes"));
  const auto bytes = static_cast<double>(std::strtoull(text.c_str(), nullptr, 10));
  return bytes > 0 && bytes < 0x1p62 ? std::optional(bytes) : std::nullopt;
}

/// The least limit of this process's group and of those above it.
std::optional<double> least_limit(const std::string& root, std::string_view controller,
                                  std::optional<double> (*limit_in)(const std::string& folder, bool version_2)) {
  const std::string groups = read_text(root + "/proc/self/cgroup"), mounts = read_text(root + "/proc/self/mountinfo");
  std::optional<double> least;
  for (const std::string_view line : split(mounts, '\n')) {
    // The fourth field is the group that is mounted and the fifth says where. The last three are type, source, options.
    const auto fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const std::string_view type = fields[fields.size() - 3], mounted = fields[3] == "/" ? "" : fields[3];
    const bool version_2 = type == "cgroup2";
    if (!version_2 && (type != "cgroup" || !has(fields.back(), controller))) continue;
    const auto group = own_group(groups, controller, version_2);
    if (!group || !group->starts_with(mounted)) continue;

    std::string folder = root + std::string(fields[4]);
    for (const std::string_view step : split(group->substr(mounted.size()), '/')) {
      folder.append("/").append(step);
      if (const auto limit = limit_in(folder, version_2); limit && (!least || *limit < *least)) least = limit;
    }
  }
  return least;
}

}  // namespace

std::optional<double> cpu_quota(const std::string& root) { return least_limit(root, "cpu", cpus_in); }

std::size_t memory_share(std::size_t machine_bytes, const std::string& root) {
  const auto quota = least_limit(root, "memory", bytes_in);
  const std::size_t bytes = quota ? std::min(machine_bytes, static_cast<std::size_t>(*quota)) : machine_bytes;
  return bytes / static_cast<unsigned>(std::max(local_rank().value_or(LocalRank()).ranks, 1));
}

}  // namespace heddle::detail
