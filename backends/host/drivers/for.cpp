#include <algorithm>
#include <atomic>

#include <heddle/backends/host/drivers/box_order.hpp>
#include <heddle/backends/host/drivers/distribute.hpp>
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

/// Each thread chooses the order of its own run. Where rows won on the caller, the next launches do not try.
bool try_blocks(const Session& session, const Launch& launch, const Kernel& kernel, CostHistory& history,
                Units points) {
  const auto threads = static_cast<unsigned>(session.threads());
  if (launch.box == nullptr || launch.coarse || launch.always_forks || launch.dynamic || threads == 1) return false;
  if (!may_use_blocks(*launch.box, launch.size / threads)) return false;
  const std::atomic_ref in_rows(history.launches_in_rows);
  if (const std::uint32_t left = in_rows.load(std::memory_order_relaxed); left > 0) {
    in_rows.store(left - 1, std::memory_order_relaxed);
    return false;
  }
  distribute(
      session, launch, history, points,
      [kernel, box = launch.box, in_rows](std::uint64_t first, std::uint64_t last, const MemberState* /*member*/) {
        if (!may_use_blocks(*box, last - first)) return run_all(kernel, first, last, nullptr);
        if (!run_in_best_order(kernel, *box, first, last) && this_worker.id == 0)
          in_rows.store(15, std::memory_order_relaxed);
      });
  return true;
}

}  // namespace

void drive_for(const Launch& given, const Kernel& kernel, CostHistory& history) {
  if (tools::awaits(given.call))
    return tools::report_kernel(given.call, device_word(*given.instance), [&] { drive_for(given, kernel, history); });
  const Session session(*given.instance, given.call, kernel);
  const Launch launch = session.placed(given);
  if (launch.size == 0) return;
  const Units iterations{0, launch.size, granule_for(session, launch, launch.size, launch.chunk, launch.grain)};
  if (try_blocks(session, launch, kernel, history, iterations)) return;
  distribute(session, launch, history, iterations,
             [kernel](std::uint64_t first, std::uint64_t last, const MemberState* member) {
               run_all(kernel, first, last, member);
             });
}

}  // namespace heddle::detail::host
