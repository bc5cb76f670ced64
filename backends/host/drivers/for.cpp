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

/// A short launch gives up strips for balance where they cannot matter: long iterations do not vectorise, and nor does
/// a kernel that holds a token, a pool or a ScatterView. A user's chunks are cut as asked.
Strips strips_for(const Launch& launch, CostHistory& history, unsigned threads) {
  if (threads == 1 || launch.coarse || launch.chunk != 0 || launch.size <= threads) return Strips::single(launch.size);
  const bool is_short = launch.size < 8 * widest_strip * threads;
  const auto record = std::bit_cast<ForkRecord>(record_of(history, launch).load(std::memory_order_relaxed));
  if (is_short && (launch.always_forks || record.long_iterations != 0)) return Strips::single(launch.size);
  return Strips::widest(launch.size, launch.box != nullptr ? launch.grain : launch.size, threads);
}

/// Where rows won on the caller, the next launches do not try blocks.
bool tries_blocks(const Launch& launch, CostHistory& history, unsigned threads) {
  if (launch.box == nullptr || launch.coarse || launch.always_forks || launch.dynamic || threads == 1) return false;
  if (!may_use_blocks(*launch.box, launch.size / threads)) return false;
  const std::atomic_ref in_rows(history.launches_in_rows);
  const std::uint32_t left = in_rows.load(std::memory_order_relaxed);
  if (left > 0) in_rows.store(left - 1, std::memory_order_relaxed);
  return left == 0;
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
  if (!tries_blocks(launch, history, threads)) {
    return distribute(session, launch, history, units,
                      [kernel, row = strips.row, bits = strips.width_bits](std::uint64_t first, std::uint64_t last,
                                                                           const MemberState* member) {
                        const Strips own{row, bits};
                        run_all(kernel, own.start(first), own.start(last), member);
                      });
  }
  distribute(session, launch, history, units,
             [&, strips](std::uint64_t first, std::uint64_t last, const MemberState* member) {
               first = strips.start(first), last = strips.start(last);
               if (!may_use_blocks(*launch.box, last - first)) return run_all(kernel, first, last, member);
               if (!run_in_best_order(kernel, *launch.box, first, last) && this_worker.id == 0)
                 std::atomic_ref(history.launches_in_rows).store(15, std::memory_order_relaxed);
             });
}

}  // namespace heddle::detail::host
