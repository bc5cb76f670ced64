// Checks of error messages.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <stdexcept>
#include <string>

namespace heddle::test {

/// For EXPECT_TRUE: the action throws a std::runtime_error whose message has every one of the parts.
template <class Action>
testing::AssertionResult fails_with(const Action& action, std::initializer_list<const char*> parts) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    for (const char* part : parts) {
      if (message.find(part) == std::string::npos)
        return testing::AssertionFailure() << "no '" << part << "' in: " << message;
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace heddle::test
