// One fork's hold on its kernel's Shares.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/backends/host/threads/session.hpp>
#include <heddle/backends/host/threads/shares.hpp>
#include <heddle/backends/host/threads/timers.hpp>

namespace heddle::detail::host {

/// It takes the Shares out of the history for as long as it lives, so a launch on another instance finds none.
class Balance {
 public:
  /// `timers` are those that the fork has in any case, if any.
  Balance(const Session& session, const Launch& launch, CostHistory& history, std::uint64_t granules,
          WorkerTimers timers);
  Balance(const Balance&) = delete;
  Balance& operator=(const Balance&) = delete;
  ~Balance();

  /// As Shares::borders.
  const std::uint64_t* borders() const { return borders_; }
  /// A kernel that has Shares is timed on every fork.
  WorkerTimers timers() const { return timers_; }
  /// Call when the fork has ended.
  void learn();

 private:
  const Session& session_;
  CostHistory& history_;
  WorkerTimers timers_;
  std::optional<Scratch> memory_;
  std::unique_ptr<Shares> shares_;
  const std::uint64_t* borders_ = nullptr;
  std::uint64_t start_ = 0;  ///< 0 if there is nothing to learn.
};

}  // namespace heddle::detail::host
