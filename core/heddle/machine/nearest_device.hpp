// Which GPU is nearest to a rank.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <heddle/machine/process.hpp>
#include <heddle/machine/topology.hpp>

namespace heddle::detail {

/// The CPUs nearest to the device at a PCI address such as "0000:3B:00.0"; empty if they are not known. The system's
/// files are looked for under `root`.
Cpus cpus_near(const std::string& bus_id, const std::string& root = "");

/// An index into `near`, which holds the nearest CPUs of each device. It looks at nothing but its arguments.
///
/// Sharing a GPU costs more than reaching a far one, so the ranks are always spread as evenly as by round-robin. They
/// cannot ask each other, so each works out the same plan for all. Where it cannot tell how the others are placed, the
/// answer is the rank modulo the number of devices.
std::size_t nearest_device(const Topology& topology, const Process& process, const std::vector<Cpus>& near);

}  // namespace heddle::detail
