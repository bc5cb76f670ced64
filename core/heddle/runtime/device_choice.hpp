// Which of a machine's GPUs a process uses.
#pragma once

#include <heddle/space/settings.hpp>

namespace heddle::detail {

/// One of the `count` devices that the driver shows, by the rules in docs/placement.md. `settings` are those that a
/// back end is started with. `bus_id` writes a device's PCI address, such as "0000:3B:00.0", in at most `room`
/// characters with the final null; it may be null. Fails if the settings or the environment name a device that is not
/// there.
int choose_device(const InitializationSettings& settings, int count, void (*bus_id)(int device, char* text, int room));

}  // namespace heddle::detail
