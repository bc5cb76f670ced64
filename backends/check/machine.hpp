// Runs one kernel's threads, on fibers of the calling host thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <heddle/backends/check/dice.hpp>
#include <heddle/backends/check/simt.hpp>
#include <heddle/backends/gpu/kernel.hpp>
#include <heddle/backends/host/context.hpp>
#include <heddle/policy/interval.hpp>

namespace heddle::detail::check {

inline constexpr unsigned most_block_threads = 1024;
inline constexpr std::size_t most_shared_bytes = 64 << 10;
/// What new device memory and shared memory hold: NaN as a floating-point number, and -1 as an integer.
inline constexpr int unwritten_byte = 0xFF;

/// A few blocks are under way at a time. A thread runs until it ends, waits or is made to yield, and only then does the
/// next need a fiber of its own, so a kernel without barriers or atomics runs on one.
class Machine {
 public:
  explicit Machine(Dice& dice);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  void run(const Call& call, const Entry& entry, const gpu::Grid& grid, const void* body, const void* functor);

  // For the running thread.
  void barrier();
  void meet(unsigned mask, const void* from, void* to, std::size_t bytes, unsigned source);
  void yield();
  void before_atomic(bool writes);

  std::uint64_t atomics() const { return atomics_; }

 private:
  struct Fiber;
  struct Block;

  [[noreturn]] static void fiber_loop(void* erased) noexcept;
  void run_threads();
  void admit(Block& block);
  void open_barrier_if_full(Block& block);
  void switch_away();
  Fiber* idle_fiber();
  [[noreturn]] void report_deadlock() const;

  Dice& dice_;
  std::uint64_t atomics_ = 0;

  const Call* call_ = nullptr;
  const Entry* entry_ = nullptr;
  const void *body_ = nullptr, *functor_ = nullptr;
  gpu::Grid grid_;
  Shuffle waiting_blocks_;

  std::vector<Block> blocks_;
  std::vector<Block*> starting_;  ///< Those with threads that have not begun.
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::vector<Fiber*> idle_, ready_;
  std::unique_ptr<Fiber> caller_;
  Fiber* current_ = nullptr;
};

}  // namespace heddle::detail::check
