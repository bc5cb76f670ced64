#include <algorithm>
#include <atomic>
#include <bit>
#include <memory>

#include <heddle/backends/host/drivers/distribute.hpp>
#include <heddle/backends/host/drivers/fold_tree.hpp>
#include <heddle/backends/host/drivers/leaves.hpp>
#include <heddle/backends/host/kernels/accumulate.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/threads/stamps.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::host {
namespace {

/// Up to this size, a reduction can give each iteration a thread of its own and keep its bits.
constexpr std::uint64_t most_chained = 1024;

/// What a worker needs to sum leaves. Each member of a team has a slot of its own for each leaf.
struct Leaves {
  Kernel kernel;
  const void* reduction;
  std::uint64_t iterations, each, count;
  std::size_t slot_bytes, members;
  bool lanes;

  std::size_t step() const { return slot_bytes * members; }

  void sum(std::uint64_t first, std::uint64_t last, const MemberState* member, char* slots) const {
    const std::uint64_t begin = first * each;
    kernel({begin, begin + std::min((last - first) * each, iterations - begin), member, each, slots, step(), reduction,
            false, false, lanes});
  }
  /// Adds one iteration to its leaf's value.
  void add(std::uint64_t i, const MemberState* member, char* slot) const {
    kernel({i, i + 1, member, 1, slot, 0, reduction, i % each != 0, false, lanes});
  }
};

/// Leaves that are made of parts, so that several threads can share one.
struct SharedLeaves {
  const Values& values;
  Leaves leaves, parts;
  std::uint64_t each;  ///< The parts in a leaf.
  bool kernel_joins;   ///< The parts are single terms, and the kernel itself joins those of a whole leaf.
  char *leaf_slots, *part_slots;
  std::atomic<std::uint64_t>& shared;  ///< A bit for each leaf that is left to the caller to join.

  /// Makes the values of the leaves that lie within these parts, and of the parts that are left over.
  void sum(std::uint64_t first, std::uint64_t last) const {
    const std::uint64_t low = divide_up(first, each), high = last == parts.count ? leaves.count : last / each;
    if (first != low * each) shared.fetch_or(std::uint64_t{1} << (low - 1), std::memory_order_relaxed);
    if (kernel_joins && low < high) {
      sum_parts(first, low * each);
      leaves.sum(low, high, nullptr, leaf_slots + low * leaves.step());
      sum_parts(high * each, last);
    } else {
      sum_parts(first, last);
      for (std::uint64_t leaf = low; leaf < high; ++leaf) join(leaf);
    }
  }

  void join(std::uint64_t leaf) const {
    constexpr std::uint64_t most = lane_count - 1;  // A fold of more would not keep their order.
    char* const into = leaf_slots + leaf * leaves.step();
    values.operations.start(values.reduction, into);
    for (std::uint64_t at = leaf * each, end = std::min(at + each, parts.count); at < end; at += most)
      values.operations.fold(values.reduction, into, part_slots + at * parts.step(), std::min(most, end - at),
                             parts.step());
  }

 private:
  void sum_parts(std::uint64_t first, std::uint64_t last) const {
    if (first < last) parts.sum(first, last, nullptr, part_slots + first * parts.step());
  }
};

/// Prefetches slots for writing. The caller read their cache lines last, and if they were fetched one at a time, each
/// would stall the stores behind it.
void claim_lines(const char* start, std::size_t bytes) {
  constexpr std::size_t line = 64, most_bytes = 32 * line;
  for (std::size_t at = 0; at < std::min(bytes, most_bytes); at += line) __builtin_prefetch(start + at, 1);
}

std::size_t rank_of(const MemberState* member) { return member != nullptr ? static_cast<unsigned>(member->rank) : 0; }

/// Runs the steps on each of several values in the order of their numbers.
class Sequencer {
 public:
  Sequencer(const Session& session, std::size_t values) : session_(session), done_(values) {}

  template <class Work>
  void run(std::size_t value, std::uint64_t step, const Work& work) const {
    session_.await([&] { return done_.get(value) == step; });
    work();
    done_.set(value, step + 1);
  }

 private:
  const Session& session_;
  Stamps done_;
};

/// A reduction that is under way. Each way of running it ends with the result stored.
struct Reduce {
  const Session& session;
  const Launch& launch;
  CostHistory& history;
  const Values& values;
  Leaves leaves;

