#include <heddle/backends/check/watch/order.hpp>

#include <heddle/backends/gpu/simt.hpp>

#include <algorithm>

namespace heddle::detail::check {
namespace {

/// What the threads of a meeting know between them of the rest of their warp.
std::shared_ptr<const Horizon::LaneTicks> known_of_others(const std::vector<Strand*>& strands, Mask lane_mask) {
  const auto& first = strands.front()->horizon.earlier;
  const auto adds_nothing = [&](const Strand* strand) {
    return (strand->horizon.lane_mask & ~lane_mask) == 0 && strand->horizon.earlier == first;
  };
  if (std::ranges::all_of(strands, adds_nothing)) return first;
  const auto joined = std::make_shared<Horizon::LaneTicks>();
  for (const Strand* strand : strands) {
    for (unsigned lane = 0; lane < gpu::warp_size(); ++lane)
      (*joined)[lane] = std::max((*joined)[lane], strand->horizon.tick_of(lane));
  }
  return joined;
}

}  // namespace

void Clocks::join(const Clocks& other) {
  if (!other.in_use) return;
  acquired.join(other.acquired);
  seen.join(other.seen);
  released.join(other.released);
  in_use = true;
}

unsigned Horizon::tick_of(unsigned lane) const {
  if ((lane_mask >> lane & 1) != 0) return lane_tick;
  return earlier != nullptr ? (*earlier)[lane] : 0;
}

bool Horizon::covers(const Who& who) const {
  return who.tick < barrier_tick || (who.rank == rank && who.tick <= tick) ||
         (who.rank / gpu::warp_size() == rank / gpu::warp_size() && who.tick < tick_of(who.rank % gpu::warp_size()));
}

void Order::begin(DeviceOperation& operation) {
  operation_ = &operation;
  settled_ = history_.settled_for(operation);
  if (std::exchange(release_count_, 0) == 0) return;
  releases_ = decltype(releases_)();
  atomics_ = decltype(atomics_)();
}

Stamp Order::block_stamp(const Strand& strand) {
  RunningBlock& running_block = *strand.running_block;
  const unsigned since = strand.horizon.tick - running_block.first_tick;
  while (running_block.spans.size() <= since / ticks_per_span) {
    const gpu::Grid& grid = operation_->grid;
    const auto tick = static_cast<unsigned>(running_block.first_tick + running_block.spans.size() * ticks_per_span);
    running_block.spans.push_back(history_.take(*operation_, grid.threads * grid.lanes * ticks_per_span));
    operation_->spans.push_back({running_block.spans.back(), {running_block.team, running_block.block, 0, tick}});
  }
  return running_block.spans[since / ticks_per_span] + strand.horizon.rank * ticks_per_span + since % ticks_per_span;
}

/// After the thread's tick has changed.
void Order::restamp(Strand& strand) {
  if (strand.iteration == no_iteration) return;
  if (operation_->grid.has_teams) {
    strand.stamp = block_stamp(strand);
  } else {
    strand.stamp = history_.take(*operation_, 1);
    operation_->spans.push_back({strand.stamp, {strand.iteration, 0, 0, strand.horizon.tick}});
  }
}

/// Sharing all three clocks lets one thread's fence or atomic act for the others, as it does on a GPU.
void Order::meet(const std::vector<Strand*>& strands, Mask lane_mask) {
  unsigned tick = 0;
  Clocks shared;
  for (const Strand* strand : strands) {
    tick = std::max(tick, strand->horizon.tick + 1);
    shared.join(strand->clocks);
  }
  const auto earlier = lane_mask != 0 ? known_of_others(strands, lane_mask) : nullptr;
  for (Strand* strand : strands) {
    Horizon& horizon = strand->horizon;
    horizon.earlier = earlier;
    horizon.tick = horizon.lane_tick = tick;
    horizon.lane_mask = lane_mask;
    if (lane_mask == 0) horizon.barrier_tick = tick;
    if (shared.in_use) strand->clocks = shared;
    restamp(*strand);
  }
}

std::uint64_t Order::actor(const Who& who, bool in_engine) const {
  return operation_->grid.has_teams || in_engine ? who.block : ~who.iteration;
}

void Order::release(Strand& strand) {
  const bool in_engine = strand.iteration == no_iteration;
  Horizon horizon = strand.horizon;
  if (!in_engine && !operation_->grid.has_teams) horizon = {.tick = horizon.tick};
  releases_[actor({strand.iteration, strand.running_block->block, 0, 0}, in_engine)].push_back(
      {++release_count_, horizon});
  strand.clocks.released.join(strand.clocks.acquired);
  strand.clocks.released.add(release_count_);
  strand.clocks.in_use = true;
  ++strand.horizon.tick;
  restamp(strand);
}

void Order::acquire(Strand& strand) {
  strand.clocks.acquired.join(strand.clocks.seen);
  strand.clocks.in_use = true;
}

void Order::pass(Strand& strand, std::uintptr_t address, bool reads, bool writes) {
  if (release_count_ == 0) return;
  if (const auto found = atomics_.find(address); reads && found != atomics_.end()) {
    strand.clocks.seen.join(found->second);
    strand.clocks.in_use = true;
  }
  if (writes && !strand.clocks.released.is_empty()) atomics_[address].join(strand.clocks.released);
}

Distance Order::distance(const Strand& strand, Stamp stamp, bool in_engine) const {
  const DeviceOperation& own = *operation_;
  if (stamp < settled_) return Distance::ordered;
  if (stamp < own.first) return history_.concurrent(stamp, &own) != nullptr ? Distance::instance : Distance::ordered;

  // The engine touches a user's memory only to read what it walks, and to store the result at the end.
  Who who{};
  if ((!in_engine && strand.iteration == no_iteration) || !own.find(stamp, who)) return Distance::ordered;

  Distance apart = Distance::team;
  if (!own.grid.has_teams && !in_engine) {
    if (who.iteration == strand.iteration) return Distance::ordered;
  } else if (who.block == strand.running_block->block && (in_engine || who.iteration == strand.running_block->team)) {
    if (strand.horizon.covers(who)) return Distance::ordered;
    apart = (who.rank ^ strand.horizon.rank) < own.grid.lanes ? Distance::lane : Distance::thread;
  }

  if (strand.clocks.acquired.is_empty()) return apart;
  const auto found = releases_.find(actor(who, in_engine));
  if (found == releases_.end()) return apart;
  const bool handed_over = std::any_of(found->second.rbegin(), found->second.rend(), [&](const Release& release) {
    return strand.clocks.acquired.has(release.number) && release.horizon.covers(who);
  });
  return handed_over ? Distance::ordered : apart;
}

bool Order::has_fences(const Strand& strand, Stamp stamp, bool in_engine) const {
  Who who{};
  return strand.clocks.in_use || (operation_->find(stamp, who) && releases_.contains(actor(who, in_engine)));
}

}  // namespace heddle::detail::check
