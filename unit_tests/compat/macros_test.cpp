// Assertions must be live here in every build type.
#undef NDEBUG

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

namespace {

KOKKOS_INLINE_FUNCTION int twice(const int* KOKKOS_RESTRICT value) { return 2 * *value; }

KOKKOS_FORCEINLINE_FUNCTION bool runs_on_host() {
  KOKKOS_IF_ON_HOST((const int a = 1, b = 1; return a == b;))
  KOKKOS_IF_ON_DEVICE((return false;))
}

template <class T>
struct Scaler {
  KOKKOS_DEFAULTED_FUNCTION Scaler() = default;
  KOKKOS_FUNCTION explicit Scaler(T scale) : factor(scale) {}
  auto kernel() const {
    return KOKKOS_CLASS_LAMBDA(T x) { return factor * x; };
  }
  T factor{};
};
template <class T>
KOKKOS_DEDUCTION_GUIDE Scaler(T)->Scaler<T>;

TEST(KokkosMacros, VersionPartsMakeTheNumber) {
  EXPECT_EQ(KOKKOS_VERSION, KOKKOS_VERSION_MAJOR * 10000 + KOKKOS_VERSION_MINOR * 100 + KOKKOS_VERSION_PATCH);
}

TEST(KokkosMacros, VersionsCompareInThePreprocessor) {
#if !KOKKOS_VERSION_EQUAL(KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH)
  FAIL();
#endif
  EXPECT_TRUE(KOKKOS_VERSION_LESS(KOKKOS_VERSION_MAJOR + 1, 0, 0));
  EXPECT_TRUE(KOKKOS_VERSION_GREATER(KOKKOS_VERSION_MAJOR - 1, 99, 99));
  EXPECT_TRUE(KOKKOS_VERSION_LESS_EQUAL(KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH));
  EXPECT_TRUE(KOKKOS_VERSION_GREATER_EQUAL(KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH));
  EXPECT_FALSE(KOKKOS_VERSION_LESS(KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH));
  EXPECT_FALSE(KOKKOS_VERSION_GREATER(KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH));
}

TEST(KokkosMacros, FeatureMacrosFollowTheBuild) {
#if defined(KOKKOS_ENABLE_OPENMP) != defined(HEDDLE_ENABLE_OPENMP) || \
    defined(KOKKOS_ENABLE_SERIAL) != defined(HEDDLE_ENABLE_SERIAL) || \
    defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) != defined(HEDDLE_ENABLE_DEBUG_BOUNDS_CHECK)
  FAIL();
#endif
}

TEST(KokkosMacros, OnlyTheHostBranchRunsOnTheHost) { EXPECT_TRUE(runs_on_host()); }

TEST(KokkosMacros, LambdaCapturesByValue) {
  int value = 3;
  const auto kernel = KOKKOS_LAMBDA() { return twice(&value); };
  value = 4;
  EXPECT_EQ(kernel(), 6);
}

TEST(KokkosMacros, ClassLambdaCopiesTheObject) {
  Scaler scaler(3);
  const auto kernel = scaler.kernel();
  scaler.factor = 4;
  EXPECT_EQ(kernel(2), 6);
}

TEST(KokkosMacros, InvalidIndexIsTheLargestSize) {
  EXPECT_EQ(KOKKOS_INVALID_INDEX, SIZE_MAX);
  EXPECT_EQ(KOKKOS_IMPL_CTOR_DEFAULT_ARG, SIZE_MAX);
}

TEST(KokkosMacros, AssertEvaluatesItsConditionOnce) {
  int calls = 0;
  const auto call = [&] { return ++calls; };
  KOKKOS_ASSERT(call() == 1);
  KOKKOS_ASSERT(std::is_same_v<int, int>)
  EXPECT_EQ(calls, 1);
}

TEST(KokkosMacrosDeathTest, AssertNamesTheConditionAndThePlace) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const int size = -1;
  EXPECT_DEATH(KOKKOS_ASSERT(size >= 0), "`size >= 0` failed at .*macros_test.cpp:[0-9]+");
}

}  // namespace
