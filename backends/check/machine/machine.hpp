// Runs one kernel's threads, on fibers of the calling host thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <heddle/backends/check/machine/stack.hpp>
#include <heddle/backends/check/random_source.hpp>
#include <heddle/backends/check/watch/detector.hpp>
#include <heddle/backends/gpu/kernel.hpp>
#include <heddle/backends/gpu/simt.hpp>
#include <heddle/backends/host/teams/context.hpp>
#include <heddle/base/call.hpp>

namespace heddle::detail::check {

inline constexpr unsigned most_block_threads = 1024;

/// A few blocks are under way at a time. A thread runs until it ends, waits or is made to yield, and only then does the
/// next need a fiber of its own, so a kernel without barriers or atomics runs on one.
class Machine {
 public:
  Machine(RandomSource& random, Reporter& reporter);

  /// True if the kernel changed its own copy of the functor.
  bool run(DeviceOperation& launch, const void* functor, Extent arguments);

  // For the running thread. `code` is the caller's address.
  bool next_thread();
  void enter(std::uint64_t iteration);
  void leave();
  void yield();
  void before_atomic(bool writes);
  /// Reports an error of the library, such as an index out of range. Throws Abandoned if the program can keep going.
  [[noreturn]] void refuse(const std::string& message);

  // In meetings.cpp.
  unsigned barrier(int site, bool vote, std::uintptr_t code);
  Votes meet(const Offer& given, std::uintptr_t code);
  Mask gather(int site);

  // In lock_step.cpp. An atomic operation makes these three calls, but the second only if it would change its word.
  void await_turn();
  void before_change(std::uintptr_t word, std::uintptr_t code);
  void note_atomic(std::uintptr_t word, bool changes, std::uintptr_t code);
  /// A load makes this one too.
  void note_load(std::uintptr_t word);

  /// For a mask that leaves out the running thread, or that the program cuts short.
  void report_mask(Mask mask, bool is_cut_short, std::uintptr_t code);

  /// In lock step, the threads that are ready take turns, of one atomic operation each.
  bool is_in_lock_step() const { return in_lock_step_; }
  std::uint64_t atomics() const { return atomics_; }

 private:
  /// The site of the barrier that follows a team's functor, and of a meeting within a warp.
  static constexpr int end_of_team = 0, in_warp = -1;
  struct Block;

  /// A thread's latest atomic operation, if that changed nothing.
  struct Poll {
    std::uintptr_t word = 0, code = 0;
    std::uintptr_t probed_word = 0;  ///< Set while it runs alone, to show whether it waits for this word.
    unsigned tries = 0, tries_elsewhere = 0;
    std::uintptr_t stuck_on = 0;
    Trace trace;  ///< The backtrace when it was found to be stuck.
  };

  /// A thread's change of a word that another of its warp was waiting for.
  struct EndedWait {
    std::uintptr_t word;
    std::vector<ReportedAccess> accesses;  ///< The wait, and the change.
  };

  struct Fiber {
    std::unique_ptr<Stack> stack;
    host::FiberContext context;
    Block* block = nullptr;  ///< Null while it is idle.
    Strand strand;
    int site = 0;  ///< Where it last waited.
    std::uintptr_t code = 0;
    Offer offer;
    Votes votes = {};  ///< Its own vote while it waits, then all the votes; after a barrier, their count.
    Poll poll;
    std::vector<EndedWait> ended_waits;
  };

  struct Warp {
    Mask meeting = 0, polling = 0;
    std::array<Fiber*, 64> fibers{};  ///< Of the threads in either mask.
    Fiber* stuck = nullptr;
  };

  struct Block {
    unsigned number = 0, unfinished = 0;
    unsigned last_to_end = 0;  ///< The rank of the thread that ended most recently.
    bool is_broken = false;    ///< After a report of divergence. Its barriers no longer wait.
    Permutation waiting_threads;
    RunningBlock* running_block = nullptr;
    char* shared = nullptr;
    std::vector<Fiber*> at_barrier;
    std::array<Warp, most_block_threads / 32> warps{};
    alignas(128) std::array<char, most_shared_bytes> unwatched_shared{};
  };

  [[noreturn]] static void fiber_loop(void* erased) noexcept;
  void run_threads();
  void start_thread();
  bool end_thread(Block& block);
  void admit(Block& block);
  void switch_away();
  Fiber* take_ready();
  Fiber* idle_fiber();
  static Warp& warp_of(const Fiber& fiber) { return fiber.block->warps[fiber.strand.horizon.rank / gpu::warp_size()]; }
  static unsigned lane_of(const Fiber& fiber) { return fiber.strand.horizon.rank % gpu::warp_size(); }
  static Mask bit_of(const Fiber& fiber) { return Mask{1} << lane_of(fiber); }
  Warp& own_warp() const { return warp_of(*current_); }

  // In meetings.cpp.
  void open_barrier_if_full(Block& block);
  /// Completes the meeting that `one` waits in, and returns true, if all its `live` threads have arrived.
  bool open_meeting_if_full(Warp& warp, const Fiber& one, Mask live);
  void open_loose_meetings();
  void wake(const std::vector<Fiber*>& fibers, bool orders_memory, Mask lane_mask);

  // In lock_step.cpp.
  void stop_polling() {
    if (current_->poll.word != 0) forget_poll();
  }
  void forget_poll();
  void end_wait(const Fiber& waiting, std::uintptr_t code);
  void report_waits();

  // In reports.cpp.
  /// Reports that `waiting` waits where `other` does not, and lets all of its block go on. A null `other` has ended.
  void report_divergence(const Fiber& waiting, const Fiber* other);
  void report_deadlock();
  std::string name_of(const Block& block, unsigned rank, std::uint64_t iteration) const;
  std::string name_of(const Fiber& fiber) const;

  RandomSource& random_;
  Reporter& reporter_;
  std::uint64_t atomics_ = 0;

  DeviceOperation* launch_ = nullptr;
  const void* functor_ = nullptr;
  gpu::Grid grid_;
  Stamp first_stamp_ = 0;
  bool in_order_ = false, in_lock_step_ = false, has_changed_functor_ = false, has_failed_ = false;
  Permutation waiting_blocks_;

  std::vector<Block> blocks_;
  std::vector<Block*> starting_;  ///< Those with threads that have not begun.
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::deque<Fiber*> ready_;
  std::vector<Fiber*> idle_, met_;
  std::vector<Fiber*> gathered_;    ///< They wait to learn which threads of their warp are active.
  bool has_loose_meeting_ = false;  ///< Whether a program's collective may be waiting for threads that have ended.
  std::size_t turns_since_opening_ = 0;
  std::set<std::pair<std::uintptr_t, std::uintptr_t>> known_waits_;  ///< The code that waits, and that which writes.
  std::vector<Strand*> strands_;
  Fiber caller_;
  Fiber* current_ = nullptr;
};

/// Null outside a kernel. Only the host thread that runs the kernel may use it.
extern constinit Machine* running;
/// The same, but it fails outside a kernel.
Machine& running_for(const char* what);

}  // namespace heddle::detail::check
