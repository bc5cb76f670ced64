// nvcc compiles a file once for the host and once for the device. Neither may lose a kernel or misread a functor.
#include <gtest/gtest.h>

#include <heddle/algorithms/standard.hpp>
#include <heddle/core.hpp>
#include <string>

#include "gpu/device.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::passes_test {
namespace {

HEDDLE_DEVICE_SUITE(Passes);

using Host = DefaultHostExecutionSpace;
using HostTeam = TeamPolicy<Host>::member_type;

/// Each Id is a kernel of its own, which only the one template that names it instantiates.
template <int Id>
struct Give {
  HEDDLE_FUNCTION void operator()(int /*i*/, int& result) const { result += Id; }
};
template <int Id>
int from_device() {
  int result = 0;
  parallel_reduce(1, Give<Id>(), result);
  return result;
}

int last_destroyed = 0;

template <int Id>
struct Cell {
  Cell() : made(from_device<Id>()) {}
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell& /*other*/) {
    assigned = from_device<Id + 1>();
    return *this;
  }
  ~Cell() { last_destroyed = from_device<Id + 2>(); }  // NOLINT(bugprone-exception-escape)
  int made, assigned = 0;
};

template <int Id, class Options>
void expect_cells_launch(const Options& options) {
  {
    const View<Cell<Id>*, HostSpace> to(options, 1), from(options, 1);
    deep_copy(to, from);
    EXPECT_EQ(to(0).made, Id);
    EXPECT_EQ(to(0).assigned, Id + 1);
  }
  EXPECT_EQ(last_destroyed, Id + 2);
}

HEDDLE_TEST(Passes, ElementsOfAHostViewMayLaunchKernels) {
  expect_cells_launch<10>(view_alloc("cells", SequentialHostInit));
  expect_cells_launch<20>(view_alloc("cells"));
}

HEDDLE_TEST(Passes, ResizeAssignsSequentialElementsWithHostCode) {
  View<Cell<80>*, HostSpace> cells(view_alloc("cells", SequentialHostInit), 1);
  resize(view_alloc(SequentialHostInit), cells, 2);
  EXPECT_EQ((Ints{cells(0).assigned, cells(1).assigned}), (Ints{81, 0}));
}

template <int Id>
struct Launches {
  void operator()(int /*i*/) const { *result = from_device<Id>(); }
  void operator()(int /*i*/, int& sum) const { sum += from_device<Id + 1>(); }
  void operator()(int /*i*/, int& sum, bool /*final*/) const { sum += from_device<Id + 2>(); }
  int* result;
};

template <int Id, class Policy>
Ints each_pattern(const Policy& policy) {
  Ints results(3);
  parallel_for(policy, Launches<Id>{&results[0]});
  parallel_reduce(policy, Launches<Id>{}, results[1]);
  parallel_scan(policy, Launches<Id>{}, results[2]);
  return results;
}

HEDDLE_TEST(Passes, HostKernelsMayLaunchKernels) {
  EXPECT_EQ(each_pattern<30>(RangePolicy<Host>(0, 1)), (Ints{30, 31, 32}));
}

template <int Id>
struct LaunchesInHooks {
  void operator()(int /*i*/, int& /*sum*/) const {}
  void init(int& sum) const { sum = from_device<Id>() - Id; }
  void join(int& sum, const int& other) const { sum += other + from_device<Id + 1>() - (Id + 1); }
  void final(int& sum) const { sum += from_device<Id + 2>(); }
};

HEDDLE_TEST(Passes, TheHooksOfAHostReductionMayLaunchKernels) {
  int result = 0;
  parallel_reduce(RangePolicy<Host>(0, 100), LaunchesInHooks<50>(), result);
  EXPECT_EQ(result, 52);
}

template <int Id>
struct Replace {
  void operator()(int& value) const { value = from_device<Id>(); }
};

HEDDLE_TEST(Passes, TheFunctionOfAHostAlgorithmMayLaunchKernels) {
  const View<int*, HostSpace> values("values", 1);
  Experimental::for_each(Host(), values, Replace<60>());
  EXPECT_EQ(values(0), 60);
}

HEDDLE_TEST(Passes, ANestedHostLoopMayLaunchKernels) {
  Ints results(3);
  parallel_for(TeamPolicy<Host>(1, 1), [&](const HostTeam& team) {
    parallel_for(TeamThreadRange(team, 1), Launches<40>{&results[0]});
    parallel_reduce(TeamThreadRange(team, 1), Launches<40>{}, results[1]);
    parallel_scan(TeamThreadRange(team, 1), Launches<40>{}, results[2]);
  });
  EXPECT_EQ(results, (Ints{40, 41, 42}));
}

