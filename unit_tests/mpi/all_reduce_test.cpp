#include <string>

#include "exact/reference.hpp"
#include "mpi/ring.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::all_reduce_test {
namespace {

TEST(AllReduce, JoinsWhatBuiltInReducersHold) {
  const int rank = mpi::rank(), ranks = mpi::size();
  int sum = rank + 1;
  mpi::all_reduce(Sum(sum));
  EXPECT_EQ(sum, ranks * (ranks + 1) / 2);

  MinLoc<double, int>::value_type least{};
  mpi::all_reduce({rank == 0 && ranks > 1 ? 5.0 : 2.0, rank}, MinLoc<double, int>(least));
  EXPECT_EQ(least.val, 2);
  EXPECT_EQ(least.loc, ranks > 1 ? 1 : 0);  // A tie goes to the lower rank.

  complex<double> alone(1, rank);
  mpi::all_reduce(Sum(alone), MPI_COMM_SELF);
  EXPECT_EQ(alone, complex<double>(1, rank));
}

struct TakeRank {
  HEDDLE_FUNCTION void operator()(int, int& most) const { most = rank; }
  int rank;
};

TEST(AllReduce, WaitsForAResultInAView) {
  const View<int> most("most");
  parallel_reduce(1, TakeRank{mpi::rank()}, Max(most));
  mpi::all_reduce(Max(most));
  EXPECT_EQ(on_host(most)(), mpi::size() - 1);
}

/// Writes digits one after the other, in a base that only the reducer knows. `final` negates them.
struct Digits {
  struct alignas(128) value_type {
    long number, scale;
  };
  using reducer = Digits;
  HEDDLE_FUNCTION void join(value_type& into, const value_type& from) const {
    const bool aligned =
        reinterpret_cast<std::uintptr_t>(&into) % 128 + reinterpret_cast<std::uintptr_t>(&from) % 128 == 0;
    into.number = aligned ? into.number * from.scale * base + from.number : 0;
    into.scale *= from.scale * base;
  }
  HEDDLE_FUNCTION void final(value_type& value) const { value.number = -value.number; }
  HEDDLE_FUNCTION value_type& reference() const { return *result; }
  value_type* result;
  long base;
};

TEST(AllReduce, KeepsTheOrderOfRanksForAUsersReducer) {
  const long expected = std::stol(std::string("123456789").substr(0, mpi::size()));
  const Digits::value_type mine{mpi::rank() + 1, 1};
  Digits::value_type all = mine;
  mpi::all_reduce(Digits{&all, 10});
  EXPECT_EQ(all.number, expected);
  mpi::all_reduce(mine, Digits{&all, 10});
  EXPECT_EQ(all.number, -expected);
}

struct Histogram {
  using reducer = Histogram;
  using value_type = int[];
  HEDDLE_FUNCTION void join(int* into, const int* from) const {
    for (std::size_t i = 0; i < value_count; ++i) into[i] += from[i];
  }
  View<int*, LayoutStride> view() const { return result; }
  View<int*, LayoutStride> result;
  std::size_t value_count;
};

TEST(AllReduce, TakesAnArrayReducer) {
  constexpr int n = 5000;
  const View<int**, LayoutRight> table("table", n, 2);
  const Histogram histogram{subview(table, ALL, 1), n};
  std::vector<int> mine(n);
  for (int i = 0; i < n; ++i) mine[i] = i;
  mpi::all_reduce(mine.data(), histogram);
  mpi::all_reduce(histogram);
  const auto seen = on_host(table);
  int right = 0;
  for (int i = 0; i < n; ++i) right += seen(i, 0) == 0 && seen(i, 1) == i * mpi::size() * mpi::size();
  EXPECT_EQ(right, n);

  if (mpi::size() == 1) return;
  const Histogram uneven{histogram.result, mpi::rank() == 0 ? 3U : 4U};
  EXPECT_TRUE(fails_with([&] { mpi::all_reduce(uneven); }, {"all_reduce", "value_count", "from 3 to 4"}));
}

template <class T>
void check_exact_sums() {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const auto terms = hard_terms<T>(random, 500, true);
    typename ExactSum<T>::value_type mine;
    for (std::size_t i = mpi::rank(); i < terms.size(); i += mpi::size()) mine += terms[i];
    const View<T> rounded("rounded");
    mpi::all_reduce(mine, ExactSum(rounded));
    EXPECT_EQ(on_host(rounded)(), reference_sum(terms));
    mpi::all_reduce(ExactSum(mine));
    EXPECT_EQ(mine.value(), reference_sum(terms));

    T one = terms[mpi::rank()];
    mpi::all_reduce(ExactSum(one));
    EXPECT_EQ(one, reference_sum(std::vector(terms.begin(), terms.begin() + mpi::size())));
  }
}

TEST(AllReduce, RoundsAnExactSumOnce) {
  check_exact_sums<double>();
  check_exact_sums<float>();
}

TEST(AllReduce, NamesBadArguments) {
  int sum = 0;
  EXPECT_TRUE(fails_with([&] { mpi::all_reduce(Sum(sum), MPI_COMM_NULL); }, {"all_reduce", "MPI_COMM_NULL"}));
  EXPECT_TRUE(fails_with([&] { mpi::all_reduce(Sum(View<int>())); }, {"all_reduce", "not allocated"}));
}

}  // namespace
}  // namespace heddle::test::all_reduce_test
