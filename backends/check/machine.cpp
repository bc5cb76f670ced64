#include <heddle/backends/check/machine.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <exception>
#include <utility>

#include <heddle/backends/check/stack.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/worker.hpp>

namespace heddle::detail {
namespace check {

constinit thread_local bool emulating __attribute__((tls_model("initial-exec"))) = false;
constinit Place here = {};

namespace {

constexpr std::size_t resident_blocks = 4;
constinit Machine* running = nullptr;

}  // namespace

struct Machine::Fiber {
  std::unique_ptr<Stack> stack;
  host::Context context;
  Block* block = nullptr;
};

struct Machine::Block {
  /// What a thread brought to a meeting of some of its warp.
  struct Offer {
    Fiber* fiber;
    const void* from;
    void* to;
    std::size_t bytes;
    unsigned mask, source;
  };

  unsigned number = 0, unfinished = 0;
  Shuffle waiting_threads;
  std::vector<Fiber*> at_barrier;
  std::array<unsigned, most_block_threads / gpu::warp_size> meeting{};  ///< For each warp, a mask of those that wait.
  std::array<Offer, most_block_threads> offers{};
  alignas(128) std::array<char, most_shared_bytes> shared{};
};

Machine::Machine(Dice& dice) : dice_(dice), blocks_(resident_blocks), caller_(std::make_unique<Fiber>()) {}
Machine::~Machine() = default;

void Machine::run(const Call& call, const Entry& entry, const gpu::Grid& grid, const void* body, const void* functor) {
  call_ = &call;
  entry_ = &entry;
  body_ = body;
  functor_ = functor;
  grid_ = grid;
  waiting_blocks_ = Shuffle(grid.blocks, dice_);
  for (Block& block : blocks_) admit(block);

  const WorkerState outside = std::exchange(this_worker, {.call = &call, .in_kernel = true});
  running = this;
  emulating = true;
  current_ = caller_.get();
  current_->context.adopt_caller();
  switch_away();
  emulating = false;
  this_worker = outside;
}

void Machine::admit(Block& block) {
  if (waiting_blocks_.done()) return;
  block.number = waiting_blocks_.take();
  block.unfinished = grid_.threads * grid_.lanes;
  block.waiting_threads = Shuffle(block.unfinished, dice_);
  std::memset(block.shared.data(), unwritten_byte, grid_.shared_bytes);
  starting_.push_back(&block);
}

void Machine::fiber_loop(void* erased) noexcept {
  Machine& machine = *static_cast<Machine*>(erased);
  for (;;) {
    try {
      machine.run_threads();
    } catch (const std::exception& error) {
      fail_fatally({machine.call_->name, " ", machine.call_->label,
                    ": a kernel on a device cannot throw, but this one threw ", Label(error.what())});
    }
    machine.idle_.push_back(machine.current_);
    machine.switch_away();
  }
}

/// Begins the threads of one block, one after the other, for as long as other fibers have left it some.
void Machine::run_threads() {
  Block& block = *starting_[dice_.below(starting_.size())];
  current_->block = &block;
  const int lane_bits = std::countr_zero(grid_.lanes);
  while (!block.waiting_threads.done()) {
    const unsigned rank = block.waiting_threads.take();
    if (block.waiting_threads.done()) std::erase(starting_, &block);
    here = {rank & (grid_.lanes - 1), grid_.lanes, rank >> lane_bits, grid_.threads, block.number, grid_.blocks,
            block.shared.data()};
    entry_->run(body_, functor_);
    if (--block.unfinished == 0) return admit(block);
    open_barrier_if_full(block);
  }
}

void Machine::open_barrier_if_full(Block& block) {
  if (block.at_barrier.size() != block.unfinished) return;
  ready_.insert(ready_.end(), block.at_barrier.begin(), block.at_barrier.end());
  block.at_barrier.clear();
}

void Machine::barrier() {
  Block& block = *current_->block;
  block.at_barrier.push_back(current_);
  open_barrier_if_full(block);
  switch_away();
}

void Machine::meet(unsigned mask, const void* from, void* to, std::size_t bytes, unsigned source) {
  Block& block = *current_->block;
  const unsigned rank = here.thread * here.lanes + here.lane, own = rank % gpu::warp_size;
  if ((mask >> own & 1) == 0 || (bytes != 0 && (source >= gpu::warp_size || (mask >> source & 1) == 0)))
    fail_fatally({call_->name, " ", call_->label, ": a shuffle's mask leaves out its own thread or its source"});
  Block::Offer* const offers = &block.offers[rank - own];
  offers[own] = {current_, from, to, bytes, mask, source};

  unsigned& meeting = block.meeting[rank / gpu::warp_size];
  meeting |= 1U << own;
  const auto all_in_mask = [&](const auto& holds) {
    for (unsigned left = mask; left != 0; left &= left - 1) {
      if (!holds(offers[std::countr_zero(left)])) return false;
    }
    return true;
  };
  if ((meeting & mask) == mask &&
      all_in_mask([&](const Block::Offer& offer) { return offer.mask == mask && offer.bytes == bytes; })) {
    meeting &= ~mask;
    all_in_mask([&](const Block::Offer& offer) {
      if (bytes != 0) std::memcpy(offer.to, offers[offer.source].from, bytes);
      ready_.push_back(offer.fiber);
      return true;
    });
  }
  switch_away();
}

void Machine::yield() {
  ready_.push_back(current_);
  switch_away();
}

void Machine::before_atomic(bool writes) {
  atomics_ += writes ? 1 : 0;
  if (dice_.below(8) == 0) yield();
}

/// Goes on with a thread that is ready, or begins a new one, or returns to the caller of `run` if all have ended.
void Machine::switch_away() {
  Fiber* next = caller_.get();
  if (!starting_.empty() && (ready_.empty() || dice_.below(2) == 0)) {
    next = idle_fiber();
  } else if (!ready_.empty()) {
    next = std::exchange(ready_[dice_.below(ready_.size())], ready_.back());
    ready_.pop_back();
  } else if (idle_.size() != fibers_.size()) {
    report_deadlock();
  }
  if (next == current_) return;
  const Place own = here;
  std::exchange(current_, next)->context.switch_to(next->context);
  here = own;
}

Machine::Fiber* Machine::idle_fiber() {
  if (idle_.empty()) {
    Fiber& fiber = *fibers_.emplace_back(std::make_unique<Fiber>());
    fiber.stack = std::make_unique<Stack>();
    // Staggered, or the tops of all stacks would share one cache set.
    fiber.context.prepare(fiber.stack->start(), Stack::bytes - fibers_.size() % 32 * 64, fiber_loop, this);
    return &fiber;
  }
  Fiber* const fiber = idle_.back();
  idle_.pop_back();
  return fiber;
}

void Machine::report_deadlock() const {
  const Block& block = *std::ranges::find_if(blocks_, [](const Block& one) { return one.unfinished != 0; });
  const std::size_t in_barrier = block.at_barrier.size();
  fail_fatally({call_->name, " ", call_->label, ": a GPU would hang here. Of the ", grid_.threads * grid_.lanes,
                " threads and lanes of a team, ", in_barrier, " wait at a barrier and ", block.unfinished - in_barrier,
                " for others of their warp. All must reach the same barriers and collectives"});
}

void meet(unsigned mask, const void* from, void* to, std::size_t bytes, unsigned source) {
  running->meet(mask, from, to, bytes, source);
}
void before_atomic(bool writes) { running->before_atomic(writes); }

}  // namespace check

void simt::barrier() { check::running->barrier(); }
void simt::pause() { check::running->yield(); }

}  // namespace heddle::detail
