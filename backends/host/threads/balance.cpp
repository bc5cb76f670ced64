#include <heddle/backends/host/threads/balance.hpp>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include <heddle/backends/host/threads/fork_decision.hpp>

namespace heddle::detail::host {

Balance::Balance(const Session& session, const Launch& launch, CostHistory& history, std::uint64_t granules,
                 WorkerTimers timers)
    : session_(session), history_(history), timers_(timers) {
  // Copies and fills are left alone: all of them have one history, and they place pages.
  const bool is_kernel = launch.flat || launch.coarse || launch.box != nullptr;
  if (!is_kernel || launch.always_forks || launch.dynamic || launch.rotates) return;
  if (granules / 2 < static_cast<unsigned>(session.threads())) return;
  if (const std::atomic_ref place(history.shares); place.load(std::memory_order_relaxed) != nullptr)
    shares_.reset(place.exchange(nullptr));
  if (shares_ && shares_->threads() != session.threads()) shares_.reset();
  if (shares_) borders_ = shares_->borders(granules);
  if (shares_ && !timers_) timers_ = WorkerTimers(memory_.emplace(WorkerTimers::bytes(session.threads())));
  if (timers_) start_ = ticks();
}

Balance::~Balance() {
  if (shares_) shares_.reset(std::atomic_ref(history_.shares).exchange(shares_.release()));
}

void Balance::learn() {
  const std::uint64_t fork = session_.fork_ticks();
  if (start_ == 0 || (!shares_ && ticks() - start_ < 5 * fork)) return;
  const auto threads = static_cast<unsigned>(session_.threads());
  if (timers_.workers() != threads) return shares_.reset();
  const Scratch memory(threads * sizeof(std::uint64_t));
  const std::span times(reinterpret_cast<std::uint64_t*>(memory.data()), threads);
  for (unsigned worker = 0; worker < threads; ++worker) times[worker] = timers_.part(worker);
  const std::uint64_t work = std::accumulate(times.begin(), times.end(), std::uint64_t{0});
  if (work >= WorkerTimers::never_cheap / 2) return shares_.reset();
  if (work <= ForkCost(fork, threads).expensive()) return;  // So short a launch says nothing of the long ones.
  if (!shares_ && Shares::are_uneven(times, fork)) shares_ = std::make_unique<Shares>(session_.threads());
  if (shares_ && !shares_->learn(times, fork)) shares_.reset();
}

}  // namespace heddle::detail::host
