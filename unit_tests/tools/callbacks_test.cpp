// What a program's own callbacks see.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <heddle/containers/dual_view.hpp>
#include <heddle/space/tools.hpp>

#include "support/spaces.hpp"

namespace heddle::test::callbacks_test {

struct Tag {};
template <class T>
struct Count {
  HEDDLE_FUNCTION void operator()(int /*i*/) const {}
  HEDDLE_FUNCTION void operator()(Tag /*tag*/, int /*i*/) const {}
  HEDDLE_FUNCTION void operator()(int /*i*/, T& sum) const { ++sum; }
  HEDDLE_FUNCTION void operator()(int /*i*/, T& sum, bool /*final*/) const { ++sum; }
};

namespace {

namespace tools = Tools::Experimental;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> seen;
std::uint32_t last_device = 0;
const void* last_data = nullptr;
int fences = 0;

/// Logs events for its scope, and counts the fences that were not made for its own sake.
class Log {
 public:
  Log() {
    seen.clear();
    tools::EventSet set{};
    set.begin_parallel_for = begin<'f'>, set.begin_parallel_reduce = begin<'r'>, set.begin_parallel_scan = begin<'s'>;
    set.end_parallel_for = end<'f'>, set.end_parallel_reduce = end<'r'>, set.end_parallel_scan = end<'s'>;
    set.allocate_data = memory<'+'>, set.deallocate_data = memory<'-'>;
    set.begin_fence = [](const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
      if (std::string(label).find("Kokkos Profile Tool Fence") == std::string::npos) ++fences;
    };
    set.begin_deep_copy = [](Tools::SpaceHandle to_space, const char* to, const void* data,
                             Tools::SpaceHandle from_space, const char* from, const void*, std::uint64_t bytes) {
      seen.push_back(std::string(from_space.name) + " " + from + " > " + to_space.name + " " + to + " " +
                     std::to_string(bytes));
      last_data = data;
    };
    set.end_deep_copy = [] { seen.emplace_back("copied"); };
    tools::set_callbacks(set);
  }
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() { tools::set_callbacks(before_); }

 private:
  template <char Kind>
  static void begin(const char* label, std::uint32_t device, std::uint64_t* id) {
    seen.push_back(std::string{Kind, ' '} + label);
    last_device = device;
    *id = static_cast<unsigned char>(Kind);
  }
  template <char Kind>
  static void end(std::uint64_t id) {
    seen.emplace_back(id == Kind ? "end" : "end with a wrong id");
  }
  template <char Sign>
  static void memory(Tools::SpaceHandle space, const char* label, const void* data, std::uint64_t bytes) {
    seen.push_back(std::string{Sign} + space.name + " " + label + " " + std::to_string(bytes));
    last_data = data;
  }

  tools::EventSet before_ = tools::get_callbacks();
};

template <class Action>
bool is_fenced(const Action& action) {
  const Log log;
  fences = 0;
  action();
  return fences != 0;
}

struct Object {
  HEDDLE_FUNCTION ~Object() { value = 0; }
  int value = 1;
};

HEDDLE_SPACE_SUITE(Callbacks);

HEDDLE_TEST(Callbacks, SeeEachPatternOnceEvenIfItIsEmpty) {
  const TypeParam space = Experimental::partition_space(TypeParam(), 1, 1)[0];
  const Log log;
  int sum = 0, total = 0;
  parallel_for("none", RangePolicy<TypeParam>(0, 0), Count<int>{});
  EXPECT_EQ(last_device, tools::device_id(TypeParam()));
  parallel_reduce(std::string_view("sum of all").substr(0, 3), RangePolicy<TypeParam>(0, 7), Count<int>{}, sum);
  parallel_scan("scan", RangePolicy<TypeParam>(space, 0, 9), Count<int>{}, total);
  EXPECT_THAT(seen, ElementsAre("f none", "end", "r sum", "end", "s scan", "end"));
  EXPECT_EQ(sum + total, 16);

  EXPECT_EQ(last_device, tools::device_id(space));
  const auto identifier = tools::identifier_from_devid(last_device);
  EXPECT_EQ(identifier.type, tools::DeviceTypeTraits<TypeParam>::id);
  EXPECT_EQ(identifier.instance_id, space.impl_instance_id());
}

HEDDLE_TEST(Callbacks, ThatAreSetDuringAPauseLastUntilItsEnd) {
  const Log log;
  const auto launch = [](const char* label) { parallel_for(label, RangePolicy<TypeParam>(0, 1), Count<int>{}); };
  tools::pause_tools();
  tools::pause_tools();
  launch("unseen");
  tools::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) { seen.emplace_back(label); });
  EXPECT_TRUE(Tools::profileLibraryLoaded());
  launch("during");
  tools::resume_tools();
  launch("after");
  EXPECT_THAT(seen, ElementsAre("during", "f after", "end"));
}

