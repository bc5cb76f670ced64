#include "simulator.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <relacy/relacy.hpp>
#include <sstream>

#include "races.hpp"

#undef new
#undef delete

namespace models {

bool watching = false;
std::set<Site> weakened_sites, ordered_sites;

namespace {

using Thread = rl::thread_info<most_threads>;
using History = rl::atomic_data_impl<most_threads>;

Thread& self() { return *static_cast<Thread*>(rl::ctx().threadx_); }

/// The last few stores to an atomic. Relacy's own class cannot start from a value that every thread already sees.
struct Word {
  explicit Word(std::uint64_t value) {
    const unsigned first = static_cast<rl::thread_info_base&>(self()).atomic_init(&history);
    std::fill_n(history.history_[first].first_seen_order_, most_threads, ~rl::timestamp_t{0});
    values[first] = value;
  }
  History history;
  std::uint64_t values[rl::atomic_history_size] = {};
};
std::map<std::uintptr_t, Word> words;

std::array<Thread*, most_threads> started = {};
/// How often each thread has made the same load with the same result, since it last stored.
std::array<std::map<std::array<std::uint64_t, 3>, int>, most_threads> repeats;

Word& word_of(const Operation& operation) {
  return words.try_emplace(reinterpret_cast<std::uintptr_t>(operation.address), latest(operation)).first->second;
}

void keep(const Operation& operation, Word& word, unsigned index, std::uint64_t value) {
  word.values[index] = value;
  std::memcpy(operation.address, &value, operation.bytes);
  repeats[running_thread()].clear();
}

/// The simulated threads share one real one, and so the C++ runtime's two words about exceptions under way.
class OwnExceptions {
 public:
  OwnExceptions() {
    std::memcpy(saved_, abi::__cxa_get_globals(), sizeof saved_);
    std::memset(static_cast<void*>(abi::__cxa_get_globals()), 0, sizeof saved_);
  }
  ~OwnExceptions() { std::memcpy(static_cast<void*>(abi::__cxa_get_globals()), saved_, sizeof saved_); }

 private:
  void* saved_[2];
};

/// A thread that spins must give way, or a search of all runs would not end.
void give_way_if_spinning(const Operation& operation, std::uint64_t value) {
  if (++repeats[running_thread()][{operation.site, reinterpret_cast<std::uintptr_t>(operation.address), value}] < 3)
    return;
  const OwnExceptions exceptions;
  rl::yield(1, RL_INFO);
}

void (*explored)() = nullptr;
int unstarted = 0;  ///< Relacy starts each of its threads once in a run.

struct Run : rl::test_suite<Run, 1> {
  static constexpr rl::thread_id_t dynamic_thread_count = most_threads - 1;
  static void thread(unsigned /*index*/) {
    unstarted = dynamic_thread_count;
    explored();
  }

  /// Relacy would take over operator new, and call whatever outlives a run a leak.
  static void before() {
    // The counter is protected, but a derived class may form a pointer to it.
    struct Opened : rl::context {
      static int rl::context::*counter() { return &Opened::disable_alloc_; }
    };
    int& disabled = rl::ctx().*Opened::counter();
    disabled = std::max(disabled, 1);
  }
};

std::uint64_t simulate(rl::scheduler_type_e scheduler, int size) {
  std::ostream silent(nullptr);
  rl::test_params parameters;
  parameters.output_stream = parameters.progress_stream = &silent;
  parameters.output_history = true;  // Otherwise a run that fails is repeated.
  parameters.execution_depth_limit = 100'000;
  parameters.search_type = scheduler;
  parameters.iteration_count = parameters.context_bound = size;
  if (!rl::simulate<Run>(parameters)) report_fault(rl::test_result_str(parameters.test_result));
  return parameters.stop_iteration;
}

struct Worker {
  void (*task)(void*, int, int) noexcept;
  void* context;
  int rank, count;