  /// Whether a value may take too much memory for each leaf to have one.
  bool is_heavy() const { return values.operations.construct != nullptr || values.slot_bytes >= 1 << 20; }
  /// Narrow values are few bytes in all, so the caller reads them in one sweep.
  bool is_narrow() const { return values.slot_bytes < memory_alignment || leaves.count * leaves.step() <= 2048; }

  void join(char* into, const char* slots, std::size_t count, std::size_t step) const {
    values.operations.fold(values.reduction, into, slots, count, step);
  }
  void finish(const Slots& slots, std::size_t count) const {
    if (count > 1) join(slots[0], slots[1], count - 1, values.slot_bytes);
    values.finish(slots[0]);
  }

  /// Runs of leaves begin on a cache line where they can, so that each worker has its slots to itself.
  Units all_leaves() const {
    return {0, leaves.count,
            granule_for(session, launch, leaves.count, launch.chunk == 0 ? 0 : divide_up(launch.chunk, leaves.each),
                        std::max<std::size_t>(memory_alignment >> std::bit_width(leaves.step() / 2), 1))};
  }

  /// Each leaf has a slot, and the caller joins them all at the end.
  void in_one_sweep() const {
    const Slots slots(values, leaves.count * leaves.members);
    distribute(session, launch, history, all_leaves(),
               [leaves = leaves, out = slots[0]](std::uint64_t first, std::uint64_t last, const MemberState* member) {
                 char* const mine = out + first * leaves.step();
                 if (this_worker.id != 0 && leaves.members == 1) claim_lines(mine, (last - first) * leaves.step());
                 leaves.sum(first, last, member, mine + rank_of(member) * leaves.slot_bytes);
               });
    finish(slots, leaves.count * leaves.members);
  }

  /// The workers join the leaves as they finish them, in a FoldTree.
  void in_a_tree() const {
    const Slots slots(values, leaves.count * leaves.members);
    const Scratch memory(leaves.count * leaves.members * sizeof(FoldTree::Meeting));
    auto* const meetings = reinterpret_cast<FoldTree::Meeting*>(memory.data());
    std::uninitialized_value_construct_n(meetings, leaves.count * leaves.members);
    const auto tree_of = [leaves = leaves, values = values, out = slots[0], meetings](std::size_t rank) {
      return FoldTree(values, leaves.count, out + rank * leaves.slot_bytes, leaves.step(),
                      meetings + rank * leaves.count);
    };
    distribute(session, launch, history, all_leaves(),
               [leaves = leaves, tree_of](std::uint64_t first, std::uint64_t last, const MemberState* member) {
                 tree_of(rank_of(member)).add(first, last, [&](std::uint64_t i, char* slot) {
                   leaves.sum(i, i + 1, member, slot);
                 });
               });
    for (std::size_t rank = 0; rank < leaves.members; ++rank) tree_of(rank).close();
    finish(slots, leaves.members);
  }

  /// Workers take the leaves in rotation, and join each to the total in order. So each holds one value.
  void in_rotation() const {
    const Slots totals(values, leaves.members);
    const Sequencer sequencer(session, leaves.members);
    Launch rotating = launch;
    rotating.rotates = true;
    rotating.dynamic = false;
    distribute(session, rotating, history, {0, leaves.count},
               [&](std::uint64_t first, std::uint64_t last, const MemberState* member) {
                 const std::size_t rank = rank_of(member);
                 for (std::uint64_t leaf = first; leaf < last; ++leaf) {
                   const Slots own(values, leaf == 0 ? 0 : 1);
                   leaves.sum(leaf, leaf + 1, member, leaf == 0 ? totals[rank] : own[0]);
                   sequencer.run(rank, leaf, [&] { join(totals[rank], own[0], leaf == 0 ? 0 : 1, 0); });
                 }
               });
    finish(totals, leaves.members);
  }

