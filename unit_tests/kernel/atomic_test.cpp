// Atomic operations inside kernels. A device has its own for each size and kind of type.
#include <gtest/gtest.h>

#include <cstdint>
#include <type_traits>

#include <heddle/core.hpp>

#include "support/views.hpp"

namespace heddle::test::atomic_test {
namespace {

HEDDLE_SPACE_SUITE(KernelAtomics);

/// A small struct of any size and alignment.
template <class T, int N>
struct Tuple {
  T at[N];
  HEDDLE_FUNCTION Tuple operator+(const Tuple& other) const {
    Tuple sum{};
    for (int i = 0; i < N; ++i) sum.at[i] = static_cast<T>(at[i] + other.at[i]);
    return sum;
  }
  bool operator==(const Tuple&) const = default;
};

/// Whether 1000 atomic additions of `step` from a kernel give `total`.
template <class Space, class T>
bool adds_up_to(T step, T total) {
  const View<T, Space> sum("sum");
  parallel_for(
      RangePolicy<Space>(0, 1000), HEDDLE_LAMBDA(int) { atomic_add(&sum(), step); });
  return on_host(sum)() == total;
}

HEDDLE_TEST(KernelAtomics, NumbersOfEverySizeAddUp) {
  EXPECT_TRUE((adds_up_to<TypeParam, std::uint8_t>(1, 1000 % 256)));
  EXPECT_TRUE((adds_up_to<TypeParam, short>(-3, -3000)));
  EXPECT_TRUE(adds_up_to<TypeParam>(1LL << 40, 1000LL << 40));
  EXPECT_TRUE(adds_up_to<TypeParam>(0.5F, 500.0F));
  EXPECT_TRUE(adds_up_to<TypeParam>(0.25, 250.0));
  if constexpr (!is_gpu<TypeParam>) {
    EXPECT_TRUE(adds_up_to<TypeParam>(0.25L, 250.0L));  // A GPU has no long double.
  }
}

HEDDLE_TEST(KernelAtomics, ComplexNumbersAndStructsAddUp) {
  EXPECT_TRUE((adds_up_to<TypeParam, complex<double>>({1, -2}, {1000, -2000})));
  EXPECT_TRUE((adds_up_to<TypeParam, complex<float>>({1, -2}, {1000, -2000})));
  EXPECT_TRUE((adds_up_to<TypeParam, Tuple<short, 3>>({{1, 2, 3}}, {{1000, 2000, 3000}})));
  EXPECT_TRUE((adds_up_to<TypeParam, Tuple<double, 3>>({{1, 2, 3}}, {{1000, 2000, 3000}})));
}

template <class Space>
struct Contend {
  View<unsigned[6], Space> cells{"cells"};
  HEDDLE_FUNCTION void operator()(int i) const {
    atomic_max(&cells(0), i == 500 ? 3000000000U : 4U);
    atomic_min(&cells(1), 1002U - i);
    atomic_or(&cells(2), 1U << i % 32);
    atomic_add(&cells(4), atomic_exchange(&cells(3), i));
    for (unsigned seen = 0, guess = 1; seen != guess;) {
      guess = atomic_load(&cells(5));
      seen = atomic_compare_exchange(&cells(5), guess, guess + 2);
    }
  }
};

HEDDLE_TEST(KernelAtomics, NoUpdateOfAnyKindIsLost) {
  const Contend<TypeParam> functor;
  deep_copy(functor.cells, 5U);
  parallel_for(RangePolicy<TypeParam>(0, 1000), functor);
  const auto cells = on_host(functor.cells);
  EXPECT_EQ(cells(0), 3000000000U);
  EXPECT_EQ(cells(1), 3U);
  EXPECT_EQ(cells(2), 0xFFFFFFFFU);
  EXPECT_EQ(cells(3) + cells(4), 10U + 499500);
  EXPECT_EQ(cells(5), 2005U);
}

/// Sets a bit for each operation that differs from the plain one. Neighbouring iterations have neighbouring cells, so
/// small types share a machine word.
template <class T, class Memory>
struct CompareWithPlain {
  View<T*, Memory> cells;

