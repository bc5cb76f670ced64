#include <heddle/backends/check/watch/detector.hpp>

#include <algorithm>
#include <cstring>
#include <string_view>

#include <heddle/backends/check/report/bugs.hpp>
#include <heddle/backends/check/simt.hpp>
#include <heddle/backends/check/watch/quick_cells.hpp>
#include <heddle/backends/gpu/simt.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/tools/profiling.hpp>

namespace heddle::detail::check {

constinit thread_local HookState hook_state = {};
constinit RunningKernel kernel_state = {};
constinit Detector* detector = nullptr;
constinit bool has_instrumented_code = false;
constinit int canary = 0;

namespace {

bool acquires(int memory_order) { return memory_order != __ATOMIC_RELAXED && memory_order != __ATOMIC_RELEASE; }
bool releases(int memory_order) { return memory_order >= __ATOMIC_RELEASE; }

/// Whether whatever races with an `earlier` access also races with a `later` one that follows it.
bool subsumes(Use later, Use earlier) {
  if (later == Use::exchange && earlier == Use::atomic_write) return false;
  return (writes(later) || !writes(earlier)) && (!is_atomic(later) || is_atomic(earlier));
}

template <class T>
bool is_in(const T& object, std::uintptr_t address) {
  return Extent{address_of(&object), sizeof(T)}.holds(address);
}

}  // namespace

Detector::Detector(Heap& heap, History& history, HostSide& host, Reporter& reporter)
    : heap_(heap), history_(history), host_(host), reporter_(reporter), order_(history) {
  for (char*& memory : shared_) memory = static_cast<char*>(heap.allocate(gpu::MemoryKind::device, most_shared_bytes));
}

void Detector::begin(DeviceOperation& operation, Extent arguments) {
  order_.begin(operation);
  is_muted_ = operation.filter.is_exempt;
  saw_canary_ = has_fresh_constants_ = false;
  is_copy_ = !std::string_view(operation.name).starts_with("parallel_");
  kernel_state.read_limit = quick_limit();
  // g++ announces the write of a struct's copy before its read, so all of a copy's writes must be remembered.
  kernel_state.write_limit = is_copy_ ? 0 : quick_limit();
  kernel_state.settled = order_.settled() << stamp_shift;
  kernel_state.arguments = arguments;
  kernel_state.constants = {};
  hook_state.in_kernel = true;
#ifdef HEDDLE_CHECK_INSTRUMENT  // Only the hooks read it, and macOS lacks the built-in.
  std::atomic_ref(kernel_state.host_thread).store(__builtin_thread_pointer(), std::memory_order_relaxed);
#endif
  update_finished();
}

void Detector::end() {
  settle();
  kernel_state.read_limit = kernel_state.write_limit = 0;
  hook_state.in_kernel = false;
  std::atomic_ref(kernel_state.host_thread).store(nullptr, std::memory_order_relaxed);
  report_suspects();
  const DeviceOperation& operation = order_.operation();
  if (!saw_canary_ && !operation.filter.is_exempt && has_instrumented_code && unchecked_.insert(operation.entry).second)
    say(operation.title() + " is NOT CHECKED: its file was compiled without Check's flags, or with -flto");
}

RunningBlock& Detector::admit(std::size_t slot, unsigned block) {
  const gpu::Grid& grid = order_.operation().grid;
  RunningBlock& running_block = running_blocks_[slot];
  running_block.block = block;
  running_block.team = grid.has_teams ? block : no_iteration;
  running_block.first_tick = 0;
  running_block.scratch[0] = {address_of(shared_[slot]) + gpu::staging_bytes(grid.threads * grid.lanes),
                              grid.shape.scratch_bytes[0]};
  running_block.scratch[1] = {address_of(grid.shape.level1) + block * grid.shape.scratch_bytes[1],
                              grid.shape.scratch_bytes[1]};
  if (grid.shared_bytes != 0) heap_.open({address_of(shared_[slot]), grid.shared_bytes}, true);
  open_scratch(running_block);
  return running_block;
}

void Detector::next_team(RunningBlock& running_block, unsigned tick) {
  dismiss(running_block);
  running_block.team += order_.operation().grid.blocks;
  running_block.first_tick = tick;
  open_scratch(running_block);
}

void Detector::dismiss(RunningBlock& running_block) {
  settle();
  running_block.spans.clear();
  update_finished();
}

/// Sets `kernel_state.finished`. A read by a team that has ended races with every later write. Without teams, of any
/// two reads by different iterations at least one does.
void Detector::update_finished() {
  const DeviceOperation& operation = order_.operation();
  Stamp finished = operation.grid.has_teams ? operation.end : stamp_limit - 1;
  for (const RunningBlock& running_block : running_blocks_) {
    if (operation.grid.has_teams && !running_block.spans.empty())
      finished = std::min(finished, running_block.spans.front());
  }
  kernel_state.finished = order_.settled() == operation.first ? finished << stamp_shift : 0;
}

void Detector::access(Extent extent, Use use, std::uintptr_t code, bool needs_value) {
  if (!arena.memory.holds(extent.start)) return check_host_memory(extent, use, code);
  if (writes(use)) settle();
  const Region* const region = heap_.holder(extent);
  if (region == nullptr || (region->is_internal && strays_from_scratch(extent, use))) {
    const Region* const nearest = heap_.nearest(extent.start);
    const bool in_scratch = nearest != nullptr && nearest->is_internal && order_.operation().grid.has_teams;
    return report(in_scratch ? bugs::scratch_overrun : stray_access(nearest), first_stray(nearest, extent), use, code);
  }
  if (region->device >= 0 && region->device != order_.operation().device)
    report(bugs::wrong_device, extent.start, use, code);

  const Access access = {extent, use, code, region->is_internal ? order_.block_stamp(*strand_) : strand_->stamp,
                         region->is_internal};
  Race race, race_if_changed;
  bool is_unwritten = needs_value;
  const bool may_be_quick = use == Use::read && kernel_state.read_limit != 0;
  heap_.for_cells(*region, extent, [&](ShadowCell& cell, Extent bytes) {
    is_unwritten = is_unwritten && cell.write == never_written;
    if (may_be_quick &&
        (reads_cell_quickly(cell, reinterpret_cast<const void*>(bytes.start), code) || joins_readers(cell, code)))
      return;
    check_cell(cell, bytes, access, race, race_if_changed);
  });

  if (race.other != nothing) report_race(access, race, true);
  if (is_unwritten) check_unwritten(*region, access);
  if (race_if_changed.other != nothing) {
    const auto* const bytes = reinterpret_cast<const char*>(extent.start);
    bytes_before_.assign(bytes, bytes + extent.bytes);
    race_if_changed_ = race_if_changed;
  }
  if (race_if_changed.other != nothing || (writes(use) && is_copy_)) {
    last_write_ = access;
    kernel_state.write_limit = 0;
  }
}

void Detector::check_cell(ShadowCell& cell, Extent bytes, const Access& access, Race& race, Race& race_if_changed) {
  const std::array<Record, 3> earlier = {cell.write, cell.others[0], cell.others[1]};
  std::array<Distance, 3> apart{};
  for (std::size_t i = 0; i < 3; ++i) {
    if (earlier[i] >= kernel_state.settled)
      apart[i] = order_.distance(*strand_, stamp_of(earlier[i]), access.in_engine);
  }

  // Several threads may store the same value and then read it back. The cell does not list them all. So a reader counts
  // as one of them if it has paused, and is no further from the last writer than the writers were from each other.
  const Use last = cell.write >= kernel_state.settled ? use_of(cell.write) : Use::atomic_write;
  const Distance writers = is_atomic(last) ? Distance::ordered : agreed_among(last);
  const bool may_agree =
      access.use == Use::write && !is_atomic(last) && std::max(apart[0], writers) != Distance::ordered;
  const bool has_agreed = !writes(access.use) && writers != Distance::ordered &&
                          (apart[0] == Distance::ordered || (strand_->was_paused && apart[0] <= writers));
  Use use = access.use;
  for (std::size_t i = 0; i < 3 && !has_agreed; ++i) {
    if (apart[i] == Distance::ordered || !conflict(use_of(earlier[i]), access.use)) continue;
    if (may_be_guess(use_of(earlier[i]), access.use)) {
      suspect(access, {earlier[i], bytes.start, apart[i]});
      continue;
    }
    Race& found = may_agree ? race_if_changed : race;
    if (found.other == nothing) found = {earlier[i], bytes.start, apart[i]};
    if (may_agree) use = agreed_write(std::max(apart[0], writers));
  }

  // The cell has room for only some of the earlier records. Keep first those that this access does not subsume, then
  // the most distant. The steps of a compare-and-exchange loop rank lower, since only a plain write races with them,
  // and so does a read from the same site as this access.
  const auto worth = [&](std::size_t i) {
    const Use other = use_of(earlier[i]);
    if (earlier[i] < kernel_state.settled || (apart[i] == Distance::ordered && subsumes(access.use, other))) return 0U;
    const bool is_minor = other == Use::exchange || other == Use::atomic_read ||
                          (other == Use::read && (guess_sites_.contains(site_of(earlier[i])) ||
                                                  site_of(earlier[i]) == site_of(make_record(0, other, access.code))));
    return 1 + 2 * static_cast<unsigned>(apart[i]) + (is_minor ? 0 : subsumes(access.use, other) ? 1 : 16);
  };
  const auto kept = [&](std::size_t i) { return worth(i) != 0 ? earlier[i] : nothing; };
  const std::size_t better = worth(1) > worth(2) ? 1 : 2, worse = 3 - better;
  const Record record = make_record(access.stamp, use, access.code);
  if (writes(use))
    cell = {record, {kept(worth(0) > worth(worse) ? 0 : worse), kept(better)}};
  else
    cell = {cell.write, {record, kept(better)}};
}

/// What check_cell would do where the cell has two plain reads, and the older is no nearer than the newer.
bool Detector::joins_readers(ShadowCell& cell, std::uintptr_t code) const {
  const gpu::Grid& grid = order_.operation().grid;
  const std::vector<Stamp>& spans = strand_->running_block->spans;
  if (!grid.has_teams || kernel_state.finished == 0 || strand_->iteration == no_iteration || strand_->clocks.in_use ||
      spans.size() != 1 || cell.write >= kernel_state.settled || cell.write < written_long_ago ||
      cell.others[1] < kernel_state.settled || use_of(cell.others[0]) != Use::read ||
      use_of(cell.others[1]) != Use::read) {
    return false;
  }
  const Stamp per_thread = Stamp{grid.lanes} * ticks_per_span, per_team = grid.threads * per_thread;
  const auto place_of = [&](Record record) { return stamp_of(record) - spans.front(); };
  const Stamp own = place_of(kernel_state.now), newer = place_of(cell.others[0]), older = place_of(cell.others[1]);
  const bool is_of_other_team = older >= per_team && stamp_of(cell.others[1]) != order_.operation().first;
  const bool is_of_other_thread =
      older < per_team && (older ^ own) >= per_thread && (older ^ own) % ticks_per_span == 0;
  if (!is_of_other_team && !(is_of_other_thread && newer < per_team)) return false;
  cell.others[0] = kernel_state.now | site_at(code);
  return true;
}

void Detector::settle_write() {
  const Unwatched unwatched;
  kernel_state.write_limit = is_copy_ ? 0 : kernel_state.read_limit;
  const Extent written = std::exchange(last_write_.extent, {});
  const Race race = std::exchange(race_if_changed_, {});
  if (race.other != nothing &&
      std::memcmp(reinterpret_cast<const void*>(written.start), bytes_before_.data(), written.bytes) != 0)
    report_race(last_write_, race, false);

  if (carries_unwritten_ && written.bytes != 0 && is_poison(written)) heap_.wipe(*heap_.holder(written), written);
}

/// The host, MPI and other uninstrumented code write unseen, so memory counts as unwritten only if it still holds the
/// poison. A byte or two may match that by chance, so for those the rest of the word must match too.
void Detector::check_unwritten(const Region& region, const Access& access) {
  const Extent extent = access.extent;
  const std::uintptr_t start = extent.start / 8 * 8;
  const Extent words = {
      start, std::min(round_up(extent.start + extent.bytes, 8), region.extent.start + region.extent.bytes) - start};
  bool is_untouched = is_poison(extent);
  if (extent.bytes < 4) {
    heap_.for_cells(region, words, [&](ShadowCell& cell, Extent bytes) {
      is_untouched = is_untouched && (cell.write != never_written || is_poison(bytes));
    });
  }
  const RunningBlock& running_block = *strand_->running_block;
  if (!is_untouched) {
    heap_.for_cells(region, extent.bytes < 4 ? words : extent,
                    [](ShadowCell& cell, Extent) { cell.write = std::max(cell.write, written_long_ago); });
  } else if (is_copy_) {
    carries_unwritten_ = true;
  } else if (!region.is_internal) {
    report(bugs::unwritten, extent.start, access.use, access.code);
  } else if (running_block.scratch[0].holds(extent.start) || running_block.scratch[1].holds(extent.start)) {
    report(bugs::unwritten_scratch, extent.start, access.use, access.code);
  }
}

void Detector::check_host_memory(Extent extent, Use use, std::uintptr_t code) {
  const std::uintptr_t address = extent.start;
  saw_canary_ = saw_canary_ || is_in(canary, address);
  // A compiler may load the library's own state ahead of the branch that guards it.
  if (is_in(canary, address) || is_in(here, address) || is_in(warp_width, address) || is_in(this_worker, address) ||
      is_in(tools::anyone_listens, address) || kernel_state.stack.holds(address) ||
      kernel_state.arguments.holds(address)) {
    return;
  }
  const auto find_constant = [&] {
    const auto found = std::ranges::find_if(constants_, [&](Extent one) { return one.holds(address); });
    if (found != constants_.end()) kernel_state.constants = *found;
    return found != constants_.end();
  };
  if (find_constant()) return;
  if (!std::exchange(has_fresh_constants_, true)) {
    constants_ = constant_memory();
    if (find_constant()) return;
  }
  if (auto after = device_heap_.upper_bound(address); after != device_heap_.begin()) {
    --after;
    if (Extent{after->first, after->second}.holds(address)) return;
  }
  if (address >= lowest_address) return report(bugs::device_on_host, address, use, code);

  is_muted_ = false;
  report(strand_->running_block->refused_bytes != 0 ? bugs::scratch_overrun : bugs::null_pointer, address, use, code);
  Reporter::give_up();
}

void Detector::atomic(Extent extent, bool reads, bool writes, int memory_order, std::uintptr_t code) {
  settle();
  if (writes && releases(memory_order)) order_.release(*strand_);
  order_.pass(*strand_, extent.start, reads, writes);
  if (reads && acquires(memory_order)) Order::acquire(*strand_);
  follow(*strand_);
  const Use write = strand_->purpose == Purpose::compare ? Use::exchange : Use::atomic_write;
  access(extent, writes ? write : Use::atomic_read, code, reads);
}

void Detector::fence(int memory_order) {
  settle();
  if (acquires(memory_order)) Order::acquire(*strand_);
  if (releases(memory_order)) order_.release(*strand_);
  follow(*strand_);
}

}  // namespace heddle::detail::check
