// The launches and copies that the host may not have waited for, and which thread each stamp belongs to.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <heddle/backends/check/entry.hpp>
#include <heddle/backends/check/frontier.hpp>
#include <heddle/backends/check/report/reporter.hpp>
#include <heddle/backends/check/watch/node_set.hpp>
#include <heddle/backends/check/watch/record.hpp>
#include <heddle/backends/gpu/kernel.hpp>

namespace heddle::detail::check {

/// Identifies a thread, and a moment in its run.
struct Who {
  std::uint64_t iteration;  ///< In a kernel of teams, the team.
  unsigned block, rank;
  unsigned tick;  ///< The thread's own time, which each synchronisation advances.
};

/// Stamps for `ticks_per_span` ticks of each thread of a block, or for one tick of one iteration.
struct StampSpan {
  Stamp first;
  Who who;
};
inline constexpr unsigned ticks_per_span = 16;

/// A launch or a copy. Its first stamp is the engine's; one for each iteration follows unless it has teams; then spans.
struct DeviceOperation {
  const char* name;
  std::string label;
  const void* kernel_type = nullptr;  ///< As in a Call, if it runs a program's functor.
  ReportFilter filter{};

  unsigned instance = 0;
  std::uint64_t position = 0;                 ///< In its instance's stream.
  std::uint64_t queued_at = 0;                ///< In the host's time.
  std::shared_ptr<const Frontier> follows{};  ///< The work of other streams that its own has waited for, if any.

  Trace trace{};                       ///< Of the call that queued it.
  const KernelEntry* entry = nullptr;  ///< Null for a copy or a host node.
  std::shared_ptr<const void> body{};
  gpu::Grid grid{};

  int device = -1;

  // Of a graph's node. Those of one submission share their instance and their time.
  std::size_t node = 0;
  std::shared_ptr<const NodeSet> ancestors{};

  Stamp first = 0, end = 0;
  std::vector<StampSpan> spans{};
  std::uint64_t awaited_at = ~std::uint64_t{0};

  bool is_submitted_with(const DeviceOperation& other) const {
    return ancestors != nullptr && queued_at == other.queued_at;
  }
  /// Whether its stream has waited for the other, which is of another.
  bool comes_after(const DeviceOperation& other) const {
    return follows != nullptr && other.position < follows->end_of(other.instance);
  }
  std::string title() const;
  /// One of its accesses, for a report. The launch's own trace is appended to the access's.
  ReportedAccess reported_access(std::string what, Trace access) const;
  /// Adds its own trace, for an access that has none of the user's code behind it.
  Trace traced(Trace access) const;
  Stamp stamp_of(std::uint64_t iteration) const { return first + 1 + iteration; }
  /// False if the stamp is the engine's, or its span is no longer kept.
  bool find(Stamp stamp, Who& who) const;
  std::string name_of(const Who& who) const;
  /// One of its accesses. `in_full` names the operation and its instance too.
  ReportedAccess access_of(Record record, bool in_full) const;
};

const char* name_of(Use use);

class History {
 public:
  /// Advances the host's time.
  std::uint64_t now() { return ++time_; }

  /// Gives the operation its first stamps. It stays where it is until it is forgotten.
  DeviceOperation& begin(DeviceOperation operation);
  /// More stamps for the latest operation.
  Stamp take(DeviceOperation& operation, std::uint64_t count);
  bool is_short_of_stamps() const { return next_ > stamp_limit / 2; }
  void restart();

  /// The host has waited for what has run up to a frontier, or for all if that is null. No work that was queued before
  /// `oldest` is left to run.
  void await(const Frontier* reached, std::uint64_t oldest);
  bool is_all_awaited() const;

  /// The operation with this stamp if nothing orders it before `own`, or else null. A null `own` is the host, now.
  const DeviceOperation* concurrent(Stamp stamp, const DeviceOperation* own) const;
  /// All stamps below the result are ordered before the operation.
  Stamp settled_for(const DeviceOperation& operation) const;

 private:
  std::map<unsigned, std::deque<DeviceOperation>> instances_;
  std::uint64_t time_ = 0;
  Stamp next_ = 1;
};

}  // namespace heddle::detail::check