  HEDDLE_FUNCTION void operator()(int i, unsigned& wrong) const {
    // Every result is exact. Those of a signed type lie on both sides of zero; an unsigned one uses its top bit.
    const T b = static_cast<T>(1 << i % 3), a = static_cast<T>(4 * (i % 13 - 6));
    T* const cell = &cells(i);
    unsigned bit = 1;
    const auto expect = [&](bool right) {
      if (!right) wrong |= bit;
      bit *= 2;
    };
#define EXPECT_PLAIN(op, operand, expression)                                                    \
  {                                                                                              \
    const T result = static_cast<T>(expression);                                                 \
    *cell = a, atomic_##op(cell, operand);                                                       \
    bool right = *cell == result;                                                                \
    *cell = a, right = atomic_fetch_##op(cell, operand) == a && *cell == result && right;        \
    *cell = a, right = atomic_##op##_fetch(cell, operand) == result && *cell == result && right; \
    expect(right);                                                                               \
  }
    EXPECT_PLAIN(add, b, a + b)
    EXPECT_PLAIN(sub, b, a - b)
    EXPECT_PLAIN(mul, b, a * b)
    EXPECT_PLAIN(div, b, a / b)
    if constexpr (!std::is_class_v<T>) {
      EXPECT_PLAIN(min, b, b < a ? b : a)
      EXPECT_PLAIN(max, b, a < b ? b : a)
    }
    if constexpr (!std::is_class_v<T> && !std::is_floating_point_v<T>) {
      EXPECT_PLAIN(mod, 5, a % 5)
      EXPECT_PLAIN(and, 21, a & 21)
      EXPECT_PLAIN(or, 21, a | 21)
      EXPECT_PLAIN(xor, 21, a ^ 21)
      EXPECT_PLAIN(nand, 21, ~(a & 21))
      EXPECT_PLAIN(lshift, 2, a * 4)
      EXPECT_PLAIN(rshift, 2, a >> 2)
    }
#undef EXPECT_PLAIN
    const T next = static_cast<T>(a + T(1));
    atomic_store(cell, a);
    expect(atomic_load(cell) == a);
    expect(atomic_fetch_inc(cell) == a && atomic_dec_fetch(cell) == a);
    expect(atomic_inc_fetch(cell) == next && atomic_fetch_dec(cell) == next);
    expect(atomic_compare_exchange(cell, next, b) == a && *cell == a);
    expect(atomic_compare_exchange(cell, a, next) == a && *cell == next);
    expect(atomic_exchange(cell, b) == next && *cell == b);
  }
};

template <class Space, class T>
unsigned wrong_operations() {
  using Memory = typename Space::memory_space;
  unsigned wrong = 0;
  parallel_reduce(RangePolicy<Space>(0, 390), CompareWithPlain<T, Memory>{View<T*, Memory>("cells", 390)}, BOr(wrong));
  return wrong;
}

__extension__ using Int128 = __int128;

HEDDLE_TEST(KernelAtomics, EveryOperationOnAnIntegerMatchesThePlainOne) {
  EXPECT_EQ((wrong_operations<TypeParam, std::int8_t>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, std::uint16_t>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, int>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, unsigned>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, long>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, unsigned long long>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, Int128>()), 0U);
}

HEDDLE_TEST(KernelAtomics, EveryOperationOnARealOrComplexNumberMatchesThePlainOne) {
  EXPECT_EQ((wrong_operations<TypeParam, float>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, double>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, complex<float>>()), 0U);
  EXPECT_EQ((wrong_operations<TypeParam, complex<double>>()), 0U);
}

struct Cursor {
  int* next;
};

HEDDLE_TEST(KernelAtomics, FlagsAndPointersHaveThemToo) {
  const View<bool[2], TypeParam> flags("flags");
  const View<int*, TypeParam> slots("slots", 500);
  const View<Cursor, TypeParam> cursor("cursor");
  int winners = 0;
  parallel_for(
      RangePolicy<TypeParam>(0, 1), HEDDLE_LAMBDA(int) { cursor().next = slots.data(); });
  parallel_reduce(
      RangePolicy<TypeParam>(0, 500),
      HEDDLE_LAMBDA(int i, int& won) {
        won += atomic_exchange(&flags(0), true) ? 0 : 1;
        atomic_or(&flags(1), i == 250);
        *atomic_fetch_inc(&cursor().next) += 1;
      },
      winners);
  EXPECT_EQ(winners, 1);
  EXPECT_TRUE(on_host(flags)(1));
  EXPECT_EQ(elements_of(slots), Ints(500, 1));
}

struct Tallies {
  char small;
  int most;
  double real;
  complex<double> large;
};

HEDDLE_TEST(KernelAtomics, TheyWorkInScratchMemory) {
  using Policy = TeamPolicy<TypeParam>;
  int right = 0;
  parallel_reduce(
      Policy(5, 40).set_scratch_size(0, PerTeam(sizeof(Tallies) + alignof(Tallies))),
      HEDDLE_LAMBDA(const typename Policy::member_type& team, int& count) {
        auto* const all = static_cast<Tallies*>(team.team_shmem().get_shmem_aligned(sizeof(Tallies), alignof(Tallies)));
        single(PerTeam(team), [&] { *all = {}; });
        team.team_barrier();
        atomic_inc(&all->small);
        atomic_max(&all->most, team.team_rank());
        atomic_add(&all->real, 0.5);
        atomic_add(&all->large, {1, -1});
        team.team_barrier();
        count += all->small == 40 && all->most == 39 && all->real == 20 && all->large == complex<double>(40, -40);
      },
      right);
  EXPECT_EQ(right, 200);
}

}  // namespace
}  // namespace heddle::test::atomic_test
