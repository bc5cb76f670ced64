#include <heddle/backends/host/teams/fibers.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/backends/host/teams/context.hpp>
#include <heddle/backends/host/thread_exit.hpp>
#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/memory/pages.hpp>

// From the Itanium C++ ABI. Not every <cxxabi.h> declares it.
// NOLINTBEGIN
namespace __cxxabiv1 {
struct __cxa_eh_globals;
extern "C" __cxa_eh_globals* __cxa_get_globals() noexcept;
}  // namespace __cxxabiv1
// NOLINTEND

namespace heddle::detail::host {

/// A fiber's loop never ends: between rings it is parked, so reusing it costs nothing.
class Fibers::Stacks {
 public:
  struct Fiber {
    FiberContext context;
    bool returned = false;
  };

  explicit Stacks(int count)
      : fibers(static_cast<unsigned>(count)), bytes_((fibers.size() - 1) * (guard_bytes + stack_bytes)) {
    start_ = map_sparse_pages(bytes_);
    if (start_ == nullptr) refuse_memory(bytes_, "stacks for the members of a team");
    for (std::size_t f = 1; f < fibers.size(); ++f) {
      if (guard_pages(guard(f), guard_bytes) || forbid_pages(guard(f), guard_bytes)) continue;
      unmap_pages(start_, bytes_);
      refuse_memory(bytes_, "guarded stacks for the members of a team");
    }
    for (std::size_t f = 1; f < fibers.size(); ++f) {
      // Staggered, or the tops of all stacks would share one cache set.
      fibers[f].context.prepare(guard(f) + guard_bytes, stack_bytes - f % 64 * 64, loop, this);
    }
  }
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks() {
    fibers.clear();
    unmap_pages(start_, bytes_);
  }

  /// Gives back all but the top of each stack, where its fiber is parked.
  void trim(int count) const {
    constexpr std::size_t top_bytes = 64 << 10;
    for (std::size_t f = 1; f < static_cast<unsigned>(count); ++f)
      release_pages(guard(f) + guard_bytes, stack_bytes - top_bytes);
  }

  std::vector<Fiber> fibers;
  Fibers* ring = nullptr;

 private:
  [[noreturn]] static void loop(void* stacks) {
    for (;;) static_cast<Stacks*>(stacks)->ring->run_current();
  }

  char* guard(std::size_t fiber) const { return start_ + (fiber - 1) * (guard_bytes + stack_bytes); }

  std::size_t bytes_;
  char* start_ = nullptr;
};

namespace {

/// The exceptions that a thread is handling or throwing, as the ABI lays them out. Each fiber needs its own.
struct Exceptions {
  void* caught;
  unsigned uncaught;
};

constinit thread_local Fibers::Stacks* kept_stacks = nullptr;
constinit thread_local bool stacks_closed = false;

void close_kept_stacks() {
  delete std::exchange(kept_stacks, nullptr);
  stacks_closed = true;
}

}  // namespace

Fibers::Fibers(int count) : count_(count) {
  if (count == 1) return;
  at_thread_exit<close_kept_stacks>();
  stacks_.reset(std::exchange(kept_stacks, nullptr));
  if (!stacks_ || stacks_->fibers.size() < static_cast<unsigned>(count)) {
    stacks_.reset();
    stacks_ = std::make_unique<Stacks>(count);
  }
  stacks_->ring = this;
  start_ = ticks();
  exceptions_ = __cxxabiv1::__cxa_get_globals();
}

Fibers::~Fibers() {
  if (!stacks_ || stacks_closed || has_mapping_limit()) return;
  // A ring that ran for less than this for each fiber cannot have touched many new pages, so it needs no trimming.
  constexpr std::uint64_t brief_ticks = 60000;
  if (ticks() - start_ > brief_ticks * static_cast<unsigned>(count_)) stacks_->trim(count_);
  delete std::exchange(kept_stacks, stacks_.release());
}

void Fibers::run(Entry entry, const void* task) {
  entry_ = entry;
  task_ = task;
  std::for_each_n(stacks_->fibers.begin(), count_, [](Stacks::Fiber& fiber) { fiber.returned = false; });
  stacks_->fibers[0].context.adopt_caller();
  run_current();
}

void Fibers::run_current() {
  entry_(task_, current_);
  stacks_->fibers[static_cast<unsigned>(current_)].returned = true;
  yield();
}

void Fibers::yield() {
  int next = current_;
  for (int tried = 0; tried < count_; ++tried) {
    next = next + 1 < count_ ? next + 1 : 0;
    if (!stacks_->fibers[static_cast<unsigned>(next)].returned) return switch_to(next);
  }
  switch_to(0);  // All have returned.
}

void Fibers::switch_to(int fiber) {
  if (fiber == current_) return;
  FiberContext& from = stacks_->fibers[static_cast<unsigned>(std::exchange(current_, fiber))].context;
  this_worker.fiber = fiber;
  void* const exceptions = exceptions_;  // A parked fiber wakes in a later ring, when this one is gone.
  Exceptions mine;
  std::memcpy(&mine, exceptions, sizeof(mine));
  std::memset(exceptions, 0, sizeof(mine));
  from.switch_to(stacks_->fibers[static_cast<unsigned>(fiber)].context);
  std::memcpy(exceptions, &mine, sizeof(mine));
}

}  // namespace heddle::detail::host
