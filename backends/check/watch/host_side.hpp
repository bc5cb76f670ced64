// Checks what the host does to the device's memory: its own accesses, and the copies that it queues.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include <heddle/backends/check/report/reporter.hpp>
#include <heddle/backends/check/watch/heap.hpp>
#include <heddle/backends/check/watch/history.hpp>

namespace heddle::detail::check {

/// The bug in an access that no live region holds, and the first of its bytes that lies outside.
const Bug& stray_access(const Region* nearest);
std::uintptr_t first_stray(const Region* nearest, Extent extent);
/// The bug in a conflict between two operations.
const Bug& race_of(const DeviceOperation& one, const DeviceOperation& other);

class HostSide {
 public:
  HostSide(Heap& heap, History& history, Reporter& reporter) : heap_(heap), history_(history), reporter_(reporter) {}

  /// Whether an access is lawful whatever work is queued. Needs no lock.
  bool is_plainly_lawful(Extent extent) const;
  /// All queued work must have run, if the extent is in the arena.
  void access(Extent extent, Use use, std::uintptr_t code);
  void access_by_node(Extent extent, Use use, const DeviceOperation& host_node, std::uintptr_t code);

  void note_queued() { has_open_work_ = true; }
  /// For a copy that is being queued, either end of which may be ordinary host memory.
  void expect(const DeviceOperation& copy, Extent to, Extent from);
  /// As History::await; `oldest` is the greatest time if no work is left to run.
  void await(const Frontier* reached, std::uint64_t oldest);
  /// Checks a copy, or with no source a fill, and has `move` carry it out.
  void copy(const DeviceOperation& copy, Extent to, Extent from, const std::function<void()>& move);

  /// Gives the region of a new View, which may be on the host.
  Region& view_at(Extent extent);
  void forget_view(const void* data) { host_views_.erase(address_of(data)); }
  std::string name_of(std::uintptr_t address) const;

  bool names_devices = false;  ///< In reports, once there are several.

 private:
  /// A copy to ordinary host memory that the host has not yet waited for.
  struct PendingCopy {
    std::size_t bytes;
    DeviceOperation copy;
  };

  // In these, `own` is the copy or host node that makes the access, or null for the host itself.
  void access_arena(Extent extent, Use use, const DeviceOperation* own, std::uintptr_t code);
  /// Reports races, and returns the region that holds the access, or null if none does.
  const Region* check(Extent extent, Use use, const DeviceOperation* own, std::uintptr_t code);
  void report(const Bug& bug, std::uintptr_t address, Use use, const DeviceOperation* own, std::uintptr_t code,
              const DeviceOperation* other = nullptr, Record others_access = nothing);
  const PendingCopy* pending_copy_in(Extent extent, std::uintptr_t& address) const;
  /// Widens `awaited` to cover the extent.
  void bound(Extent extent);

  Heap& heap_;
  History& history_;
  Reporter& reporter_;
  std::atomic<bool> has_open_work_ = false;
  std::map<std::uintptr_t, PendingCopy> pending_copies_;
  std::map<std::uintptr_t, Region> host_views_;
};

}  // namespace heddle::detail::check
