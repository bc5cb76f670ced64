// A kernel with a data race, which ThreadSanitizer must report.
#include <cstdio>
#include <heddle/core.hpp>

namespace {
volatile long unguarded = 0;
}

int main(int argc, char* argv[]) {
  const heddle::ScopeGuard guard(argc, argv);
  heddle::parallel_for("planted race", heddle::RangePolicy<heddle::OpenMP>(0, 1 << 20),
                       [](int i) { unguarded = unguarded + i; });
  std::printf("%ld\n", unguarded);
}