HEDDLE_TEST(Callbacks, KnowAnUnlabelledKernelByItsType) {
  const Log log;
  parallel_for(RangePolicy<TypeParam>(0, 1), Count<int>{});
  parallel_for("", RangePolicy<TypeParam, Tag>(0, 1), Count<int>{});
  const std::string scope = "heddle::test::callbacks_test::";
  EXPECT_THAT(seen,
              ElementsAre("f " + scope + "Count<int>", "end", "f " + scope + "Count<int>/" + scope + "Tag", "end"));
}

HEDDLE_TEST(Callbacks, SeeTheLifeOfMemory) {
  using Memory = typename TypeParam::memory_space;
  const std::string name = Memory::name();
  const Log log;
  {
    const View<double*, TypeParam> plain("plain", 5);
    EXPECT_EQ(last_data, plain.data());
    const View<Object*, TypeParam> objects("objects", 3);
  }
  Memory().deallocate("raw", Memory().allocate("raw", 9), 9);
  EXPECT_THAT(seen, ElementsAre("+" + name + " plain 40", "f Kokkos::View::initialization [plain] via memset", "end",
                                "+" + name + " objects 12", "f Kokkos::View::initialization [objects]", "end",
                                "f Kokkos::View::destruction [objects]", "end", "-" + name + " objects 12",
                                "-" + name + " plain 40", "+" + name + " raw 9", "-" + name + " raw 9"));
}

HEDDLE_TEST(Callbacks, SeeEachCopyOnceAndNoneThatIsRefused) {
  const std::string name = TypeParam::memory_space::name();
  const View<int*, TypeParam> a("a", 6);
  const View<int*, HostSpace> b("b", 6), c("c", 7);
  const View<int, TypeParam> one("one");
  const Log log;
  int value = 0;
  deep_copy(a, 3);
  deep_copy(TypeParam(), b, a);
  EXPECT_EQ(last_data, b.data());
  deep_copy(value, one);
  EXPECT_THROW(deep_copy(c, a), std::runtime_error);
  EXPECT_THAT(seen, ElementsAre("Host Scalar > " + name + " a 24", "copied", name + " a > Host b 24", "copied",
                                name + " one > Host Scalar 4", "copied"));
}

HEDDLE_TEST(Callbacks, SeeFencesWhereKokkosHasThem) {
  const RangePolicy<TypeParam> range(0, 4);
  View<int*, TypeParam> a("a", 4), b("b", 4);
  const View<int, TypeParam> result("result");
  int sum = 0;
  EXPECT_TRUE(is_fenced([&] { deep_copy(a, a); }));
  EXPECT_TRUE(is_fenced([&] { parallel_reduce(range, Count<int>{}, sum); }));
  EXPECT_TRUE(is_fenced([&] { parallel_reduce(range, Count<int>{}, Sum<int>(sum)); }));
  EXPECT_TRUE(is_fenced([&] { parallel_scan(range, Count<int>{}, sum); }));
  EXPECT_TRUE(is_fenced([&] { TypeParam().fence(); }));

  EXPECT_FALSE(is_fenced([&] { parallel_for(range, Count<int>{}); }));
  EXPECT_FALSE(is_fenced([&] { parallel_reduce(range, Count<int>{}, result); }));
  EXPECT_FALSE(is_fenced([&] { deep_copy(TypeParam(), a, b); }));

  EXPECT_TRUE(is_fenced([&] { resize(a, 9); }));
  EXPECT_TRUE(is_fenced([&] { a = {}; }));
  EXPECT_TRUE(is_fenced([&] { a = View<int*, TypeParam>("again", 4); }));
}

