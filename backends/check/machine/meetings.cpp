// Where threads wait for each other: barriers, and the collectives of a warp.
#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <tuple>
#include <utility>

#include <heddle/backends/check/machine/machine.hpp>
#include <heddle/base/error.hpp>

namespace heddle::detail {
namespace check {

unsigned Machine::barrier(int site, bool vote, std::uintptr_t code) {
  const Unwatched unwatched;
  Block& block = *current_->block;
  stop_polling();
  current_->site = site;
  current_->code = code;
  current_->votes.yes = vote ? 1 : 0;
  if (block.unfinished != grid_.threads * grid_.lanes)
    report_divergence(*current_, nullptr);
  else if (!block.at_barrier.empty() && block.at_barrier.front()->site != site)
    report_divergence(*block.at_barrier.front(), current_);
  if (block.is_broken) return yield(), 0;
  block.at_barrier.push_back(current_);
  open_barrier_if_full(block);
  switch_away();
  return static_cast<unsigned>(current_->votes.yes);
}

void Machine::open_barrier_if_full(Block& block) {
  if (block.at_barrier.size() != block.unfinished) return;
  Mask count = 0;
  for (const Fiber* fiber : block.at_barrier) count += fiber->votes.yes;
  for (Fiber* fiber : block.at_barrier) fiber->votes.yes = count;
  wake(block.at_barrier, true, 0);
  block.at_barrier.clear();
  // Only the barrier at the end of a team has no caller's address, and only a detector asks for that one.
  if (current_->code == 0) detector->next_team(*block.running_block, current_->strand.horizon.tick);
}

void Machine::wake(const std::vector<Fiber*>& fibers, bool orders_memory, Mask lane_mask) {
  ready_.insert(ready_.end(), fibers.begin(), fibers.end());
  if (detector == nullptr || !orders_memory) return;
  strands_.clear();
  for (Fiber* fiber : fibers) strands_.push_back(&fiber->strand);
  detector->order().meet(strands_, lane_mask);
}

Votes Machine::meet(const Offer& given, std::uintptr_t code) {
  const Unwatched unwatched;
  Block& block = *current_->block;
  const unsigned rank = current_->strand.horizon.rank, own = rank % gpu::warp_size();
  const Mask bit = Mask{1} << own;
  stop_polling();
  current_->votes = {bit, given.vote ? bit : 0};
  Mask mask = given.mask;
  if ((mask & bit) == 0) {
    report_mask(mask, false, code);
    // If the program goes on, a mask of 32 bits stands for the caller's half of the warp.
    if (mask >> 32 == 0) mask <<= 32;
    if ((mask & bit) == 0) return current_->votes;
  }
  if (block.is_broken) return yield(), current_->votes;
  current_->site = in_warp;
  current_->code = code;

  Warp& warp = own_warp();
  warp.fibers[own] = current_;
  warp.meeting |= bit;
  current_->offer = given;
  // A program's mask may name threads that the block does not have.
  const unsigned present = std::min(gpu::warp_size(), grid_.threads * grid_.lanes - (rank - own));
  current_->offer.mask = mask & ~Mask{0} >> (64 - present);
  if (!open_meeting_if_full(warp, *current_, ~Mask{0}) && given.kind != Collective::engine) has_loose_meeting_ = true;
  switch_away();
  return current_->votes;
}

bool Machine::open_meeting_if_full(Warp& warp, const Fiber& one, Mask live) {
  const Mask mask = one.offer.mask & live;
  if ((warp.meeting & mask) != mask) return false;
  Votes votes = {mask, 0};
  met_.clear();
  for (Mask left = mask; left != 0; left &= left - 1) {
    Fiber* const fiber = warp.fibers[std::countr_zero(left)];
    if (!fiber->offer.goes_with(one.offer)) return false;
    met_.push_back(fiber);
    votes.yes |= fiber->votes.yes;
  }
  warp.meeting &= ~mask;
  for (Fiber* fiber : met_) {
    const Offer& offer = fiber->offer;
    fiber->votes = votes;
    if (offer.bytes == 0) continue;
    if (offer.source < 64 && (mask >> offer.source & 1) != 0)
      std::memcpy(offer.to, warp.fibers[offer.source]->offer.from, offer.bytes);
    else
      poison({address_of(offer.to), offer.bytes});
  }
  // A shuffle or a vote is no memory barrier.
  wake(met_, one.offer.bytes == 0 && one.offer.kind != Collective::vote, mask);
  return true;
}

Mask Machine::gather(int site) {
  const Unwatched unwatched;
  stop_polling();
  current_->site = site;
  gathered_.push_back(current_);
  switch_away();
  return current_->votes.present;
}

/// Completes the meetings that have no fixed set of threads, once every thread that could come has had its chance.
void Machine::open_loose_meetings() {
  turns_since_opening_ = 0;
  const auto group_of = [](const Fiber* fiber) {
    return std::tuple(fiber->block, fiber->strand.horizon.rank / gpu::warp_size(), fiber->site);
  };
  std::ranges::stable_sort(gathered_, {}, group_of);
  for (auto first = gathered_.begin(), last = first; first != gathered_.end(); first = last) {
    Mask mask = 0;
    for (; last != gathered_.end() && group_of(*last) == group_of(*first); ++last) mask |= bit_of(**last);
    std::for_each(first, last, [&](Fiber* fiber) { fiber->votes.present = mask; });
  }
  wake(gathered_, false, 0);
  gathered_.clear();

  // As on CUDA, a program's collective does not wait for threads that have ended.
  if (!std::exchange(has_loose_meeting_, false)) return;
  std::map<Warp*, Mask> live;
  for (const auto& fiber : fibers_) {
    if (fiber->block != nullptr) live[&warp_of(*fiber)] |= bit_of(*fiber);
  }
  for (const auto& fiber : fibers_) {
    if (fiber->block == nullptr || fiber->offer.kind == Collective::engine) continue;
    Warp& warp = warp_of(*fiber);
    if ((warp.meeting & bit_of(*fiber)) != 0 && !open_meeting_if_full(warp, *fiber, live[&warp]))
      has_loose_meeting_ = true;
  }
}

void meet(Mask mask, const void* from, void* to, std::size_t bytes, unsigned source) {
  running->meet({Collective::engine, mask, false, from, to, bytes, source}, HEDDLE_DETAIL_CALLER);
}
Votes meet(const Offer& offer) { return running_for("a collective of a warp").meet(offer, HEDDLE_DETAIL_CALLER); }
Mask active_lanes(int site) { return running_for("a collective of a warp").gather(site); }
unsigned count_at_barrier(bool vote, int site) {
  return running_for("a barrier").barrier(site, vote, HEDDLE_DETAIL_CALLER);
}

unsigned narrow_mask(Mask mask) {
  if (mask >> 32 != 0) running->report_mask(mask, true, HEDDLE_DETAIL_CALLER);
  return static_cast<unsigned>(mask);
}

bool any_in_step(bool vote, int site) {
  if (!on_device() || !running->is_in_lock_step()) return vote;
  return running->meet({Collective::vote, running->gather(site), vote}, HEDDLE_DETAIL_CALLER).yes != 0;
}

}  // namespace check

void simt::barrier(int site) { check::running->barrier(site, false, HEDDLE_DETAIL_CALLER); }

}  // namespace heddle::detail
