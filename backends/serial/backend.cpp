#include <heddle/backends/serial/backend.hpp>

#include <ostream>

#include <heddle/backends/host/instance.hpp>

namespace heddle {
namespace {
constinit detail::host::Instance instance;
}

detail::host::Instance& Serial::default_instance() noexcept { return instance; }

const detail::Lifecycle& detail::lifecycle_of(const Serial* /*tag*/) {
  static constexpr Lifecycle serial = {
      .initialize = [](const InitializationSettings&) { host::keep_across_forks(instance); },
      .finalize = [] {},
      .fence_all_instances = [] { host::fence_family(instance); },
      .describe = [](std::ostream& out) { out << "  Serial\n"; },
      .tools_type = Tools::Experimental::DeviceType::Serial};
  return serial;
}

}  // namespace heddle
