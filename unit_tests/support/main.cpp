// Runs an area's tests with the library started from the command line and the environment.
#include <gtest/gtest.h>

#include <heddle/core.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A plain fork would leave the child with one thread.
  const heddle::ScopeGuard guard(argc, argv);
  return RUN_ALL_TESTS();
}
