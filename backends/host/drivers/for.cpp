#include <algorithm>

#include <heddle/backends/host/drivers/distribute.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::host {

void drive_for(const Launch& given, const Kernel& kernel, CostHistory& history) {
  if (tools::awaits(given.call))
    return tools::report_kernel(given.call, device_word(*given.instance), [&] { drive_for(given, kernel, history); });
  const Session session(*given.instance, given.call, kernel);
  const Launch launch = session.placed(given);
  if (launch.size == 0) return;
  const Units iterations{0, launch.size, granule_for(session, launch, launch.size, launch.chunk, launch.grain)};
  distribute(session, launch, history, iterations,
             [kernel](std::uint64_t first, std::uint64_t last, const MemberState* member) {
               while (first < last) {
                 const std::uint64_t stop = first + std::min(last - first, longest_run);
                 kernel({first, stop, member});
                 first = stop;
               }
             });
}

}  // namespace heddle::detail::host
