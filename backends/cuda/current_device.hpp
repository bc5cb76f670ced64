// Chooses the device of the calling thread for a while. scopes.cpp defines it.
#pragma once

#include <heddle/base/call.hpp>

namespace heddle::detail::cuda {

/// Makes a device current for a scope, and then restores the previous one. The exception is a thread whose first use is
/// of the default device while it is still on device 0, where every thread starts. It has made no choice of its own, so
/// it stays on the default device, as the thread that called `initialize` does.
class CurrentDevice {
 public:
  CurrentDevice(const Call& call, int device);
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice();

  int previous() const { return previous_; }
  /// Goes back to the previous device in any case.
  void restore_at_end() { restores_ = true; }

 private:
  int previous_ = 0;
  bool restores_;
};

}  // namespace heddle::detail::cuda
