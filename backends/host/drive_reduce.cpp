#include <algorithm>
#include <memory>

#include <heddle/backends/host/distribute.hpp>
#include <heddle/backends/host/fold_tree.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/leaves.hpp>
#include <heddle/space/tools/events.hpp>

namespace heddle::detail::host {
namespace {

/// Starting and joining a wide value costs as much as many iterations, so wide values get fewer leaves.
std::uint64_t leaf_size_for(const Launch& launch, const Values& values, std::size_t leaf_bytes, int threads) {
  constexpr std::uint64_t free_bytes = 16 << 10, most_bytes = 64 << 20, cached_bytes = 256 << 10;
  constexpr std::uint64_t call_bytes = 128;  // Calling the kernel for a leaf costs as much as starting this many.
  std::uint64_t leaf = leaf_size(launch);
  // Where grouping cannot matter, a few leaves for each thread are enough to time a sample.
  if (values.operations.exact && !launch.dynamic)
    leaf = std::clamp(divide_up(launch.size, threads == 1 ? 1 : 4U * static_cast<unsigned>(threads)), leaf,
                      std::max(leaf, longest_run));
  if (leaf_bytes <= 32) return leaf;
  const std::uint64_t earned = launch.coarse ? std::min(launch.size, longest_run) * 64 : launch.size / 4;
  const std::uint64_t fewest_leaves = leaf_bytes <= cached_bytes ? 8 : 4;
  const std::uint64_t affordable =
      std::bit_floor(std::max(std::clamp(earned, free_bytes, most_bytes) / (leaf_bytes + call_bytes), fewest_leaves));
  if (divide_up(launch.size, leaf) <= affordable) return leaf;
  return std::min(divide_up(launch.size, values.operations.exact ? static_cast<unsigned>(threads) : affordable),
                  longest_run);
}

/// What a worker needs to sum leaves. Each member of a team has a slot of its own for each leaf.
struct Leaves {
  Kernel kernel;
  const void* reduction;
  std::uint64_t iterations, each, count;
  std::size_t slot_bytes, members;

  std::size_t step() const { return slot_bytes * members; }

  void sum(std::uint64_t first, std::uint64_t last, const Seat* seat, char* slots) const {
    const std::uint64_t begin = first * each;
    kernel({begin, begin + std::min((last - first) * each, iterations - begin), seat, each, slots, step(), reduction});
  }
};

/// The caller read these lines last. Asked for one at a time, each would hold up all the stores behind it.
void claim_lines(const char* start, std::size_t bytes) {
  constexpr std::size_t line = 64, most_bytes = 32 * line;
  for (std::size_t at = 0; at < std::min(bytes, most_bytes); at += line) __builtin_prefetch(start + at, 1);
}

std::size_t rank_of(const Seat* seat) { return seat != nullptr ? static_cast<unsigned>(seat->rank) : 0; }

}  // namespace

void drive_reduce(const Launch& launch, const Kernel& kernel, History& history, const Values& values) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance),
                                [&] { drive_reduce(launch, kernel, history, values); });
  const Session session(launch.instance, launch.call, kernel);
  if (launch.size == 0) return values.finish(Slots(values, 1)[0], true);

  const std::size_t members = launch.team != nullptr ? static_cast<unsigned>(launch.team->size) : 1;
  const std::uint64_t leaf = leaf_size_for(launch, values, values.slot_bytes * members, session.threads());
  const Leaves leaves{kernel, values.reduction, launch.size, leaf, divide_up(launch.size, leaf), values.slot_bytes,
                      members};
  const Slots slots(values, leaves.count * members);
  char* const out = slots[0];

  // Runs of leaves begin on a cache line where they can, so that each worker has its slots to itself.
  const Units all{0, leaves.count,
                  granule_for(session, launch, leaves.count, launch.chunk == 0 ? 0 : divide_up(launch.chunk, leaf),
                              std::max<std::size_t>(memory_alignment >> std::bit_width(leaves.step() / 2), 1))};

  // Narrow values are few bytes in all, so the caller reads them in one sweep. So it does values with a destructor,
  // whose `init` may count on a slot that has not been used.
  std::size_t unfolded = leaves.count * members;
  if (values.slot_bytes < memory_alignment || leaves.count * leaves.step() <= 2048 ||
      values.operations.construct != nullptr) {
    distribute(session, launch, history, all, [leaves, out](std::uint64_t first, std::uint64_t last, const Seat* seat) {
      char* const mine = out + first * leaves.step();
      if (this_worker.id != 0 && leaves.members == 1) claim_lines(mine, (last - first) * leaves.step());
      leaves.sum(first, last, seat, mine + rank_of(seat) * leaves.slot_bytes);
    });
  } else {
    const Scratch memory(unfolded * sizeof(FoldTree::Meeting));
    auto* const meetings = reinterpret_cast<FoldTree::Meeting*>(memory.data());
    std::uninitialized_value_construct_n(meetings, unfolded);
    const auto tree_of = [leaves, values, out, meetings](std::size_t rank) {
      return FoldTree(values, leaves.count, out + rank * leaves.slot_bytes, leaves.step(),
                      meetings + rank * leaves.count);
    };
    distribute(session, launch, history, all,
               [leaves, tree_of](std::uint64_t first, std::uint64_t last, const Seat* seat) {
                 tree_of(rank_of(seat)).add(first, last, [&](std::uint64_t i, char* slot) {
                   leaves.sum(i, i + 1, seat, slot);
                 });
               });
    for (std::size_t rank = 0; rank < members; ++rank) tree_of(rank).close();
    unfolded = members;
  }
  if (unfolded > 1) values.operations.fold(values.reduction, out, slots[1], unfolded - 1, values.slot_bytes);
  values.finish(out, false);
}

}  // namespace heddle::detail::host
