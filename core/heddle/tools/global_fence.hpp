// The fence of all back ends. It is on this level because tools see it.
#pragma once

#include <heddle/base/label.hpp>

namespace heddle {

/// Waits for all work on every instance of every back end. Tools see the label.
void fence(detail::Label label = {});

}  // namespace heddle