HEDDLE_TEST(Passes, AKernelThatOnlyTheHostsPassSeesNamesTheCause) {
  const auto launch = [] { HEDDLE_IF_ON_HOST((from_device<70>();)) };
  EXPECT_TRUE(fails_with(launch, {"pass for the device did not make this kernel", "KOKKOS_IF_ON_HOST"}));
}

template <std::size_t Ballast>
struct LongerOnTheDevice {
  HEDDLE_FUNCTION void operator()(int /*i*/) const { *ran = 1; }
  int* ran;
  char ballast[Ballast] = {};
#ifdef __CUDA_ARCH__
  double extra = 0;
#endif
};

HEDDLE_TEST(Passes, AFunctorOfTwoSizesIsRefused) {
  const View<int> ran("ran");
  EXPECT_TRUE(fails_with([&] { parallel_for("small", 1, LongerOnTheDevice<8>{ran.data()}); },
                         {"\"small\"", "the functor has 16 bytes on the host but 24 on the device"}));
  EXPECT_TRUE(fails_with([&] { parallel_for("large", 1, LongerOnTheDevice<40000>{ran.data()}); },
                         {"\"large\"", "the functor has 40008 bytes on the host but 40016 on the device"}));
  EXPECT_EQ(on_host(ran)(), 0);
}

struct ReducerOfTwoSizes {
  using reducer = ReducerOfTwoSizes;
  using value_type = int;
  using result_view_type = View<int, HostSpace, MemoryUnmanaged>;
  HEDDLE_FUNCTION void join(int& into, const int& from) const { into += from; }
  HEDDLE_FUNCTION int& reference() const { return *result; }
  HEDDLE_FUNCTION result_view_type view() const { return result_view_type(result); }
  int* result;
#ifdef __CUDA_ARCH__
  double extra = 0;
#endif
};

HEDDLE_TEST(Passes, AReducerOfTwoSizesIsRefused) {
  int result = 0;
  EXPECT_TRUE(fails_with([&] { parallel_reduce("sum", 1, Give<1>(), ReducerOfTwoSizes{&result}); },
                         {"\"sum\"", "the reducer", "bytes on the host but"}));
}

struct ValueOfTwoSizes {
  HEDDLE_FUNCTION void operator+=(const ValueOfTwoSizes& other) { sum += other.sum; }
#ifdef __CUDA_ARCH__
  int extra = 0;
#endif
  int sum = 0;
};

HEDDLE_TEST(Passes, AValueOrAnElementOfTwoSizesIsRefused) {
  const auto add = HEDDLE_LAMBDA(int, ValueOfTwoSizes& own) { ++own.sum; };
  const auto count = HEDDLE_LAMBDA(int, ValueOfTwoSizes& own, bool) { ++own.sum; };
  const char* const message = "the value type has 4 bytes on the host but 8 on the device";
  ValueOfTwoSizes result;
  EXPECT_TRUE(fails_with([&] { parallel_reduce("sum", 9, add, result); }, {"\"sum\"", message}));
  EXPECT_TRUE(fails_with([&] { parallel_scan("count", 9, count); }, {"\"count\"", message}));
  EXPECT_TRUE(fails_with([&] { View<ValueOfTwoSizes*>("cells", 9); }, {"\"cells\"", message}));
}

struct Empty {};
struct Inner {
  [[no_unique_address]] Array<long, 1> value;
  [[no_unique_address]] Empty nothing;
};
struct Outer {
  [[no_unique_address]] Inner inner;
  long last;
};
template <std::size_t Ballast>
struct WithEmptyMembers {
  HEDDLE_FUNCTION void operator()(int /*i*/, long& seen) const { seen += second.last; }
  Outer first, second;
  char ballast[Ballast] = {};
};

/// Some versions of nvcc lay this out alike and some do not, but none may give a wrong value.
template <std::size_t Ballast>
void expect_right_or_refused() {
  long seen = 0;
  const auto launch = [&] { parallel_reduce(1, WithEmptyMembers<Ballast>{{{{1}, {}}, 2}, {{{3}, {}}, 4}}, seen); };
  EXPECT_TRUE(fails_with(launch, {"no_unique_address"}) || seen == 4) << seen;
}

HEDDLE_TEST(Passes, AUsersEmptyMembersAreReadRightOrRefused) {
  expect_right_or_refused<8>();
  expect_right_or_refused<40000>();
}

}  // namespace
}  // namespace heddle::test::passes_test
