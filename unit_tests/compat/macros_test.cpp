// Assertions must be live here in every build type.
#undef NDEBUG

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "support/death.hpp"
#include "support/spaces.hpp"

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
  /// Makes a lambda, changes the factor, and then calls the lambda.
  T apply_after_change(T value) {
    const auto kernel = KOKKOS_CLASS_LAMBDA(T x) { return factor * x; };
    ++factor;
    return kernel(value);
  }
  T factor{};
};
template <class T>
KOKKOS_DEDUCTION_GUIDE Scaler(T)->Scaler<T>;

TEST(KokkosMacros, SayHowAnMdspanIsIndexed) {
  int values[] = {1, 2, 3, 4};
  const Kokkos::mdspan matrix(values, 2, 2);
#if !defined(MDSPAN_USE_BRACKET_OPERATOR) || MDSPAN_USE_BRACKET_OPERATOR
  EXPECT_EQ((matrix[1, 0]), 3);
#endif
#if !defined(MDSPAN_USE_PAREN_OPERATOR) || MDSPAN_USE_PAREN_OPERATOR
  EXPECT_EQ(matrix(1, 0), 3);
#endif
}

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

TEST(KokkosMacros, ClassLambdaCopiesTheObject) { EXPECT_EQ(Scaler(3).apply_after_change(2), 6); }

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
  const int size = -1;
  EXPECT_DEATH(KOKKOS_ASSERT(size >= 0), "`size >= 0` failed at .*macros_test.cpp:[0-9]+");
}

HEDDLE_SPACE_SUITE(KokkosKernel);
HEDDLE_SPACE_SUITE(KokkosKernelDeathTest);

HEDDLE_TEST(KokkosKernel, LambdaCapturesByValue) {
  int value = 3, sum = 0;
  const auto kernel = KOKKOS_LAMBDA(int, int& part) { part += twice(&value); };
  value = 4;
  Kokkos::parallel_reduce(Kokkos::RangePolicy<TypeParam>(0, 1), kernel, sum);
  EXPECT_EQ(sum, 6);
}

HEDDLE_TEST(KokkosKernel, RunsTheBranchOfItsOwnSide) {
  int on_host = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<TypeParam>(0, 5), KOKKOS_LAMBDA(int, int& count) { count += runs_on_host(); }, on_host);
  EXPECT_EQ(on_host, heddle::test::is_gpu<TypeParam> ? 0 : 5);
}

KOKKOS_INLINE_FUNCTION int side_without_parentheses(const int* hint) {
  int side = 0;
  KOKKOS_NONTEMPORAL_PREFETCH_LOAD(hint);
  KOKKOS_IF_ON_HOST(const int a = 1, b = 2; side = a + b;)
  KOKKOS_IF_ON_DEVICE(side = 7;)
  KOKKOS_IF_ON_HOST(((void)hint; KOKKOS_IF_ON_HOST((side *= 10;))))
  return side;
}

HEDDLE_TEST(KokkosKernel, ABranchNeedsNoSecondPairOfParentheses) {
  int side = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<TypeParam>(0, 1),
      KOKKOS_FORCEINLINE_LAMBDA(int i, int& sum) { sum += side_without_parentheses(&i); }, side);
  EXPECT_EQ(side, heddle::test::is_gpu<TypeParam> ? 7 : 30);
}

#if KOKKOS_VERSION >= 50100
HEDDLE_TEST(KokkosKernel, EachConceptTakesOnlyItsOwnKind) {
  const auto kinds = []<class T>(T* /*type*/) {
    return std::vector<bool>{
        Kokkos::ExecutionSpace<T>, Kokkos::MemorySpace<T>,        Kokkos::ExecutionPolicy<T>,    Kokkos::Reducer<T>,
        Kokkos::TeamHandle<T>,     Kokkos::ArrayLayoutConcept<T>, Kokkos::MemoryTraitsConcept<T>};
  };
  using Teams = Kokkos::TeamPolicy<TypeParam>;
  const std::tuple<const TypeParam*, typename TypeParam::memory_space*, Teams*, Kokkos::Sum<int>*,
                   typename Teams::member_type*, Kokkos::LayoutLeft*, Kokkos::MemoryUnmanaged*>
      types;
  const auto table = std::apply([&](auto*... type) { return std::vector{kinds(type)...}; }, types);
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t column = 0; column < table.size(); ++column) EXPECT_EQ(table[row][column], row == column);
  }
}
#endif

HEDDLE_TEST(KokkosKernelDeathTest, AssertNamesTheConditionAndThePlace) {
  const auto kernel = KOKKOS_LAMBDA(int i) { KOKKOS_ASSERT(i != 42); };
  EXPECT_DEATH(heddle::test::run_to_the_end(Kokkos::RangePolicy<TypeParam>(0, 100), kernel),
               "`i != 42` failed at .*macros_test.cpp:[0-9]+");
}

}  // namespace