  static void* run(void* erased) {
    const Worker& worker = *static_cast<const Worker*>(erased);
    started[running_thread()] = &self();
    watching = true;
    worker.task(worker.context, worker.rank, worker.count);
    watching = false;
    return nullptr;
  }
};

}  // namespace

std::uint64_t explore(void (*program)(), Search search) {
  explored = program;
  // The random runs come first: they fill the library's caches, and the others must repeat exactly.
  const std::uint64_t runs = simulate(rl::sched_random, search.random_runs);
  return runs + (search.preemptions >= 0 ? simulate(rl::sched_bound, search.preemptions) : 0);
}

void report_fault(const char* what, Site first, Site second) {
  watching = false;
  std::printf("fault %#zx %#zx %s\n", first, second, what);
  std::fflush(stdout);
  std::_Exit(1);
}

void fork_threads(int threads, void (*task)(void*, int, int) noexcept, void* context) {
  threads = std::min(threads, unstarted + 1);
  unstarted -= threads - 1;
  std::array<Worker, most_threads> workers = {};
  std::array<rl::dyn_thread, most_threads> handles;
  for (int rank = 0; rank < threads; ++rank) workers[rank] = {task, context, rank, threads};
  for (int rank = 1; rank < threads; ++rank) handles[rank].start(Worker::run, &workers[rank]);
  Worker::run(workers.data());
  for (int rank = 1; rank < threads; ++rank) handles[rank].join();

  // The joins order all of the fork's accesses before whatever follows, so their history can go.
  words.clear();
  started = {};
  repeats = {};
  forget_all_accesses();
}

int running_thread() { return rl::is_ctx() ? self().index_ : 0; }

Clock tick() {
  ++self().own_acq_rel_order_;
  Clock now;
  std::copy_n(self().acq_rel_order_, most_threads, now.begin());
  return now;
}

void schedule() {
  const OwnExceptions exceptions;
  rl::ctx().sched();
}

std::uint64_t load(const Operation& operation) {
  rl::thread_info_base& thread = self();
  Word& word = word_of(operation);
  const std::uint64_t value =
      word.values[operation.order == __ATOMIC_RELAXED   ? thread.atomic_load_relaxed(&word.history)
                  : operation.order == __ATOMIC_SEQ_CST ? thread.atomic_load_seq_cst(&word.history)
                                                        : thread.atomic_load_acquire(&word.history)];
  note_access(operation.address, operation.bytes, {false, true, operation.site});
  give_way_if_spinning(operation, value);
  return value;
}

void store(const Operation& operation, std::uint64_t value) {
  rl::thread_info_base& thread = self();
  Word& word = word_of(operation);
  note_access(operation.address, operation.bytes, {true, true, operation.site});
  keep(operation, word,
       operation.order == __ATOMIC_RELAXED   ? thread.atomic_store_relaxed(&word.history)
       : operation.order == __ATOMIC_SEQ_CST ? thread.atomic_store_seq_cst(&word.history)
                                             : thread.atomic_store_release(&word.history),
       value);
}

std::uint64_t latest(const Operation& operation) {
  std::uint64_t value = 0;
  std::memcpy(&value, operation.address, operation.bytes);
  return value;
}

void update(const Operation& operation, std::uint64_t value) {
  using Base = rl::thread_info_base;
  // Indexed by the __ATOMIC_ constants. Consume counts as acquire.
  static constexpr std::array by_order = {&Base::atomic_rmw_relaxed, &Base::atomic_rmw_acquire,
                                          &Base::atomic_rmw_acquire, &Base::atomic_rmw_release,
                                          &Base::atomic_rmw_acq_rel, &Base::atomic_rmw_seq_cst};
  Word& word = word_of(operation);
  // The access comes after what the update acquires, and before what it releases.
  fail_update(operation);
  note_access(operation.address, operation.bytes, {true, true, operation.site});
  bool unseen = false;
  keep(operation, word, (self().*by_order[operation.order])(&word.history, unseen), value);
}

void fail_update(const Operation& operation) {
  rl::thread_info_base& thread = self();
  History* const history = &word_of(operation).history;
  if (operation.order == __ATOMIC_RELAXED || operation.order == __ATOMIC_RELEASE)
    thread.atomic_load_relaxed_rmw(history);
  else
    thread.atomic_load_acquire_rmw(history);
  note_access(operation.address, operation.bytes, {false, true, operation.site});
}

void fence(int order) {
  if (order == __ATOMIC_SEQ_CST) return self().atomic_thread_fence_seq_cst(rl::ctx().seq_cst_fence_order_);
  if (order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE) self().atomic_thread_fence_acquire();
  if (order == __ATOMIC_RELEASE || order == __ATOMIC_ACQ_REL) self().atomic_thread_fence_release();
}

void fence_every_thread() {
  fence(__ATOMIC_SEQ_CST);
  for (Thread* const thread : started) {
    if (thread != nullptr) thread->atomic_thread_fence_seq_cst(rl::ctx().seq_cst_fence_order_);
  }
  fence(__ATOMIC_SEQ_CST);
}

void forget_atomics(std::uintptr_t first, std::size_t bytes) {
  words.erase(words.lower_bound(first), words.lower_bound(first + bytes));
}

}  // namespace models
