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
  /// Times nothing.
  WorkerTimers() = default;
  explicit WorkerTimers(const Scratch& memory) : timers_(reinterpret_cast<Elapsed*>(memory.data())) {}
  static std::size_t bytes(int workers) { return sizeof(Elapsed) * (static_cast<unsigned>(workers) + 1); }

  template <class Work>
  void time(int worker, int workers, const Work& work) const {
    const std::uint64_t start = timers_ != nullptr ? ticks() : 0;
    work();
    if (timers_ == nullptr) return;
    constexpr std::uint64_t never_cheap = std::uint64_t{1} << 48;
    timers_[worker + 1].ticks = this_worker.keeps_place ? never_cheap : ticks() - start;
    if (worker == 0) timers_[0].ticks = static_cast<unsigned>(workers);
  }

  /// The work of all, less what fetching the kernel into each cache costs. The other workers' lines are read only
  /// if the caller's own part does not show the total to be above `enough`.
  std::uint64_t total(std::uint64_t enough) const {
    constexpr std::uint64_t cold_start = 600;
    const std::uint64_t workers = timers_[0].ticks;
    const auto part = [&](std::uint64_t w) { return std::max(timers_[w + 1].ticks, cold_start) - cold_start; };
    if (part(0) * workers > enough) return part(0) * workers;
    std::uint64_t sum = 0;
    for (std::uint64_t w = 0; w < workers; ++w) sum += part(w);
    return sum;
  }

 private:
  Elapsed* timers_ = nullptr;  ///< The first holds the number of workers.
};

}  // namespace heddle::detail::host
