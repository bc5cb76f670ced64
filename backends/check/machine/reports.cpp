// The bugs that the machine finds by itself, with or without the instrumentation.
#include <heddle/backends/check/machine/machine.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>

#include <heddle/backends/check/report/bugs.hpp>
#include <heddle/base/error.hpp>

namespace heddle::detail::check {

std::string Machine::name_of(const Block& block, unsigned rank, std::uint64_t iteration) const {
  if (grid_.has_teams && iteration == no_iteration)
    iteration = detector != nullptr ? block.running_block->team : block.number;
  return launch_->name_of({iteration, block.number, rank, 0});
}

std::string Machine::name_of(const Fiber& fiber) const {
  return name_of(*fiber.block, fiber.strand.horizon.rank, fiber.strand.iteration);
}

void Machine::report_mask(Mask mask, bool is_cut_short, std::uintptr_t code) {
  const Unwatched unwatched;
  const unsigned own = lane_of(*current_);
  const bool assumes_32 = is_cut_short || (own >= 32 && mask >> 32 == 0);
  const Bug& bug = assumes_32 ? bugs::warp_of_32 : bugs::foreign_mask;
  if (!launch_->filter.hides(bug) && reporter_.is_new(bug, code)) {
    std::array<char, 20> digits{};
    std::snprintf(digits.data(), digits.size(), "%#llx", static_cast<unsigned long long>(mask));
    const std::string lane = name_of(*current_) + ", which is lane " + std::to_string(own) + " of its warp, ";
    const std::string what = is_cut_short ? "keeps only 32 bits of the mask " : "is not in its mask ";
    reporter_.report(bug, launch_->title(), "",
                     {launch_->reported_access(lane + what + digits.data(), trace_here(code))});
  }
  if (detector != nullptr && !assumes_32) detector->mute();
}

void Machine::report_divergence(const Fiber& waiting, const Fiber* other) {
  Block& block = *waiting.block;
  if (block.is_broken) return;
  const auto has_left = [](const Fiber& fiber) {
    return fiber.site == end_of_team || fiber.strand.iteration == no_iteration;
  };
  const std::uint64_t team =
      std::min(waiting.strand.iteration, other != nullptr ? other->strand.iteration : no_iteration);
  const auto access_of = [&](const Fiber* fiber) -> ReportedAccess {
    const std::string name = name_of(block, fiber != nullptr ? fiber->strand.horizon.rank : block.last_to_end, team);
    if (fiber == nullptr || has_left(*fiber))
      return {name + " has returned from the functor", {}, launch_->kernel_type};
    const char* const place = fiber->site > 0 ? "team_barrier" : "a collective, a nested pattern or single";
    return {name + " waits in " + place, fiber == current_ ? trace_here(fiber->code) : Trace{fiber->code},
            launch_->kernel_type};
  };
  if (!has_failed_ && !launch_->filter.is_exempt &&
      reporter_.is_new(bugs::divergence, waiting.code, other != nullptr ? other->code : 0)) {
    reporter_.report(bugs::divergence, launch_->title(), "", {access_of(&waiting), access_of(other)});
  }

  if (detector != nullptr) detector->mute();
  block.is_broken = true;
  wake(std::exchange(block.at_barrier, {}), false, 0);
  for (Warp& warp : block.warps) {
    for (Mask& left = warp.meeting; left != 0; left &= left - 1) ready_.push_back(warp.fibers[std::countr_zero(left)]);
  }
}

/// No thread can run, so one waits within its warp for a thread that has ended or waits for something else.
void Machine::report_deadlock() {
  const Block& block = *std::ranges::find_if(blocks_, [](const Block& one) { return one.unfinished != 0; });
  const Warp& warp = *std::ranges::find_if(block.warps, [](const Warp& one) { return one.meeting != 0; });
  const Fiber& waiting = *warp.fibers[std::countr_zero(warp.meeting)];
  for (Mask left = waiting.offer.mask & warp.meeting; left != 0; left &= left - 1) {
    const Fiber* const other = warp.fibers[std::countr_zero(left)];
    if (!other->offer.goes_with(waiting.offer)) return report_divergence(waiting, other);
  }
  const auto first_rank = static_cast<unsigned>(&warp - block.warps.data()) * gpu::warp_size();
  const Mask missing = waiting.offer.mask & ~warp.meeting;
  const auto other = std::ranges::find_if(block.at_barrier, [&](const Fiber* fiber) {
    return &warp_of(*fiber) == &warp && (missing >> (fiber->strand.horizon.rank - first_rank) & 1) != 0;
  });
  waiting.block->last_to_end = first_rank + std::countr_zero(missing);
  report_divergence(waiting, other != block.at_barrier.end() ? *other : nullptr);
}

void Machine::refuse(const std::string& message) {
  const Strand& strand = current_->strand;
  const std::string scratch = detector != nullptr ? detector->refused_scratch() : "";
  const bool is_index = message.find(" is outside dimension ") != std::string::npos;
  const Bug& bug = !scratch.empty() ? bugs::scratch_overrun : is_index ? bugs::bad_index : bugs::refusal;
  const Trace trace = launch_->traced(trace_here());
  if (reporter_.is_new(bug, key_of(trace))) {
    reporter_.report(bug, launch_->title(), scratch.empty() ? message : message + "\n  " + scratch,
                     {{"in " + name_of(*current_), trace, launch_->kernel_type}});
  }
  if (strand.iteration == no_iteration) Reporter::give_up();
  has_failed_ = true;
  throw Abandoned();
}

}  // namespace heddle::detail::check
