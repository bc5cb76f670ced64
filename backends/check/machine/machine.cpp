#include <heddle/backends/check/machine/machine.hpp>

#include <algorithm>
#include <bit>
#include <exception>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/worker.hpp>

namespace heddle::detail {
namespace check {

constinit Place here = {};
constinit int warp_width = 32;
constinit Machine* running = nullptr;

namespace {

constinit thread_local bool emulating = false;

/// A watched launch of more blocks runs in index order, which suits the caches; the detector finds the same races in
/// any order. Only a parallel_for has so many blocks, and over a range or a box it does nothing between iterations.
constexpr unsigned most_shuffled_blocks = 256;

}  // namespace

Machine::Machine(RandomSource& random, Reporter& reporter)
    : random_(random), reporter_(reporter), blocks_(resident_blocks) {}

bool Machine::run(DeviceOperation& launch, const void* functor, Extent arguments) {
  launch_ = &launch;
  functor_ = functor;
  grid_ = launch.grid;
  has_changed_functor_ = has_failed_ = false;
  in_lock_step_ = warp_width == 64;
  known_waits_.clear();
  in_order_ = detector != nullptr && !in_lock_step_ && !grid_.has_teams && grid_.blocks > most_shuffled_blocks;
  waiting_blocks_ = in_order_ ? Permutation(grid_.blocks) : Permutation(grid_.blocks, random_);
  if (detector != nullptr) detector->begin(launch, arguments);
  first_stamp_ = launch.stamp_of(0);
  for (Block& block : blocks_) admit(block);

  const Call call{launch.name, launch.label};
  const WorkerState outside = std::exchange(this_worker, {.call = &call, .in_kernel = true});
  running = this;
  emulating = true;
  current_ = &caller_;
  current_->context.adopt_caller();
  switch_away();
  emulating = false;
  running = nullptr;
  this_worker = outside;
  if (detector != nullptr) detector->end();
  return has_changed_functor_;
}

void Machine::admit(Block& block) {
  if (waiting_blocks_.done()) return;
  block.number = waiting_blocks_.take();
  block.unfinished = grid_.threads * grid_.lanes;
  block.is_broken = false;
  block.waiting_threads = in_order_ ? Permutation(block.unfinished) : Permutation(block.unfinished, random_);
  if (detector != nullptr) {
    const auto slot = static_cast<std::size_t>(&block - blocks_.data());
    block.running_block = &detector->admit(slot, block.number);
    block.shared = detector->shared_memory(slot);
  } else {
    block.shared = block.unwatched_shared.data();
    poison({address_of(block.shared), grid_.shared_bytes});
  }
  starting_.push_back(&block);
}

void Machine::fiber_loop(void* erased) noexcept {
  Machine& machine = *static_cast<Machine*>(erased);
  for (;;) {
    try {
      machine.run_threads();
    } catch (const std::exception& error) {
      hook_state.busy = true;
      fail_fatally({machine.launch_->name, " ", Label(machine.launch_->label),
                    ": a kernel on a device cannot throw, but this one threw ", Label(error.what())});
    }
    machine.current_->block = nullptr;
    machine.idle_.push_back(machine.current_);
    machine.switch_away();
  }
}

/// Runs the threads of one block, one after the other, for as long as other fibers have left it some.
void Machine::run_threads() {
  Block& block = *starting_[in_order_ ? 0 : random_.below(starting_.size())];
  current_->block = &block;
  current_->strand.running_block = block.running_block;
  here = {{}, {grid_.lanes, grid_.threads, 1}, {block.number, 0, 0}, {grid_.blocks, 1, 1}, block.shared, no_iteration};
  start_thread();
  kernel_state.stack = {address_of(current_->stack->start()), Stack::bytes};
  hook_state.busy = false;
  const bool has_changed = launch_->entry->run(launch_->body.get(), functor_);
  hook_state.busy = true;
  has_changed_functor_ = has_changed_functor_ || has_changed;
}

void Machine::start_thread() {
  Block& block = *current_->block;
  const unsigned rank = block.waiting_threads.take();
  if (block.waiting_threads.done()) [[unlikely]] {
    const Unwatched unwatched;
    std::erase(starting_, &block);
  }
  here.thread.x = rank & (grid_.lanes - 1);
  here.thread.y = rank >> std::countr_zero(grid_.lanes);
  here.entered = no_iteration;
  Strand& strand = current_->strand;
  strand.iteration = no_iteration;
  if (strand.horizon.earlier != nullptr) [[unlikely]] {
    const Unwatched unwatched;
    strand.horizon.earlier = nullptr;
  }
  strand.horizon = {.rank = rank};
  if (detector == nullptr) return;
  detector->order().leave(strand);
  detector->follow(strand);
}

/// In index order the next thread has the next iteration, so this also does the work of `leave` and `enter`.
[[gnu::always_inline]] inline bool Machine::next_thread() {
  Block& block = *current_->block;
  Strand& strand = current_->strand;
  if (here.entered == no_iteration || block.waiting_threads.left() < 2 || strand.clocks.in_use ||
      kernel_state.write_limit == 0)
    return end_thread(block);
  --block.unfinished;
  here.thread.y = strand.horizon.rank = block.waiting_threads.take_in_order();
  strand.iteration = ++here.entered;
  strand.was_paused = false;
  strand.stamp = first_stamp_ + strand.iteration;
  kernel_state.now = strand.stamp << stamp_shift;
  return true;
}

[[gnu::noinline]] bool Machine::end_thread(Block& block) {
  stop_polling();
  block.last_to_end = current_->strand.horizon.rank;
  if (--block.unfinished == 0) [[unlikely]] {
    const Unwatched unwatched;
    if (detector != nullptr) detector->dismiss(*block.running_block);
    admit(block);
    return false;
  }
  if (!block.at_barrier.empty()) [[unlikely]] {
    const Unwatched unwatched;
    report_divergence(*block.at_barrier.front(), nullptr);
  }
  if (block.waiting_threads.done()) return false;
  start_thread();
  return true;
}

void Machine::enter(std::uint64_t iteration) {
  Strand& strand = current_->strand;
  strand.iteration = iteration;
  strand.was_paused = false;
  strand.scratch_padding[0] = strand.scratch_padding[1] = 0;
  if (detector == nullptr) return;
  const Unwatched unwatched;
  if (in_order_) here.entered = iteration;
  detector->order().enter(strand);
  detector->follow(strand);
}

/// The threads of a block go on to its next team together, so that it is one team at a time.
void Machine::leave() {
  Strand& strand = current_->strand;
  const bool has_next_team = grid_.has_teams && strand.iteration + grid_.blocks < grid_.iterations;
  strand.iteration = no_iteration;
  if (detector == nullptr) return;
  stop_polling();
  if (!current_->ended_waits.empty()) [[unlikely]]
    report_waits();
  detector->order().leave(strand);
  detector->follow(strand);
  if (has_next_team) barrier(end_of_team, false, 0);
}

void Machine::yield() {
  const Unwatched unwatched;
  ready_.push_back(current_);
  switch_away();
}

void Machine::before_atomic(bool writes) {
  atomics_ += writes ? 1 : 0;
  // In lock step the hook that follows takes the turn, if there is a detector.
  if (in_lock_step_ ? detector == nullptr : random_.below(8) == 0) yield();
}

/// Goes on with a thread that is ready, or begins a new one, or returns to the caller of `run` if all have ended.
void Machine::switch_away() {
  // Threads that spin would otherwise keep a loose meeting waiting for ever.
  if (starting_.empty() && (ready_.empty() || ++turns_since_opening_ > 16 * fibers_.size())) open_loose_meetings();
  if (starting_.empty() && ready_.empty() && idle_.size() != fibers_.size()) report_deadlock();
  Fiber* next = &caller_;
  if (!starting_.empty() && (ready_.empty() || in_lock_step_ || random_.below(2) == 0))
    next = idle_fiber();
  else if (!ready_.empty())
    next = take_ready();
  Fiber& own = *current_;
  if (next != &own) {
    const Place place = here;
    const Extent stack = kernel_state.stack;
    if (detector != nullptr && &own != &caller_) detector->follow(own.strand);
    current_ = next;
    own.context.switch_to(next->context);
    here = place;
    kernel_state.stack = stack;
  }
  own.strand.was_paused = true;
  if (detector != nullptr && &own != &caller_) detector->follow(own.strand);
}

Machine::Fiber* Machine::take_ready() {
  if (!in_lock_step_) std::swap(ready_[random_.below(ready_.size())], ready_.front());
  Fiber* const fiber = ready_.front();
  ready_.pop_front();
  return fiber;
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

bool is_emulating() noexcept { return emulating; }
bool next_thread() { return running->next_thread(); }
void enter_iteration(std::uint64_t iteration) { running->enter(iteration); }
void leave_iteration() { running->leave(); }
Machine& running_for(const char* what) {
  if (!emulating) fail({what, " can be used only inside a kernel on the device"});
  return *running;
}
void before_atomic(bool writes) { running->before_atomic(writes); }

}  // namespace check

void simt::pause() { check::running->await_turn(); }

}  // namespace heddle::detail
