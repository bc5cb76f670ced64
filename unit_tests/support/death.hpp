// Death tests of kernels.
#pragma once

#include <heddle/core.hpp>

namespace heddle::test {

/// For EXPECT_DEATH: launches and waits. A kernel that aborts on a real GPU prints its message and makes the fence
/// throw, which ends the program here, as the kernel itself does on the other spaces.
template <class Policy, class Functor>
void run_to_the_end(const Policy& policy, const Functor& functor) noexcept {
  parallel_for(policy, functor);
  fence();
}

}  // namespace heddle::test
