#include "machine/block.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

/// Short enough that threads often stop between a load and its store, and long enough that loops which retry end.
constexpr unsigned longest_turn = 512;

dim3 point_at(Word number, const dim3& size) {
  return {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
          static_cast<unsigned>(number / size.x / size.y)};
}

void set_three(Thread::FixedRegisters& fixed, std::uint32_t first, const dim3& value) {
  fixed[first] = value.x;
  fixed[first + 1] = value.y;
  fixed[first + 2] = value.z;
}

std::string spell(const dim3& point) {
  return "(" + std::to_string(point.x) + ", " + std::to_string(point.y) + ", " + std::to_string(point.z) + ")";
}

std::string demangle(std::string_view symbol) {
  const std::string name(symbol);
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                     std::free);
  return plain != nullptr ? plain.get() : name;
}

}  // namespace

void Block::start(Launch& launch, Word number, SeededRandom& random) {
  launch_ = &launch;
  number_ = number;
  live_ = static_cast<unsigned>(volume(launch.block));
  at_barrier_ = 0;
  memory_.reset(launch.parameters, launch.shared_bytes);
  memory_.device = launch.device;
  if (threads_.size() < live_) threads_.resize(live_);
  warps_.assign((live_ + warp_size - 1) / warp_size, {0, 0});
  order_.resize(live_);
  std::iota(order_.begin(), order_.end(), 0U);
  std::ranges::shuffle(order_, random);

  Thread::FixedRegisters fixed = {};
  set_three(fixed, registers::block_size, launch.block);
  set_three(fixed, registers::block_index, point_at(number, launch.grid));
  set_three(fixed, registers::grid_size, launch.grid);
  fixed[registers::dynamic_shared_bytes] = launch.shared_bytes;
  for (unsigned index = 0; index < live_; ++index) {
    const std::uint32_t own = 1U << index % warp_size, below = own - 1;
    set_three(fixed, registers::thread_index, point_at(index, launch.block));
    fixed[registers::lane] = index % warp_size;
    fixed[registers::warp] = index / warp_size;
    fixed[registers::lanes_equal] = own;
    fixed[registers::lanes_below] = below;
    fixed[registers::lanes_up_to] = below | own;
    fixed[registers::lanes_above] = ~(below | own);
    fixed[registers::lanes_from] = ~below;
    warps_[index / warp_size].live |= own;
    threads_[index].start(*launch.kernel, fixed, memory_);
  }
}

void Block::run_round(SeededRandom& random) {
  std::rotate(order_.begin(), order_.begin() + static_cast<std::ptrdiff_t>(random() % order_.size()), order_.end());
  bool any_ran = false;
  for (const unsigned index : order_) {
    Thread& thread = threads_[index];
    if (thread.state != Thread::State::running) continue;
    any_ran = true;
    try {
      thread.run(static_cast<int>(1 + random() % longest_turn));
      if (thread.state != Thread::State::running) note_stop(index);
    } catch (const Fault& fault) {
      if (fault.explanation.empty()) throw;
      blame(index, fault.code, fault.explanation);
    }
  }
  if (any_ran) return;
  const auto waiting =
      std::ranges::find_if(order_, [&](unsigned k) { return threads_[k].state != Thread::State::ended; });
  blame(*waiting, cudaErrorLaunchTimeout, "a deadlock: every thread of the block waits for another");
}

void Block::note_stop(unsigned index) {
  const Thread& thread = threads_[index];
  Warp& warp = warps_[index / warp_size];
  const std::uint32_t own = 1U << index % warp_size;
  if (thread.state == Thread::State::in_collective) {
    if ((thread.wait.with & own) == 0) fail(cudaErrorIllegalInstruction, "the thread is not in the mask that it gave");
    warp.waiting |= own;
    return finish_collective(index);
  }
  if (thread.state == Thread::State::at_barrier) {
    ++at_barrier_;
  } else {
    // Nothing waits for a thread that has ended.
    --live_;
    warp.live &= ~own;
    for (unsigned lane = 0; lane < warp_size && warp.waiting != 0; ++lane) {
      if ((warp.waiting >> lane & 1) != 0) finish_collective(index / warp_size * warp_size + lane);
    }
  }
  if (live_ != 0 && at_barrier_ == live_) finish_barrier();
}

void Block::finish_barrier() {
  Meeting meeting;
  std::uint32_t barriers = 0;
  for (const unsigned index : order_) {
    const Thread& thread = threads_[index];
    if (thread.state != Thread::State::at_barrier) continue;
    barriers |= 1U << thread.wait.with;
    ++meeting.threads;
    meeting.votes += static_cast<unsigned>(thread.wait.offer);
  }
  if (!std::has_single_bit(barriers)) return;
  for (const unsigned index : order_) {
    Thread& thread = threads_[index];
    if (thread.state != Thread::State::at_barrier) continue;
    if (thread.wait.finish != nullptr) thread.wait.finish(thread, thread.instruction(), meeting);
    thread.state = Thread::State::running;
  }
  at_barrier_ = 0;
}

/// Does nothing until all the lanes in that thread's mask wait with the same mask in the same kind of collective.
void Block::finish_collective(unsigned index) {
  Warp& warp = warps_[index / warp_size];
  const Thread::Wait wait = threads_[index].wait;
  const std::uint32_t lanes = wait.with & warp.live;
  if ((lanes & ~warp.waiting) != 0) return;

  Thread* const first = &threads_[index / warp_size * warp_size];
  Meeting meeting{lanes};
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    const Thread::Wait& other = first[std::countr_zero(rest)].wait;
    if (other.with != wait.with || other.finish != wait.finish) return;
    meeting.offers[std::countr_zero(rest)] = other.offer;
  }
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    Thread& thread = first[std::countr_zero(rest)];
    if (wait.finish != nullptr) wait.finish(thread, thread.instruction(), meeting);
    thread.state = Thread::State::running;
  }
  warp.waiting &= ~lanes;
}

void Block::blame(unsigned index, cudaError_t code, const std::string& explanation) const {
  fail(code, explanation, "\n  at `", threads_[index].instruction().text, "`\n  in thread ",
       spell(point_at(index, launch_->block)), " of block ", spell(point_at(number_, launch_->grid)), " of ",
       demangle(launch_->kernel->name));
}

}  // namespace heddle::interpreter
