// Runs one kernel's threads, on fibers of the calling host thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <heddle/backends/check/random_source.hpp>
#include <heddle/backends/check/stack.hpp>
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
  void barrier(int site, std::uintptr_t code);
  void meet(unsigned mask, const void* from, void* to, std::size_t bytes, unsigned source, std::uintptr_t code);
  void yield();
  void before_atomic(bool writes);
  /// Reports an error of the library, such as an index out of range. Throws Abandoned if the program can keep going.
  [[noreturn]] void refuse(const std::string& message);

  std::uint64_t atomics() const { return atomics_; }

 private:
  /// The site of the barrier that follows a team's functor, and of a meeting within a warp.
  static constexpr int end_of_team = 0, in_warp = -1;
  struct Block;

  struct Fiber {
    std::unique_ptr<Stack> stack;
    host::FiberContext context;
    Block* block = nullptr;
    Strand strand;
    int site = 0;  ///< Where it last waited.
    std::uintptr_t code = 0;
  };

  /// What a thread brought to a meeting of some of its warp.
  struct Offer {
    Fiber* fiber;
    const void* from;
    void* to;
    std::size_t bytes;
    unsigned mask, source;
  };

  struct Block {
    unsigned number = 0, unfinished = 0;
    unsigned last_to_end = 0;  ///< A rank.
    bool is_broken = false;    ///< Its threads have parted ways, and wait for each other no more.
    Shuffle waiting_threads;
    RunningBlock* running_block = nullptr;
    char* shared = nullptr;
    std::vector<Fiber*> at_barrier;
    std::array<unsigned, most_block_threads / gpu::warp_size> meeting{};  ///< For each warp, a mask of those that wait.
    std::array<Offer, most_block_threads> offers{};
    alignas(128) std::array<char, most_shared_bytes> unwatched_shared{};
  };

  [[noreturn]] static void fiber_loop(void* erased) noexcept;
  void run_threads();
  void start_thread();
  bool end_thread(Block& block);
  void admit(Block& block);
  void open_barrier_if_full(Block& block);
  void wake(const std::vector<Fiber*>& fibers, bool orders_memory, unsigned lane_mask);
  void switch_away();
  Fiber* idle_fiber();

  // In machine_reports.cpp.
  /// Reports that `waiting` waits where `other` does not, and lets all of its block go on. A null `other` has ended.
  void report_divergence(const Fiber& waiting, const Fiber* other);
  void report_deadlock();
  std::string name_of(const Block& block, unsigned rank, std::uint64_t iteration) const;

  RandomSource& random_;
  Reporter& reporter_;
  std::uint64_t atomics_ = 0;

  DeviceOperation* launch_ = nullptr;
  const void* functor_ = nullptr;
  gpu::Grid grid_;
  Stamp first_stamp_ = 0;
  bool in_order_ = false, has_changed_functor_ = false, has_failed_ = false;
  Shuffle waiting_blocks_;

  std::vector<Block> blocks_;
  std::vector<Block*> starting_;  ///< Those with threads that have not begun.
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::vector<Fiber*> idle_, ready_, met_;
  std::vector<Strand*> strands_;
  Fiber caller_;
  Fiber* current_ = nullptr;
};

/// Null outside a kernel. Only the host thread that runs the kernel may use it.
extern constinit Machine* running;

}  // namespace heddle::detail::check
