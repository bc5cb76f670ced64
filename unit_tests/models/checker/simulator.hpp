// Threads and atomics under Relacy, which chooses who runs next and which store each load reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>

namespace models {

inline constexpr int most_threads = 4;

/// The address of an instruction that touches memory.
using Site = std::uintptr_t;
/// For each thread, how many of its operations happen before some point.
using Clock = std::array<std::size_t, most_threads>;

/// Whether the code that runs is the model's, within a fork. The checker clears this while its own code runs.
extern bool watching;

struct Search {
  int random_runs;
  int preemptions;  ///< Every run with up to this many is tried too, unless it is negative.
};
/// Calls `program` once for each run, and returns how many there were. A fault ends the process.
std::uint64_t explore(void (*program)(), Search search);
[[noreturn]] void report_fault(const char* what, Site first = 0, Site second = 0);

/// Runs task(context, thread, threads) on that many threads, the caller being thread 0. The forks of a run share
/// `most_threads`, so a later one may get fewer.
void fork_threads(int threads, void (*task)(void*, int, int) noexcept, void* context);
int running_thread();

/// Counts an operation of the running thread, and returns its clock.
Clock tick();

/// One atomic operation. `order` is one of the __ATOMIC_ constants.
struct Operation {
  void* address;
  std::size_t bytes;
  int order;
  Site site;
};
/// Lets other threads run. Each atomic operation starts with this.
void schedule();
std::uint64_t load(const Operation& operation);
void store(const Operation& operation, std::uint64_t value);
/// The latest value, which an update reads.
std::uint64_t latest(const Operation& operation);
void update(const Operation& operation, std::uint64_t value);
/// The read of an update with no store, as in a failed compare-and-exchange.
void fail_update(const Operation& operation);
void fence(int order);
/// As Linux's membarrier: a full fence on each thread, wherever it is.
void fence_every_thread();
/// A plain store or a free ends the history of the atomics in these bytes.
void forget_atomics(std::uintptr_t first, std::size_t bytes);

/// The sites whose memory order is replaced by relaxed, and the sites that were reached with a stronger order.
extern std::set<Site> weakened_sites, ordered_sites;

}  // namespace models
