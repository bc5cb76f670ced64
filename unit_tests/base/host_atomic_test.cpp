#include <heddle/base/atomic.hpp>
#include <heddle/base/atomic_ref.hpp>
#include <heddle/base/complex.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <random>
#include <sstream>
#include <thread>
#include <vector>

namespace host_atomic_test {
namespace {

using namespace heddle;
using detail::AtomicRef;
using Z = complex<double>;
__extension__ using Int128 = __int128;

constexpr int threads = 4, rounds = 5000, total = threads * rounds;

/// Calls `body(i)` for each i below `total`, on threads that start together.
void contend(const std::function<void(int)>& body) {
  int ready = 0;
  std::vector<std::jthread> team;
  team.reserve(threads);
  for (int t = 0; t < threads; ++t)
    team.emplace_back([&, t] {
      atomic_inc(&ready);
      while (atomic_load(&ready) < threads) std::this_thread::yield();
      for (int i = t; i < total; i += threads) body(i);
    });
}

template <class T>
void expect_no_lost_update() {
  T sum{};
  contend([&](int) {
    atomic_add(&sum, 3);
    atomic_dec(&sum);
    for (T seen = atomic_load(&sum), assumed = T(-1); !(seen == assumed);)
      assumed = seen, seen = atomic_compare_exchange(&sum, assumed, static_cast<T>(assumed - T(1)));
  });
  EXPECT_TRUE(sum == static_cast<T>(total)) << "for a type of " << sizeof(T) << " bytes";
}

TEST(Atomic, DifferentOperationsOnOneNumberExcludeEachOther) {
  expect_no_lost_update<short>();
  expect_no_lost_update<long>();
  expect_no_lost_update<Int128>();
  expect_no_lost_update<float>();
  expect_no_lost_update<double>();
  expect_no_lost_update<long double>();
  expect_no_lost_update<complex<float>>();
  expect_no_lost_update<Z>();
}

template <class T>
void expect_plain_results() {
  std::mt19937 random(4);
  for (int trial = 0; trial < 100; ++trial) {
    const auto a = static_cast<T>(random() % 100), b = static_cast<T>(1 + random() % 5);
    const auto n = static_cast<unsigned>(b);
#define CHECK(op, operand, expression)                                                                       \
  {                                                                                                          \
    T x = a, y = a, z = a;                                                                                   \
    const auto wide = expression;                                                                            \
    const auto result = static_cast<T>(wide);                                                                \
    atomic_##op(&x, operand);                                                                                \
    const bool returned = atomic_fetch_##op(&y, operand) == a && atomic_##op##_fetch(&z, operand) == result; \
    EXPECT_TRUE(returned&& x == result && y == result && z == result) << #op;                                \
  }
    // clang-format off
    CHECK(add, b, a + b) CHECK(sub, b, a - b) CHECK(mul, b, a * b) CHECK(div, b, a / b) CHECK(mod, b, a % b)
    CHECK(min, b, std::min(a, b)) CHECK(max, b, std::max(a, b)) CHECK(lshift, n, a << n) CHECK(rshift, n, a >> n)
    CHECK(and, b, a & b) CHECK(or, b, a | b) CHECK(xor, b, a ^ b) CHECK(nand, b, ~(a & b))
    // clang-format on
#undef CHECK
  }
}

TEST(Atomic, EveryOperationMatchesThePlainOne) {
  expect_plain_results<unsigned char>();
  expect_plain_results<Int128>();
}

TEST(Atomic, BoolStaysTrueOrFalse) {
  bool flag = true;
  EXPECT_EQ(int{atomic_add_fetch(&flag, true)}, 1);
  EXPECT_TRUE(atomic_mul_fetch(&flag, true));
  EXPECT_FALSE(atomic_nand_fetch(&flag, true));
  EXPECT_TRUE(atomic_or_fetch(&flag, true));
}

TEST(Atomic, SignedAdditionWraps) {
  int x = INT_MAX;
  EXPECT_EQ(atomic_inc_fetch(&x), INT_MIN);
}

TEST(Atomic, UnsignedMaximumUsesTheTopBit) {
  unsigned x = 5;
  atomic_max(&x, 3000000000u);
  EXPECT_EQ(x, 3000000000u);
}

TEST(Atomic, MinimumAndMaximumSurviveContention) {
  double least = 1;
  long double greatest = -1;
  contend([&](int i) { atomic_min(&least, -i), atomic_max(&greatest, i); });
  EXPECT_EQ(least, 1 - total);
  EXPECT_EQ(greatest, total - 1);
}

TEST(Atomic, ComplexSumsBothParts) {
  Z sum;
  contend([&](int) { atomic_add(&sum, Z(1, -2)); });
  EXPECT_EQ(sum, Z(total, -2 * total));
}

TEST(Atomic, ExchangeHandsOnEveryValueOnce) {
  Z slot;
  double taken = 0;
  contend([&](int i) { atomic_add(&taken, atomic_exchange(&slot, i).real()); });
  EXPECT_EQ(taken + slot.real(), total * (total - 1) / 2);
}

TEST(Atomic, NaNDoesNotHang) {
  double x = NAN;
  atomic_add(&x, 1);
  atomic_min(&x, 1);
  EXPECT_TRUE(std::isnan(atomic_compare_exchange(&x, x, 2)));
  atomic_max(&x, NAN);
  EXPECT_EQ(x, 2);
}

TEST(Atomic, PointersMoveByElements) {
  double data[4] = {};
  double* p = data;
  atomic_add(&p, 3);
  EXPECT_EQ(atomic_dec_fetch(&p), data + 2);
  EXPECT_EQ(atomic_exchange(&p, nullptr), data + 2);
}

TEST(Atomic, VolatileAndConstPointersAreAccepted) {
  volatile double x = 1;
  atomic_store(&x, 2);
  store_fence(), memory_fence(), load_fence();
  EXPECT_EQ(atomic_fetch_add(&x, 1), 2);
  EXPECT_EQ(atomic_load(static_cast<const volatile double*>(&x)), 3);
}

struct OnlyPlus {
  short count[3];
  OnlyPlus operator+(const OnlyPlus& b) const {
    return {{short(count[0] + b.count[0]), 0, short(count[2] + b.count[2])}};
  }
};

struct OwnCopy {
  explicit OwnCopy(int n) : count(n) {}
  OwnCopy(const OwnCopy& other) : count(other.count) {}
  void operator+=(const OwnCopy& b) { count += b.count; }
  int count;
};

struct alignas(8) Padded {
  char tag;
  int count;
  void operator+=(const Padded& b) { count += b.count; }
  bool operator==(const Padded&) const = default;
};

TEST(Atomic, StructsNeedOnlyOneWayToAdd) {
  OnlyPlus a{};
  OwnCopy b(0);
  Padded c{};
  contend([&](int) { atomic_add(&a, {{1, 0, 1}}), atomic_add(&b, OwnCopy(1)), atomic_add(&c, {0, 1}); });
  for (const int count : {+a.count[0], +a.count[2], b.count, c.count}) EXPECT_EQ(count, total);
}

TEST(Atomic, CompareExchangeIgnoresPadding) {
  Padded p;
  long double x;
  std::memset(&p, 0xAB, sizeof p);
  std::memset(&x, 0xAB, sizeof x);
  p.tag = 1, p.count = 2, x = 1;
  atomic_compare_exchange(&p, {1, 2}, {3, 4});
  atomic_compare_exchange(&p, {1, 2}, {5, 6});
  atomic_compare_exchange(&x, 1, 2);
  atomic_compare_exchange(&x, 1, 3);
  EXPECT_EQ(p.count, 4);
  EXPECT_EQ(x, 2);
}

TEST(AtomicRef, UpdatesAreAtomic) {
  int count = 0;
  Z sum;
  contend([&](int) { AtomicRef(&count)++, AtomicRef(&sum) += 1.0; });
  EXPECT_EQ(count, total);
  EXPECT_EQ(sum, total);
}

TEST(AtomicRef, ActsAsAReferenceToANumber) {
  const auto run = [](auto&& x) {
    return std::vector<int>{x = 7,  x += 5, x -= 1, x *= 6, x /= 2, x %= 20, x <<= 3,   x >>= 1, x |= 3, x &= 29,
                            x ^= 6, x++,    ++x,    x--,    --x,    -x,      x * x + 1, x < 3,   !x};
  };
  int plain = 0, shared = 0;
  EXPECT_EQ(run(AtomicRef(&shared)), run(plain));
}

TEST(AtomicRef, AssignmentCopiesTheValue) {
  double a = 1, b = 2;
  const double c = 9;
  AtomicRef{& a} = AtomicRef{&b};
  AtomicRef{& b} = AtomicRef{&c};
  EXPECT_EQ(a, 2);
  EXPECT_EQ(std::sqrt(AtomicRef(&b)), 3);
  static_assert(!std::is_assignable_v<AtomicRef<const double>, double>);
}

TEST(AtomicRef, ComplexWorksInExpressions) {
  Z z(1, 2);
  double two = 2;
  const AtomicRef<Z> a(&z);
  const AtomicRef<const Z> b(&z);
  const AtomicRef<double> r(&two);
  EXPECT_EQ(a * b + 2.0 * a - z / b + -a + z * r + r * a, z * z + 5.0 * z - 1.0);
  EXPECT_TRUE(a == b && z == a && a != 0.0);
  Z copy = a;
  copy += b;
  a = copy;
  std::ostringstream text;
  text << b;
  EXPECT_EQ(text.str(), "(2,4)");
}

}  // namespace
}  // namespace host_atomic_test
