// The bugs that the machine finds by itself, with or without the instrumentation.
#include <heddle/backends/check/machine.hpp>

#include <algorithm>
#include <bit>

#include <heddle/backends/check/watch/bugs.hpp>
#include <heddle/base/error.hpp>

namespace heddle::detail::check {

std::string Machine::name_of(const Block& block, unsigned rank, std::uint64_t iteration) const {
  if (grid_.has_teams && iteration == no_iteration)
    iteration = detector != nullptr ? block.running_block->team : block.number;
  return launch_->name_of({iteration, block.number, rank, 0});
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
    if (fiber == nullptr || has_left(*fiber)) return {name + " has returned from the functor", {}};
    const char* const place = fiber->site > 0 ? "team_barrier" : "a collective, a nested pattern or single";
    return {name + " waits in " + place, fiber == current_ ? trace_here(fiber->code) : Trace{fiber->code}};
  };
  if (!has_failed_ && !launch_->is_exempt &&
      reporter_.is_new(bugs::divergence, waiting.code, other != nullptr ? other->code : 0)) {
    reporter_.report(bugs::divergence, launch_->title(), "", {access_of(&waiting), access_of(other)});
  }

  if (detector != nullptr) detector->mute();
  block.is_broken = true;
  wake(std::exchange(block.at_barrier, {}), false, 0);
  for (std::size_t warp = 0; warp < block.meeting.size(); ++warp) {
    for (unsigned& left = block.meeting[warp]; left != 0; left &= left - 1)
      ready_.push_back(block.offers[warp * gpu::warp_size + std::countr_zero(left)].fiber);
  }
}

/// No thread can run, so one waits within its warp for a thread that has ended or waits for something else.
void Machine::report_deadlock() {
  const Block& block = *std::ranges::find_if(blocks_, [](const Block& one) { return one.unfinished != 0; });
  const auto warp = std::ranges::find_if(block.meeting, [](unsigned mask) { return mask != 0; });
  const Offer* const offers = &block.offers[(warp - block.meeting.begin()) * gpu::warp_size];
  const Offer& waiting = offers[std::countr_zero(*warp)];
  for (unsigned left = waiting.mask & *warp; left != 0; left &= left - 1) {
    const Offer& other = offers[std::countr_zero(left)];
    if (other.mask != waiting.mask || other.bytes != waiting.bytes)
      return report_divergence(*waiting.fiber, other.fiber);
  }
  const auto rank = static_cast<unsigned>(offers - block.offers.data()) + std::countr_zero(waiting.mask & ~*warp);
  const auto other = std::ranges::find(block.at_barrier, rank, [](Fiber* fiber) { return fiber->strand.horizon.rank; });
  waiting.fiber->block->last_to_end = rank;
  report_divergence(*waiting.fiber, other != block.at_barrier.end() ? *other : nullptr);
}

void Machine::refuse(const std::string& message) {
  const Strand& strand = current_->strand;
  const std::string scratch = detector != nullptr ? detector->refused_scratch() : "";
  const bool is_index = message.find(" is outside dimension ") != std::string::npos;
  const Bug& bug = !scratch.empty() ? bugs::scratch_overrun : is_index ? bugs::bad_index : bugs::refusal;
  const Trace trace = launch_->traced(trace_here());
  if (reporter_.is_new(bug, key_of(trace))) {
    reporter_.report(bug, launch_->title(), scratch.empty() ? message : message + "\n  " + scratch,
                     {{"in " + name_of(*current_->block, strand.horizon.rank, strand.iteration), trace}});
  }
  if (strand.iteration == no_iteration) Reporter::give_up();
  has_failed_ = true;
  throw Abandoned();
}

}  // namespace heddle::detail::check
