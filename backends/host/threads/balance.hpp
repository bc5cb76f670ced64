// Applies a kernel's Shares to one fork, and updates them from that fork's times.
#pragma once

#include <cstdint>
#include <optional>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/backends/host/threads/session.hpp>
#include <heddle/backends/host/threads/shares.hpp>
#include <heddle/backends/host/threads/timers.hpp>

namespace heddle::detail::host {

class Balance {
 public:
  /// `timers` are those that the fork has in any case, if any.
  Balance(const Session& session, const Launch& launch, const CostHistory& history, std::uint64_t granules,
          WorkerTimers timers);
  Balance(const Balance&) = delete;
  Balance& operator=(const Balance&) = delete;

  /// As Shares::borders.
  const std::uint64_t* borders() const { return borders_; }
  /// A kernel that has Shares is timed on every fork.
  WorkerTimers timers() const { return timers_; }
  /// Call when the fork has ended.
  void learn();

 private:
  void forget();

  const Session& session_;
  UnevenKernels*& uneven_;
  const CostHistory& history_;
  WorkerTimers timers_;
  std::optional<Scratch> memory_;
  Shares* shares_ = nullptr;
  const std::uint64_t* borders_ = nullptr;
  std::uint64_t start_ = 0;  ///< 0 if there is nothing to learn.
};

}  // namespace heddle::detail::host
