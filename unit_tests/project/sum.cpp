// A reduction over several blocks, which Check.cmake builds in faulty ways.
#include <cstdio>

#include <heddle/core.hpp>

int main(int argc, char** argv) {
  const heddle::ScopeGuard guard(argc, argv);
  int sum = 0;
  heddle::parallel_reduce(
      "sum", 5000, [](int, int& own) { ++own; }, sum);
  std::fprintf(stderr, "the sum is %d\n", sum);
}
