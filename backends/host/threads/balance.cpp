#include <heddle/backends/host/threads/balance.hpp>

#include <numeric>
#include <span>

#include <heddle/backends/host/threads/fork_decision.hpp>

namespace heddle::detail::host {

Balance::Balance(const Session& session, const Launch& launch, const CostHistory& history, std::uint64_t granules,
                 WorkerTimers timers)
    : session_(session), uneven_(launch.instance->uneven), history_(history), timers_(timers) {
  // Copies and fills are left alone: all of them have one history, and they place pages.
  const bool is_kernel = launch.flat || launch.coarse || launch.box != nullptr;
  if (!is_kernel || launch.always_forks || launch.dynamic || launch.rotates) return;
  if (granules / 2 < static_cast<unsigned>(session.threads())) return;
  if (uneven_ != nullptr) {
    if (const auto found = uneven_->shares.find(&history); found != uneven_->shares.end()) {
      shares_ = &found->second;
      borders_ = shares_->borders(granules);
      if (!timers_) timers_ = WorkerTimers(memory_.emplace(WorkerTimers::bytes(session.threads())));
    }
  }
  if (timers_) start_ = ticks();
}

void Balance::forget() {
  if (shares_ != nullptr) uneven_->shares.erase(&history_);
}

void Balance::learn() {
  const std::uint64_t fork = session_.fork_ticks();
  if (start_ == 0 || (shares_ == nullptr && ticks() - start_ < 5 * fork)) return;
  const auto threads = static_cast<unsigned>(session_.threads());
  if (threads < 2 || timers_.workers() != threads) return forget();
  const Scratch memory(threads * sizeof(std::uint64_t));
  const std::span times(reinterpret_cast<std::uint64_t*>(memory.data()), threads);
  for (unsigned worker = 0; worker < threads; ++worker) times[worker] = timers_.part(worker);
  const std::uint64_t work = std::accumulate(times.begin(), times.end(), std::uint64_t{0});
  if (work >= WorkerTimers::never_cheap / 2) return forget();
  if (work <= ForkCost(fork, threads).expensive()) return;  // So short a launch says nothing of the long ones.
  if (shares_ == nullptr) {
    if (!Shares::are_uneven(times, fork)) return;
    if (uneven_ == nullptr) uneven_ = new UnevenKernels;
    shares_ = &uneven_->shares.try_emplace(&history_, session_.threads()).first->second;
  }
  if (!shares_->learn(times, fork)) forget();
}

}  // namespace heddle::detail::host
