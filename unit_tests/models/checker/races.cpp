#include "races.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace models {
namespace {

/// A thread's last access of one kind to some bytes of a cell.
struct Record {
  Access access;
  int thread;
  unsigned bytes;  ///< A bit for each.
  std::size_t time;
};

constexpr std::uintptr_t cell_bytes = 8;
std::unordered_map<std::uintptr_t, std::vector<Record>> cells;

void add(std::vector<Record>& cell, const Record& added, const Clock& now) {
  Record* replaced = nullptr;
  for (Record& old : cell) {
    const bool conflicts = (old.bytes & added.bytes) != 0 && (old.access.writes || added.access.writes) &&
                           !(old.access.atomic && added.access.atomic);
    if (conflicts && old.time > now[old.thread]) report_fault("data race", old.access.site, added.access.site);
    if (old.thread == added.thread && old.bytes == added.bytes && old.access.writes == added.access.writes &&
        old.access.atomic == added.access.atomic)
      replaced = &old;
  }
  if (replaced != nullptr)
    *replaced = added;
  else
    cell.push_back(added);
}

}  // namespace

void note_access(const void* address, std::size_t bytes, Access access) {
  const auto first = reinterpret_cast<std::uintptr_t>(address), last = first + bytes;
  const int thread = running_thread();
  const Clock now = tick();
  for (std::uintptr_t at = first; at < last;) {
    const std::uintptr_t count = std::min(cell_bytes - at % cell_bytes, last - at);
    add(cells[at / cell_bytes], {access, thread, ((1U << count) - 1) << at % cell_bytes, now[thread]}, now);
    at += count;
  }
  if (access.writes && !access.atomic) forget_atomics(first, bytes);
}

void note_free(const void* address, std::size_t bytes, Site site) {
  note_access(address, bytes, {true, false, site});
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  for (std::uintptr_t at = first; at < first + bytes; at += cell_bytes) cells.erase(at / cell_bytes);
}

void forget_all_accesses() { cells.clear(); }

}  // namespace models
