#include <algorithm>

#include <heddle/backends/host/distribute.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/leaves.hpp>
#include <heddle/space/tools/events.hpp>

namespace heddle::detail::host {
namespace {

/// Above this, the leaves' values are not all kept at once.
constexpr std::size_t most_slot_bytes = std::size_t{1} << 20;

/// Starting and joining a wide value costs as much as many iterations, so wide values get fewer leaves.
std::uint64_t leaf_size_for(const Launch& launch, const Values& values, std::size_t leaf_bytes, int threads) {
  constexpr std::uint64_t fewest_leaves = 8, free_bytes = 16 << 10;
  const std::uint64_t leaf = leaf_size(launch);
  if (leaf_bytes <= 32) return leaf;
  const std::uint64_t budget =
      std::max(free_bytes, launch.coarse ? std::min(launch.size, longest_run) * 64 : launch.size / 4);
  const std::uint64_t affordable = std::max(budget / leaf_bytes, fewest_leaves);
  if (divide_up(launch.size, leaf) <= affordable) return leaf;
  return std::min(divide_up(launch.size, values.operations.exact ? static_cast<unsigned>(threads) : affordable),
                  longest_run);
}

}  // namespace

void drive_reduce(const Launch& launch, const Kernel& kernel, History& history, const Values& values) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance),
                                [&] { drive_reduce(launch, kernel, history, values); });
  const Session session(launch.instance, launch.call);
  if (launch.size == 0) return values.finish(Slots(values, 1)[0], true);

  const std::size_t members = launch.team != nullptr ? static_cast<unsigned>(launch.team->size) : 1;
  const std::size_t slot_bytes = values.slot_bytes, leaf_bytes = slot_bytes * members;
  const std::uint64_t leaf = leaf_size_for(launch, values, leaf_bytes, session.threads());
  const std::uint64_t leaves = divide_up(launch.size, leaf);

  // Wide values go in rounds. Those depend on the thread count, so their slots are folded strictly one by one.
  const bool in_rounds = leaves * leaf_bytes > most_slot_bytes;
  const auto threads = static_cast<unsigned>(session.threads());
  const std::uint64_t round =
      in_rounds ? std::min(leaves, round_up(divide_up(most_slot_bytes, leaf_bytes), threads)) : leaves;
  const Slots slots(values, round * members + (round < leaves ? 1 : 0));

  // Runs of leaves begin on a cache line where they can, so that each worker has its slots to itself.
  const std::uint64_t granule =
      granule_for(session, launch, round, launch.chunk == 0 ? 0 : divide_up(launch.chunk, leaf),
                  std::max<std::size_t>(memory_alignment >> std::bit_width(leaf_bytes / 2), 1));
  for (std::uint64_t start = 0; start < leaves; start += round) {
    const std::uint64_t count = std::min(round, leaves - start);
    char* const out = slots[start == 0 ? 0 : 1];  // Slot 0 becomes the total.
    const auto sum_leaves = [=, size = launch.size, reduction = values.reduction](
                                std::uint64_t first, std::uint64_t last, const Seat* seat) {
      char* const mine =
          out + first * leaf_bytes + (seat != nullptr ? static_cast<unsigned>(seat->rank) * slot_bytes : 0);
      const std::uint64_t begin = (start + first) * leaf;
      kernel({begin, begin + std::min((last - first) * leaf, size - begin), seat, leaf, mine, leaf_bytes, reduction});
    };
    distribute(session, launch, history, Units{0, count, granule}, sum_leaves);

    const std::size_t filled = count * members - (start == 0 ? 1 : 0), batch = in_rounds ? 1 : filled;
    for (std::size_t done = 0; done < filled; done += batch) {
      values.operations.fold(values.reduction, slots[0], slots[1 + done], batch, slot_bytes);
    }
  }
  values.finish(slots[0], false);
}

}  // namespace heddle::detail::host
