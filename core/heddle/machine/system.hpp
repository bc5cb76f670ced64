// The system calls for threads and processes. Outside Linux nothing is known but the number of CPUs, and no thread
// can be bound.
#pragma once

#include <string>

#include <heddle/machine/cpus.hpp>

namespace heddle::detail {

Cpus online_cpus();
/// Where the calling thread may run.
Cpus thread_cpus();
/// Where the process that launched this one may run; empty if that is not known.
Cpus launcher_cpus();

/// Whether the system can bind threads at all.
bool can_bind_threads();
/// Confines the calling thread, and says whether that worked.
bool set_thread_cpus(const Cpus& cpus);
/// Where the calling thread is now, or -1.
int current_cpu();

bool can_fence_all_threads();
/// Has every thread of the process pass a full memory fence, and says whether that worked. The first call can take some
/// milliseconds.
bool fence_all_threads();

/// Whether the process is known to have only one thread.
bool is_single_threaded();

/// A file's text without its last newline; empty if it cannot be read.
std::string read_text(const std::string& path);

}  // namespace heddle::detail
