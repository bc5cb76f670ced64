// The runtime inside a program that knows nothing of it, such as an interpreter, where no one calls initialize.
#pragma once

namespace heddle::detail {

/// Calls initialize unless that has been done, and says whether it did. Any thread may call it.
bool start_as_guest();

/// The first half of finalize: runs the hooks, waits for all work and ends the tools. The back ends keep running, so
/// Views may still be freed.
void wind_down();

}  // namespace heddle::detail