HEDDLE_TEST(Callbacks, SeeADualViewChangeSidesIfItHasTwo) {
  const DualView<int*, TypeParam> dual("dual", 4);
  const Log log;
  tools::set_dual_view_modify_callback(
      [](const char* label, const void*, bool device) { seen.push_back(label + std::string(device ? " !" : " ?")); });
  tools::set_dual_view_sync_callback(
      [](const char* label, const void*, bool device) { seen.push_back(label + std::string(device ? " >" : " <")); });
  tools::set_begin_deep_copy_callback(nullptr);
  tools::set_end_deep_copy_callback(nullptr);
  dual.modify_host();
  dual.sync_device();
  dual.sync_device();
  dual.modify_device();
  if constexpr (is_gpu<TypeParam>)
    EXPECT_THAT(seen, ElementsAre("dual_mirror ?", "dual >", "dual !"));
  else
    EXPECT_THAT(seen, IsEmpty());
}

TEST(HostCallbacks, SeeTheEndOfAKernelThatThrows) {
  const Log log;
  const RangePolicy<DefaultHostExecutionSpace> range(0, 50);
  EXPECT_THROW(parallel_for("throws", range, [](int) { throw std::logic_error("no"); }), std::logic_error);
  parallel_for("next", range, Count<int>{});
  EXPECT_THAT(seen, ElementsAre("f throws", "end", "f next", "end"));
}

TEST(HostCallbacks, SeeTheMemoryButNotTheLaunchesInsideAKernel) {
  const Log log;
  const RangePolicy<DefaultHostExecutionSpace> range(0, 20);
  parallel_for("outer", range, [=](int) {
    const View<int*, HostSpace> inner("inner", 1);
    parallel_for("nested", range, Count<int>{});
    DefaultHostExecutionSpace().fence();
  });
  EXPECT_EQ(std::ranges::count(seen, "+Host inner 4"), 20);
  EXPECT_EQ(std::ranges::count(seen, "-Host inner 4"), 20);
  EXPECT_EQ(seen.size(), 42U);
}

TEST(HostCallbacks, CanBePausedAndRemoved) {
  const RangePolicy<DefaultHostExecutionSpace> range(0, 1);
  {
    const Log log;
    tools::pause_tools();
    EXPECT_FALSE(Profiling::profileLibraryLoaded());
    parallel_for("paused", range, Count<int>{});
    Profiling::Experimental::resume_tools();
    EXPECT_TRUE(Profiling::profileLibraryLoaded());
    parallel_for("resumed", range, Count<int>{});
  }
  EXPECT_FALSE(Profiling::profileLibraryLoaded());
  parallel_for("removed", range, Count<int>{});
  EXPECT_THAT(seen, ElementsAre("f resumed", "end"));
}

TEST(HostCallbacks, SeeWhatAProgramReportsItself) {
  const Log log;
  std::uint64_t id = 0;
  Profiling::beginParallelScan("own", 5, &id);
  Profiling::endParallelScan(id);
  const auto pool = Tools::make_space_handle("Pool");
  Tools::allocateData(Tools::make_space_handle(std::string(99, 'x')), "block", &id, 8);
  Tools::beginDeepCopy(pool, "to", &id, pool, "from", &id, 8);
  Tools::endDeepCopy();
  Tools::deallocateData(pool, "block", &id, 8);
  EXPECT_THAT(seen, ElementsAre("s own", "end", "+" + std::string(63, 'x') + " block 8", "Pool from > Pool to 8",
                                "copied", "-Pool block 8"));
}

}  // namespace
}  // namespace heddle::test::callbacks_test
