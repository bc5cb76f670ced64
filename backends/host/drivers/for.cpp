#include <algorithm>
#include <atomic>
#include <bit>

#include <heddle/backends/host/drivers/box_order.hpp>
#include <heddle/backends/host/drivers/distribute.hpp>
#include <heddle/backends/host/drivers/strips.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::host {
namespace {

void run_all(const Kernel& kernel, std::uint64_t first, std::uint64_t last, const MemberState* member) {
  while (first < last) {
    const std::uint64_t stop = first + std::min(last - first, longest_run);
    kernel({first, stop, member});
    first = stop;
  }
}

/// A short or dynamic launch gives up strips for balance where they cannot matter: long iterations do not vectorise,
/// and nor does a kernel that holds a token, a pool or a ScatterView. A user's chunks are cut as asked.
Strips strips_for(const Launch& launch, CostHistory& history, unsigned threads) {
  if (threads == 1 || launch.coarse || launch.chunk != 0 || launch.size <= threads) return Strips::single(launch.size);
  const bool needs_balance = launch.dynamic || launch.size < 8 * widest_strip * threads;
  const auto record = std::bit_cast<ForkRecord>(record_of(history, launch).load(std::memory_order_relaxed));
  if (needs_balance && (launch.always_forks || record.has_long_iterations())) return Strips::single(launch.size);
  return Strips::widest(launch.size, launch.box != nullptr ? launch.grain : launch.size, threads);
}

bool suits_blocks(const Launch& launch, unsigned threads) {
  return launch.box != nullptr && !launch.coarse && !launch.always_forks && !launch.dynamic && threads > 1 &&
         may_use_blocks(*launch.box, launch.size / threads);
}

/// Whether this launch may time blocks against rows. A kernel's first launch runs in rows, which shows whether it
/// depends on the order of its iterations. After rows have won a trial, several launches skip the next.
bool tries_blocks(CostHistory& history) {
  const std::atomic_ref until_blocks(history.until_blocks);
  const std::uint8_t left = until_blocks.load(std::memory_order_relaxed);
  if (left != 1) until_blocks.store(static_cast<std::uint8_t>(std::max(left - 1, 1)), std::memory_order_relaxed);
  return left == 1 && !std::atomic_ref(history.keeps_order).load(std::memory_order_relaxed);
}

}  // namespace

void drive_for(const Launch& given, const Kernel& kernel, CostHistory& history) {
  if (tools::awaits(given.call))
    return tools::report_kernel(given.call, device_word(*given.instance), [&] { drive_for(given, kernel, history); });
  const Session session(*given.instance, given.call, kernel);
  const Launch launch = session.placed(given);
  if (launch.size == 0) return;
  const auto threads = static_cast<unsigned>(session.threads());
  const Strips strips = strips_for(given, history, threads);
  const std::uint64_t count = strips.count(launch.size);
  // Whole rows of a box are kept together where there are many.
  const std::uint64_t grain = count == launch.size ? launch.grain : launch.flat ? 1 : strips.each_row();
  const Units units{0, count, granule_for(session, launch, count, launch.chunk, grain)};
  if (!suits_blocks(launch, threads)) {
    return distribute(session, launch, history, units,
                      [kernel, row = strips.row, bits = strips.width_bits](std::uint64_t first, std::uint64_t last,
                                                                           const MemberState* member) {
                        const Strips own{row, bits};
                        run_all(kernel, own.start(first), own.start(last), member);
                      });
  }
  distribute(
      session, launch, history, units,
      [&, strips, tries = tries_blocks(history)](std::uint64_t first, std::uint64_t last, const MemberState* member) {
        first = strips.start(first), last = strips.start(last);
        if (!tries || !may_use_blocks(*launch.box, last - first))
          run_all(kernel, first, last, member);
        else if (!run_in_best_order(kernel, *launch.box, first, last) && this_worker.id == 0)
          std::atomic_ref(history.until_blocks).store(16, std::memory_order_relaxed);
        const std::atomic_ref keeps_order(history.keeps_order);
        if (this_worker.keeps_place && !keeps_order.load(std::memory_order_relaxed))
          keeps_order.store(true, std::memory_order_relaxed);
      });
}

}  // namespace heddle::detail::host
