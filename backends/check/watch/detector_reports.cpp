// Puts what the detector finds into words.
#include <heddle/backends/check/watch/detector.hpp>

#include <heddle/backends/check/report/bugs.hpp>

namespace heddle::detail::check {

using std::to_string;

std::string Detector::refused_scratch() const {
  const RunningBlock& running_block = *strand_->running_block;
  if (running_block.refused_bytes == 0) return "";
  const auto& asked = order_.operation().grid.scratch_asked;
  return "the team asked for " + to_string(asked[0]) + " bytes of scratch at level 0 and " + to_string(asked[1]) +
         " at level 1; it wanted " + to_string(running_block.refused_bytes) + " when " +
         to_string(running_block.left_bytes) + " were left, and got a null pointer";
}

std::string Detector::name_of_memory(std::uintptr_t address) const {
  if (!arena.memory.holds(address)) {
    if (address >= lowest_address) return host_.name_of(address);
    return refused_scratch().empty() ? "the address " + to_string(address) : refused_scratch();
  }
  const Region* const region = heap_.nearest(address);
  if (region == nullptr || !region->is_internal) return host_.name_of(address);
  for (int level = 0; level < 2; ++level) {
    const Extent scratch = strand_->running_block->scratch[level];
    if (order_.operation().grid.has_teams && heap_.nearest(scratch.start) == region && address >= scratch.start) {
      return "team scratch of level " + to_string(level) + ", byte " + to_string(address - scratch.start) + " of " +
             to_string(order_.operation().grid.scratch_asked[level]);
    }
  }
  return "the launch's own working memory, byte " + to_string(address - region->extent.start);
}

ReportedAccess Detector::own_access(Use use, Trace trace) const {
  const DeviceOperation& operation = order_.operation();
  const RunningBlock& running_block = *strand_->running_block;
  const Who who = {operation.grid.has_teams ? running_block.team : strand_->iteration, running_block.block,
                   strand_->horizon.rank, 0};
  return operation.reported_access(name_of(use) + (" by " + operation.name_of(who)), std::move(trace));
}

void Detector::report(const Bug& bug, std::uintptr_t address, Use use, std::uintptr_t code) {
  if (is_muted_ || order_.operation().filter.suppresses(bug)) return;
  if (!reporter_.is_new(bug, code, address_of(order_.operation().entry))) return;  // Kernels may share the code.
  std::vector<ReportedAccess> accesses = {own_access(use, trace_here(code))};
  if (&bug == &bugs::wrong_device) accesses[0].what += " on device " + to_string(order_.operation().device);
  if (&bug == &bugs::use_after_free) accesses.push_back({"freed", heap_.nearest(address)->freed_at});
  reporter_.report(bug, order_.operation().title(), name_of_memory(address), accesses);
}

const DeviceOperation& Detector::operation_of(const Race& race) const {
  const DeviceOperation& own = order_.operation();
  return race.distance == Distance::instance ? *history_.concurrent(stamp_of(race.other), &own) : own;
}

const Bug& Detector::bug_of(const Access& access, const Race& race) const {
  if (race.distance == Distance::instance) return race_of(order_.operation(), operation_of(race));
  if (is_atomic(access.use) || is_atomic(use_of(race.other))) return bugs::race_with_atomic;
  if (order_.has_fences(*strand_, stamp_of(race.other), access.in_engine)) return bugs::broken_hand_off;
  if (!order_.operation().grid.has_teams) return bugs::race_of_iterations;
  if (race.distance == Distance::team) return bugs::race_of_teams;
  return race.distance == Distance::thread ? bugs::race_of_threads : bugs::race_of_lanes;
}

bool Detector::hides(const Access& access, const Race& race) const {
  const Bug& bug = bug_of(access, race);
  return is_muted_ || order_.operation().filter.hides(bug) || operation_of(race).filter.hides(bug);
}

Detector::Finding Detector::describe(const Access& access, const Race& race, bool is_on_stack) const {
  const DeviceOperation &own = order_.operation(), &other = operation_of(race);
  ReportedAccess now = own.access_of(make_record(access.stamp, access.use, access.code), &other != &own);
  now.trace = own.traced(is_on_stack ? trace_here(access.code) : Trace{access.code});
  return {&bug_of(access, race), name_of_memory(race.address), {now, other.access_of(race.other, &other != &own)}};
}

void Detector::report_race(const Access& access, const Race& race, bool is_on_stack) {
  if (hides(access, race) || !reporter_.is_new(bug_of(access, race), site_at(access.code), site_of(race.other))) {
    return;
  }
  const Finding finding = describe(access, race, is_on_stack);
  reporter_.report(*finding.bug, order_.operation().title(), finding.memory, finding.accesses);
}

}  // namespace heddle::detail::check
