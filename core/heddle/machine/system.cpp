#include <heddle/machine/system.hpp>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <numeric>
#include <thread>

#if defined(__linux__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
#define HEDDLE_DETAIL_LINUX
#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#if __has_include(<sys/single_threaded.h>)
#define HEDDLE_DETAIL_KNOWS_THREADS
#include <sys/single_threaded.h>
#endif
#endif

#include <heddle/machine/environment.hpp>

namespace heddle::detail {

#ifdef HEDDLE_DETAIL_LINUX

namespace {

/// As many of the C library's sets as the machine's CPUs need.
using Mask = std::vector<cpu_set_t>;
std::size_t bytes_of(const Mask& mask) { return mask.size() * sizeof(cpu_set_t); }

Cpus cpus_of_task(pid_t task) {
  Mask mask(1);
  while (sched_getaffinity(task, bytes_of(mask), mask.data()) != 0) {
    if (errno != EINVAL || mask.size() >= 64) return {};
    mask.resize(2 * mask.size());
  }
  Cpus cpus;
  const auto count = static_cast<std::size_t>(CPU_COUNT_S(bytes_of(mask), mask.data()));
  for (int cpu = 0; cpus.size() < count; ++cpu) {
    if (CPU_ISSET_S(cpu, bytes_of(mask), mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

}  // namespace

Cpus thread_cpus() {
  const Cpus cpus = cpus_of_task(0);
  return cpus.empty() ? online_cpus() : cpus;
}

// A launcher starts its ranks in a new process group, so it is the parent of the group's leader even if a script
// stands between it and the program.
Cpus launcher_cpus() {
  const std::string status = read_text("/proc/" + std::to_string(getpgrp()) + "/stat");
  const auto fields = split(split(status, ')').back(), ' ');  // After the name: a blank, the state and the parent.
  const pid_t launcher = fields.size() > 2 ? to_integer(fields[2]).value_or(0) : getppid();
  return launcher > 0 ? cpus_of_task(launcher) : Cpus();
}

bool can_bind_threads() { return true; }

bool set_thread_cpus(const Cpus& cpus) {
  if (cpus.empty()) return false;
  Mask mask(static_cast<unsigned>(cpus.back() / CPU_SETSIZE + 1));
  for (const int cpu : cpus) CPU_SET_S(cpu, bytes_of(mask), mask.data());
  return sched_setaffinity(0, bytes_of(mask), mask.data()) == 0;
}

int current_cpu() { return sched_getcpu(); }

bool can_fence_all_threads() {
  static const long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
  return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0;
}

bool fence_all_threads() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
         syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

#else

Cpus thread_cpus() { return online_cpus(); }
Cpus launcher_cpus() { return {}; }
bool can_bind_threads() { return false; }
bool set_thread_cpus(const Cpus& /*cpus*/) { return false; }
int current_cpu() { return -1; }
bool can_fence_all_threads() { return false; }
bool fence_all_threads() { return false; }

#endif

Cpus online_cpus() {
  Cpus cpus(std::max(1U, std::thread::hardware_concurrency()));
  std::iota(cpus.begin(), cpus.end(), 0);
  return cpus;
}

bool is_single_threaded() {
#ifdef HEDDLE_DETAIL_KNOWS_THREADS
  return __libc_single_threaded != 0;
#else
  return false;
#endif
}

std::string read_text(const std::string& path) {
  std::string text;
  if (std::FILE* const file = std::fopen(path.c_str(), "r")) {
    char buffer[4096];
    for (std::size_t got = 0; (got = std::fread(buffer, 1, sizeof(buffer), file)) > 0;) text.append(buffer, got);
    std::fclose(file);
  }
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace heddle::detail
