// The smallest user of Heddle::heddle.
#include <cstdio>
#include <heddle/core.hpp>

int main(int argc, char* argv[]) {
  const heddle::ScopeGuard guard(argc, argv);
  const heddle::View<int*> values("values", 100);
  heddle::parallel_for(
      "fill", 100, HEDDLE_LAMBDA(int i) { values(i) = i; });

  int sum = 0;
  heddle::parallel_reduce(
      "add", 100, HEDDLE_LAMBDA(int i, int& partial) { partial += values(i); }, sum);
  std::printf("sum %d\n", sum);
  return 0;  // The TriBITS test gives this function another name.
}
