#include <heddle/backends/host/drivers/leaves.hpp>
#include <heddle/backends/host/drivers/scan.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::host {

void drive_scan(const Launch& given, const Kernel& kernel, CostHistory& history, const Values& values,
                const ScanOperations& operations) {
  if (tools::awaits(given.call))
    return tools::report_kernel(given.call, device_word(*given.instance),
                                [&] { drive_scan(given, kernel, history, values, operations); });
  const Session session(*given.instance, given.call, kernel);
  const Launch launch = session.placed(given);
  const Slots total(values, 1);
  values.operations.start(values.reduction, total[0]);
  const Scan scan{session, launch, kernel, values, operations, total[0]};
  if (session.threads() == 1)
    scan.final_pass({0, launch.size}, total[0]);
  else if (launch.size != 0)
    (operations.sum != nullptr ? scan_by_sums : scan_in_order)(scan, history);
  values.finish(total[0]);
}

}  // namespace heddle::detail::host
