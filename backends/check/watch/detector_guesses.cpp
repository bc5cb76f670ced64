// Tells the plain read that starts a compare-and-exchange loop from one that races with atomic writes.
//
// The exchange comes after the read, and a thread that leaves its loop early makes none. So a read is judged by its
// place in the code, when the launch ends.
#include <heddle/backends/check/watch/detector.hpp>

#include <utility>

namespace heddle::detail::check {

void Detector::note_guesses(Extent extent) {
  const Region* const region = arena.memory.holds(extent.start) ? heap_.holder(extent) : nullptr;
  if (region == nullptr) return;
  heap_.for_cells(*region, extent, [&](const ShadowCell& cell, Extent /*bytes*/) {
    for (const Record other : cell.others) {
      if (stamp_of(other) >= order_.operation().first && use_of(other) == Use::read &&
          order_.distance(*strand_, stamp_of(other), region->is_internal) == Distance::ordered) {
        guess_sites_.insert(site_of(other));
      }
    }
  });
}

void Detector::suspect(const Access& access, const Race& race) {
  const Record own = make_record(access.stamp, access.use, access.code);
  const Record read = access.use == Use::read ? own : race.other, write = access.use == Use::read ? race.other : own;
  // A loop may be inlined in several places, and every thread may leave one of them before its exchange.
  if (use_of(write) == Use::exchange && race.distance != Distance::instance) return;
  const std::pair sites(site_of(read), site_of(write));
  if (guess_sites_.contains(sites.first) || suspects_.contains(sites) || hides(access, race)) return;
  suspects_.emplace(sites, describe(access, race, true));
}

void Detector::report_suspects() {
  const Unwatched unwatched;
  for (const auto& [sites, finding] : std::exchange(suspects_, {})) {
    if (!guess_sites_.contains(sites.first) && reporter_.is_new(*finding.bug, sites.first, sites.second))
      reporter_.report(*finding.bug, order_.operation().title(), finding.memory, finding.accesses);
  }
}

}  // namespace heddle::detail::check
