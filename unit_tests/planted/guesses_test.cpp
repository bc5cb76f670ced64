// Compare-and-exchange loops whose guess is a plain read, and the races that look like them.
#include <atomic>

#include "planted/planted.hpp"

namespace heddle::test::guesses_test {
namespace {

/// Guesses again from what the exchange saw.
template <class T>
void add_by_exchange(T* address, T amount) {
  T seen = *address, guess;
  do {
    guess = seen;
    seen = atomic_compare_exchange(address, guess, static_cast<T>(guess + amount));
  } while (seen != guess);
}

/// Reads plainly on each try.
template <class T>
void add_by_rereading(T* address, T amount) {
  for (;;) {
    const T guess = *address;
    if (atomic_compare_exchange(address, guess, static_cast<T>(guess + amount)) == guess) return;
  }
}

[[gnu::always_inline]] inline void raise_to(int* address, int value) {
  for (int old = *address; old < value;) {
    const int seen = atomic_compare_exchange(address, old, value);
    old = seen == old ? value : seen;
  }
}

template <class T>
class LawfulGuess : public testing::Test {};
using Guessed = testing::Types<short, int, long long, float, double, complex<float>, complex<double>>;
TYPED_TEST_SUITE(LawfulGuess, Guessed);

TYPED_TEST(LawfulGuess, StartsALoopOrEachTry) {
  using T = TypeParam;
  const View<T*> totals("totals", 2);
  parallel_for(300, [=](int) {
    add_by_exchange(&totals(0), T(2));
    add_by_rereading(&totals(1), T(3));
  });
  EXPECT_EQ(on_host(totals)(0), T(600));
  EXPECT_EQ(on_host(totals)(1), T(900));
}

TYPED_TEST(LawfulGuess, StandsBesideOtherAtomics) {
  using T = TypeParam;
  const View<T> total("total");
  parallel_for(200, [=](int i) {
    if (i != 77) return atomic_add(&total(), T(1));
    const T first = total();
    for (T guess = first, seen; (seen = atomic_compare_exchange(&total(), guess, T(guess + T(5)))) != guess;)
      guess = seen;
  });
  EXPECT_EQ(on_host(total)(), T(204));
}

TEST(LawfulGuesses, ALoopMayEndBeforeItsExchange) {
  const View<int> most("most");
  parallel_for(500, [=](int i) {
    raise_to(&most(), i * 37 % 500);
    raise_to(&most(), -i);  // No thread exchanges here.
  });
  EXPECT_EQ(on_host(most)(), 499);
}

TEST(LawfulGuesses, StandardAtomicsAndReinterpretedBits) {
  const View<int*> counts("counts", 2);
  const View<double> sum("sum");
  parallel_for(200, [=](int) {
    for (int guess = counts(0); !std::atomic_ref(counts(0)).compare_exchange_weak(guess, guess + 1);) {
    }
    for (int guess = counts(1); !std::atomic_ref(counts(1)).compare_exchange_strong(guess, guess + 1);) {
    }
    atomic_inc(&counts(1));
    auto* const bits = reinterpret_cast<unsigned long long*>(sum.data());
    for (auto guess = bit_cast<unsigned long long>(sum());;) {
      const auto seen = atomic_compare_exchange(bits, guess, bit_cast<unsigned long long>(bit_cast<double>(guess) + 1));
      if (seen == guess) break;
      guess = seen;
    }
  });
  EXPECT_EQ(on_host(counts)(0), 200);
  EXPECT_EQ(on_host(counts)(1), 400);
  EXPECT_EQ(on_host(sum)(), 200);
}

TEST(LawfulGuesses, InScratchAndAcrossLanes) {
  const Doubles out("out", 6);
  for (const int level : {0, 1}) {
    parallel_for(teams_with_scratch(6, 8, 1, level, 4), [=](const Team& team) {
      const Scratch total(team.team_scratch(level), 1);
      single(PerTeam(team), [&] { total(0) = 0; });
      team.team_barrier();
      add_by_exchange(&total(0), 1.0);
      atomic_add(&total(0), 1.0);
      team.team_barrier();
      single(PerTeam(team), [&] { out(team.league_rank()) = total(0); });
    });
    EXPECT_EQ(on_host(out)(5), 64);
  }
}

TEST(LawfulGuesses, OnTwoInstances) {
  const Check first(NewInstance{}), second(NewInstance{});
  const View<unsigned> total("total");
  parallel_for(RangePolicy(first, 0, 50), [=](int) { add_by_exchange(&total(), 1U); });
  parallel_for(RangePolicy(second, 0, 50), [=](int) { add_by_rereading(&total(), 1U); });
  EXPECT_EQ(on_host(total)(), 100U);
}

TEST(LawfulGuesses, ALockMayBeTestedBeforeItIsTaken) {
  const View<int> lock("lock"), balance("balance");
  parallel_for(100, [=](int) {
    while (lock() != 0 || atomic_compare_exchange(&lock(), 0, 1) != 0) atomic_load(&lock());
    memory_fence();
    balance() += 1;
    memory_fence();
    atomic_store(&lock(), 0);
  });
  EXPECT_EQ(on_host(balance)(), 100);
}

template <class T>
void read_beside_additions(bool fixed) {
  const View<T> total("total");
  const View<T*> seen("seen", 20);
  parallel_for(20, [=](int i) {
    seen(i) = fixed ? atomic_load(&total()) : total();
    atomic_add(&total(), 1);
  });
}

PLANTED_BUG(ReadBeforeAtomicAdd, "atomic and a plain access.*\"total\"") { read_beside_additions<int>(fixed); }
// Heddle makes this addition from a compare-and-exchange.
PLANTED_BUG(ReadBeforeAtomicAddOfDoubles, "atomic and a plain access.*\"total\"") {
  read_beside_additions<double>(fixed);
}

PLANTED_BUG(WriteBesideAnExchange, "atomic and a plain access.*\"total\"") {
  const View<int> total("total");
  parallel_for(2, [=](int i) {
    if (i == 0)
      atomic_compare_exchange(&total(), 0, 1);
    else if (fixed)
      atomic_store(&total(), 7);
    else
      total() = 7;
  });
}

PLANTED_BUG(GuessBesideAPlainWrite, "data race.*\"total\"") {
  const View<int> total("total");
  parallel_for(30, [=](int i) {
    if (i == 11 && !fixed) total() = -100;
    add_by_exchange(&total(), 1);
  });
}

PLANTED_BUG(ExchangeOfAnotherElement, "atomic and a plain access.*\"pair\", element \\(0\\)") {
  const View<int*> pair("pair", 2);
  parallel_for(30, [=](int) {
    atomic_inc(&pair(0));
    atomic_compare_exchange(&pair(1), fixed ? atomic_load(&pair(0)) : pair(0), 1);
  });
}

PLANTED_BUG(ReadAmongExchangesAndOneAddition, "atomic and a plain access.*\"total\"") {
  const View<int> total("total"), seen("seen");
  parallel_for(40, [=](int i) {
    if (i == 5)
      atomic_add(&total(), 100);
    else if (i == 30)
      seen() = fixed ? atomic_load(&total()) : total();
    else
      add_by_exchange(&total(), 1);
  });
}

PLANTED_BUG(ReadOfAnotherInstancesExchanges, "instances.*\"total\"") {
  const Check first(NewInstance{}), second(NewInstance{});
  const View<int> total("total"), seen("seen");
  parallel_for(RangePolicy(first, 0, 1), [=](int) { atomic_compare_exchange(&total(), 0, 1); });
  if (fixed) first.fence();
  parallel_for(RangePolicy(second, 0, 1), [=](int) { seen() = total(); });
  fence();
}

}  // namespace
}  // namespace heddle::test::guesses_test