  /// Whether each iteration must have a thread of its own, though `groups` have several.
  bool needs_chains(const Leaves& groups) const {
    return groups.each > 1 &&
           launch.size <= std::min<std::uint64_t>(static_cast<unsigned>(session.threads()), most_chained);
  }
  /// Runs each iteration on a thread of its own. Those of one group add to its value one after another, in order.
  void chain(const Leaves& groups, char* slots) const {
    const Sequencer sequencer(session, groups.count * groups.members);
    distribute(session, launch, history, {0, launch.size},
               [&](std::uint64_t first, std::uint64_t last, const MemberState* member) {
                 for (std::uint64_t i = first; i < last; ++i) {
                   const std::size_t slot = i / groups.each * groups.members + rank_of(member);
                   sequencer.run(slot, i % groups.each,
                                 [&] { groups.add(i, member, slots + slot * groups.slot_bytes); });
                 }
               });
  }

  /// Threads take whole leaves where that costs little balance, and otherwise parts.
  void in_parts(std::uint64_t part) const {
    Leaves parts = leaves;
    parts.each = part;
    parts.count = divide_up(launch.size, part);
    const Slots slots(values, leaves.count + parts.count);
    static_assert(most_shared_leaves <= 64);
    std::atomic<std::uint64_t> shared = 0;
    const SharedLeaves all{values,
                           leaves,
                           parts,
                           leaves.each / part,
                           values.operations.has_lanes && launch.flat && part == 1,
                           slots[0],
                           slots[leaves.count],
                           shared};
    if (needs_chains(parts)) {
      chain(parts, all.part_slots);
      shared = ~std::uint64_t{0} >> (64 - leaves.count);
    } else {
      const auto threads = static_cast<unsigned>(session.threads());
      const std::uint64_t fair = divide_up(parts.count, threads),
                          by_leaves = divide_up(leaves.count, threads) * all.each;
      const std::uint64_t granule = launch.chunk != 0                                  ? divide_up(launch.chunk, part)
                                    : !launch.dynamic && by_leaves <= fair + fair / 16 ? all.each
                                                                                       : 1;
      distribute(
          session, launch, history, {0, parts.count, granule},
          [&all](std::uint64_t first, std::uint64_t last, const MemberState* /*member*/) { all.sum(first, last); });
    }
    for (std::uint64_t left = shared.load(std::memory_order_relaxed); left != 0; left &= left - 1)
      all.join(static_cast<unsigned>(std::countr_zero(left)));
    finish(slots, leaves.count);
  }

  /// Joins the leaves in the same order as in_one_sweep, in_a_tree or in_rotation would, so the bits are the same.
  void in_chains() const {
    const Slots slots(values, leaves.count * leaves.members);
    chain(leaves, slots[0]);
    if (!is_heavy() && is_narrow()) return finish(slots, leaves.count * leaves.members);
    for (std::size_t rank = 0; rank < leaves.members; ++rank) {
      if (is_heavy())
        join(slots[rank], slots[rank] + leaves.step(), leaves.count - 1, leaves.step());
      else
        FoldTree(values, leaves.count, slots[rank], leaves.step(), nullptr).fold_all();
    }
    finish(slots, leaves.members);
  }
};

}  // namespace

void drive_reduce(const Launch& given, const Kernel& kernel, CostHistory& history, const Values& values) {
  if (tools::awaits(given.call))
    return tools::report_kernel(given.call, device_word(*given.instance),
                                [&] { drive_reduce(given, kernel, history, values); });
  const Session session(*given.instance, given.call, kernel);
  const Launch launch = session.placed(given);
  if (launch.size == 0) {
    const Slots identity(values, 1);
    values.operations.start(values.reduction, identity[0]);
    return values.finish(identity[0]);
  }

  const std::size_t members = launch.team != nullptr ? static_cast<unsigned>(launch.team->size) : 1;
  const Cut cut = cut_for(launch, values, session.threads());
  const Leaves leaves{
      kernel,  values.reduction, launch.size, cut.leaf, divide_up(launch.size, cut.leaf), values.slot_bytes,
      members, cut.lanes};
  const Reduce reduce{session, launch, history, values, leaves};
  if (cut.part < cut.leaf)
    reduce.in_parts(cut.part);
  else if (reduce.needs_chains(leaves))
    reduce.in_chains();
  else if (reduce.is_heavy())
    reduce.in_rotation();
  else if (reduce.is_narrow())
    reduce.in_one_sweep();
  else
    reduce.in_a_tree();
}

}  // namespace heddle::detail::host
