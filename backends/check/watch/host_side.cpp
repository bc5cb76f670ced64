#include <heddle/backends/check/watch/host_side.hpp>

#include <algorithm>
#include <vector>

#include <heddle/backends/check/backend.hpp>
#include <heddle/backends/check/report/bugs.hpp>

namespace heddle::detail::check {

constinit Awaited awaited = {};

const Bug& stray_access(const Region* nearest) {
  return nearest != nullptr && nearest->is_freed ? bugs::use_after_free : bugs::overrun;
}

std::uintptr_t first_stray(const Region* nearest, Extent extent) {
  const bool starts_inside = nearest != nullptr && !nearest->is_freed && nearest->extent.holds(extent.start);
  const std::uintptr_t end = starts_inside ? nearest->extent.start + nearest->extent.bytes : 0;
  return extent.holds(end) ? end : extent.start;
}

const Bug& race_of(const DeviceOperation& one, const DeviceOperation& other) {
  return one.is_submitted_with(other) ? bugs::race_of_nodes : bugs::race_of_instances;
}

bool HostSide::is_plainly_lawful(Extent extent) const {
  if (!arena.memory.holds(extent.start) || has_open_work_) return false;
  const Region* const region = heap_.holder(extent);
  return region != nullptr && region->kind != gpu::MemoryKind::device;
}

void HostSide::access(Extent extent, Use use, std::uintptr_t code) {
  std::uintptr_t address = 0;
  if (arena.memory.holds(extent.start)) {
    access_arena(extent, use, nullptr, code);
  } else if (const PendingCopy* const pending = pending_copy_in(extent, address)) {
    report(bugs::early_host, address, use, nullptr, code, &pending->copy, make_record(0, Use::write, 0));
  }
}

void HostSide::access_by_node(Extent extent, Use use, const DeviceOperation& host_node, std::uintptr_t code) {
  if (arena.memory.holds(extent.start)) access_arena(extent, use, &host_node, code);
}

void HostSide::access_arena(Extent extent, Use use, const DeviceOperation* own, std::uintptr_t code) {
  const Region* const region = heap_.holder(extent);
  if (region != nullptr && region->kind == gpu::MemoryKind::device)
    report(bugs::host_on_device, extent.start, use, own, code);
  else
    check(extent, use, own, code);
}

const Region* HostSide::check(Extent extent, Use use, const DeviceOperation* own, std::uintptr_t code) {
  if (extent.bytes == 0 || !arena.memory.holds(extent.start)) return nullptr;
  const Region* const region = heap_.holder(extent);
  if (region == nullptr) {
    const Region* const nearest = heap_.nearest(extent.start);
    report(stray_access(nearest), first_stray(nearest, extent), use, own, code);
    return nullptr;
  }
  const Record settled = own != nullptr ? history_.settled_for(*own) << stamp_shift : make_record(1, Use::read, 0);
  const auto concurrent = [&](Record record) {
    return record >= settled ? history_.concurrent(stamp_of(record), own) : nullptr;
  };
  bool is_reported = false;
  heap_.for_cells(*region, extent, [&](ShadowCell& cell, Extent bytes) {
    for (const Record record : {cell.write, cell.others[0], cell.others[1]}) {
      const DeviceOperation* const other = conflict(use_of(record), use) && !is_reported ? concurrent(record) : nullptr;
      if (other == nullptr) continue;
      report(own != nullptr ? race_of(*own, *other) : bugs::early_host, bytes.start, use, own, code, other, record);
      is_reported = true;
    }
    if (own == nullptr) return;
    const Record record = make_record(own->first, use, 0);
    if (writes(use))
      cell = {record, {}};
    else
      cell.others[concurrent(cell.others[0]) != nullptr ? 1 : 0] = record;
  });
  return region;
}

void HostSide::copy(const DeviceOperation& copy, Extent to, Extent from, const std::function<void()>& move) {
  const std::uintptr_t code = key_of(copy.trace);
  const Region* const source = check(from, Use::read, &copy, code);
  const Region* const destination = check(to, Use::write, &copy, code);
  move();
  if (source == nullptr || destination == nullptr) return;

  std::vector<Extent> unwritten;
  heap_.for_cells(*source, from, [&](const ShadowCell& cell, Extent bytes) {
    if (cell.write != never_written || !is_poison(bytes)) return;
    if (source->kind != gpu::MemoryKind::device && bytes.bytes < 4) return;  // The host may have written just that.
    const std::uintptr_t start = bytes.start - from.start + to.start;
    if (unwritten.empty() || unwritten.back().start + unwritten.back().bytes != start) unwritten.push_back({start, 0});
    unwritten.back().bytes += bytes.bytes;
  });
  for (const Extent extent : unwritten) heap_.wipe(*destination, extent);
}

void HostSide::report(const Bug& bug, std::uintptr_t address, Use use, const DeviceOperation* own, std::uintptr_t code,
                      const DeviceOperation* other, Record others_access) {
  if ((own != nullptr && own->filter.hides(bug)) || (other != nullptr && other->filter.hides(bug))) return;
  if (!reporter_.is_new(bug, code, site_of(others_access))) return;
  std::vector<ReportedAccess> accesses = {
      own != nullptr ? own->access_of(make_record(own->first, use, 0), true)
                     : ReportedAccess{check::name_of(use) + std::string(" by the host"), trace_here(code)}};
  if (other != nullptr) accesses.push_back(other->access_of(others_access, true));
  if (&bug == &bugs::use_after_free) accesses.push_back({"freed", heap_.nearest(address)->freed_at});
  reporter_.report(bug, own != nullptr ? own->title() : "", name_of(address), accesses);
}

/// A later copy to the same start replaces an earlier one, so a loop without fences does not make this grow.
void HostSide::expect(const DeviceOperation& copy, Extent to, Extent from) {
  for (const auto& [extent, use] : {std::pair(from, Use::read), std::pair(to, Use::write)}) {
    std::uintptr_t address = 0;
    const PendingCopy* const pending = pending_copy_in(extent, address);
    if (pending != nullptr && pending->copy.instance != copy.instance && !copy.comes_after(pending->copy))
      report(bugs::race_of_instances, address, use, &copy, key_of(copy.trace), &pending->copy,
             make_record(0, Use::write, 0));
  }
  if (to.bytes == 0 || arena.memory.holds(to.start)) return;
  pending_copies_.insert_or_assign(to.start, PendingCopy{to.bytes, copy});
  bound(to);
}

const HostSide::PendingCopy* HostSide::pending_copy_in(Extent extent, std::uintptr_t& address) const {
  const auto after = pending_copies_.lower_bound(extent.start + extent.bytes);
  if (after == pending_copies_.begin()) return nullptr;
  const auto& [start, pending] = *std::prev(after);
  address = std::max(start, extent.start);
  return extent.overlaps({start, pending.bytes}) ? &pending : nullptr;
}

void HostSide::bound(Extent extent) {
  const bool is_first = awaited.bytes == 0;
  const std::uintptr_t end = std::max(extent.start + extent.bytes, is_first ? 0 : awaited.start + awaited.bytes);
  awaited.start = is_first ? extent.start : std::min<std::uintptr_t>(extent.start, awaited.start);
  awaited.bytes = end - awaited.start;
}

void HostSide::await(const Frontier* reached, std::uint64_t oldest) {
  history_.await(reached, oldest);
  has_open_work_ = oldest != ~std::uint64_t{0} || !history_.is_all_awaited();
  std::erase_if(pending_copies_, [&](const auto& entry) {
    const DeviceOperation& copy = entry.second.copy;
    return reached == nullptr || copy.position < reached->end_of(copy.instance);
  });
  awaited.bytes = 0;
  for (const auto& [start, pending] : pending_copies_) bound({start, pending.bytes});
}

Region& HostSide::view_at(Extent extent) {
  if (arena.memory.holds(extent.start)) return *heap_.holder(extent);
  return host_views_[extent.start] = {.extent = extent};
}

std::string HostSide::name_of(std::uintptr_t address) const {
  if (arena.memory.holds(address)) {
    const Region* const region = heap_.nearest(address);
    if (region == nullptr) return "no allocation is near";
    constexpr const char* spaces[] = {CheckSpace::name(), CheckSharedSpace::name(), CheckHostPinnedSpace::name()};
    return region->name(address) + ", in the " + spaces[static_cast<int>(region->kind)] + " memory space" +
           (names_devices && region->device >= 0 ? " of device " + std::to_string(region->device) : "");
  }
  const auto after = host_views_.upper_bound(address);
  if (after != host_views_.begin() && std::prev(after)->second.extent.holds(address))
    return std::prev(after)->second.name(address) + ", in the Host memory space";
  return "host memory that is no View's: an object behind `this`, a reference or a pointer, a std::vector, or a global";
}

}  // namespace heddle::detail::check
