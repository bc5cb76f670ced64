// Runs the tests on every rank. Only the first reports those that pass.
#include <gtest/gtest.h>

#include <heddle/mpi.hpp>

int main(int argc, char** argv) {
  const heddle::mpi::ScopeGuard guard(argc, argv);
  GTEST_FLAG_SET(brief, heddle::mpi::rank() != 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
