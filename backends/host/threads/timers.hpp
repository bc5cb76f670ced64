// Measures the work of a fork.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/worker.hpp>

namespace heddle::detail::host {

/// Times each worker's part of a fork, on a cache line of its own.
class WorkerTimers {
  struct alignas(64) Elapsed {
    std::uint64_t ticks;
  };

 public:
  /// The time that is recorded if the kernel depends on which thread runs an iteration, so that it always forks.
  static constexpr std::uint64_t never_cheap = std::uint64_t{1} << 48;

  /// Times nothing.
  WorkerTimers() = default;
  explicit WorkerTimers(const Scratch& memory) : timers_(reinterpret_cast<Elapsed*>(memory.data())) {}
  static std::size_t bytes(int workers) { return sizeof(Elapsed) * (static_cast<unsigned>(workers) + 1); }
  explicit operator bool() const { return timers_ != nullptr; }

  template <class Work>
  void time(int worker, int workers, const Work& work) const {
    const std::uint64_t start = timers_ != nullptr ? ticks() : 0;
    work();
    if (timers_ == nullptr) return;
    timers_[worker + 1].ticks = this_worker.keeps_place ? never_cheap : ticks() - start;
    if (worker == 0) timers_[0].ticks = static_cast<unsigned>(workers);
  }

  std::uint64_t workers() const { return timers_[0].ticks; }
  /// One worker's time, less what fetching the kernel into its cache costs.
  std::uint64_t part(std::uint64_t worker) const {
    constexpr std::uint64_t cold_start = 600;
    return std::max(timers_[worker + 1].ticks, cold_start) - cold_start;
  }
  std::uint64_t slowest() const {
    std::uint64_t most = 0;
    for (std::uint64_t w = 0; w < workers(); ++w) most = std::max(most, part(w));
    return most;
  }
  /// The work of all. The other workers' lines are read only if the caller's own part does not show the total to be
  /// above `enough`.
  std::uint64_t total(std::uint64_t enough) const {
    if (part(0) * workers() > enough) return part(0) * workers();
    std::uint64_t sum = 0;
    for (std::uint64_t w = 0; w < workers(); ++w) sum += part(w);
    return sum;
  }

 private:
  Elapsed* timers_ = nullptr;  ///< The first holds the number of workers.
};

}  // namespace heddle::detail::host
