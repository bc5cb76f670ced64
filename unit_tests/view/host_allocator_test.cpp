// The host allocator, and the memory that it takes from the system.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/core.hpp>
#include <heddle/memory/heap.hpp>
#include <heddle/memory/pages.hpp>

#include "support/build.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace host_allocator_test {
namespace {

using namespace heddle;
using namespace heddle::test;

constexpr std::size_t mib = std::size_t{1} << 20;
using Bytes = View<char*, HostSpace>;

Bytes untouched(std::size_t bytes) { return Bytes(view_alloc("block", WithoutInitializing), bytes); }

TEST(HostMemory, BlocksAliveTogetherShareNoByte) {
  SeededRandom draw(2);
  std::vector<Bytes> slots(6);
  for (int round = 0; round < 60; ++round) {
    const auto slot = static_cast<char>(draw(0, 5));
    ASSERT_EQ(std::count(slots[slot].data(), slots[slot].data() + slots[slot].size(), slot), slots[slot].extent_int(0));
    slots[slot] = untouched(draw(0, 1) == 0 ? draw(0, 5000) : 2 * mib - 100'000 + draw(0, 200'000));
    std::memset(slots[slot].data(), slot, slots[slot].size());
  }
}

TEST(HostMemory, MayBeTakenFromTheSpaceItself) {
  void* const data = HostSpace().allocate("raw", 100);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(data) % 64, 0U);
  HostSpace().deallocate("raw", data, 100);
  EXPECT_TRUE(fails_with([] { HostSpace().allocate("raw", ~std::size_t{0}); }, {"\"raw\"", "18446744073709551615"}));
}

TEST(HostMemory, IsZeroToBothEndsOnEitherSideOfWhereItIsMapped) {
  constexpr std::size_t edge = 20'000;
  for (const std::size_t bytes : {32 * mib - 5000, 32 * mib - 80, 32 * mib, 32 * mib + 1}) {
    for (int round = 0; round < 2; ++round) {  // The second may get the first one's pages.
      const Bytes view("zeros", bytes);
      for (char* const start : {view.data(), view.data() + bytes - edge}) {
        ASSERT_EQ(std::count(start, start + edge, 0), std::ptrdiff_t{edge});
        std::memset(start, 1, edge);
      }
    }
  }
}

TEST(HostMemory, LargeViewsMadeInTurnStartFarApartInTheirPages) {
#ifdef HEDDLE_TEST_SANITIZED
  GTEST_SKIP() << "a sanitizer has an allocator of its own";
#endif
  std::vector<Bytes> views(40);
  for (Bytes& view : views) view = untouched(64 << 10);
  for (std::size_t k = 1; k < views.size(); ++k) {
    const auto address = [&](std::size_t i) { return reinterpret_cast<std::uintptr_t>(views[i].data()); };
    const std::size_t apart = (address(k) - address(k - 1)) % 4096;
    EXPECT_GE(std::min(apart, 4096 - apart), 1024U) << k;
  }
}

/// In bytes.
struct Footprint {
  std::size_t mapped = 0, resident = 0;

  Footprint() {
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    for (std::size_t* pages : {&mapped, &resident}) *pages *= static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  }
};

class SystemMemory : public testing::Test {
 protected:
  void SetUp() override {
#ifdef HEDDLE_TEST_SANITIZED
    GTEST_SKIP() << "a sanitizer has an allocator of its own, and shadow memory";
#endif
    if (Footprint().mapped == 0) GTEST_SKIP() << "the system does not say what a process takes";
  }

  /// That writing one byte in each MiB of what `make` gives takes no more memory than it does with malloc.
  template <class Make>
  static void expect_sparse(std::size_t bytes, const Make& make) {
    const auto touch = [bytes](volatile char* data) {
      for (std::size_t at = 0; at < bytes; at += mib) data[at] = 1;
    };
    const std::size_t count = 128 * mib / bytes;
    std::vector<char*> plain(count);
    std::vector<decltype(make(bytes))> views(count);
    const Footprint before;
    for (char*& block : plain) touch(block = static_cast<char*>(std::malloc(bytes)));
    const Footprint between;
    for (auto& view : views) touch(reinterpret_cast<char*>((view = make(bytes)).data()));
    // Where the system gives huge pages unasked, how many depends on where a block happens to start.
    const std::size_t of_malloc = between.resident - std::min(between.resident, before.resident);
    EXPECT_LE(Footprint().resident, between.resident + of_malloc + of_malloc / 4 + 16 * mib) << bytes;
    for (char* const block : plain) std::free(block);
  }
};

TEST_F(SystemMemory, HoldsOnlyTheTouchedPagesOfAView) {
  for (const std::size_t bytes : {2 * mib, 9 * mib, 32 * mib, 128 * mib}) {
    static_cast<void>(Bytes("dense", bytes));  // Its pages, and its wish for huge ones, must not be passed on.
    expect_sparse(bytes, untouched);
  }
}

struct Unwritten {
  HEDDLE_FUNCTION Unwritten() {}  // NOLINT(modernize-use-equals-default): that would write zeros
  char bytes[4096];
};

TEST_F(SystemMemory, HoldsNoPageThatAConstructorLeftUntouched) {
  expect_sparse(64 * mib, [](std::size_t bytes) { return View<Unwritten*, HostSpace>("pages", bytes / 4096); });
}

TEST_F(SystemMemory, HoldsOnlyTheTouchedPagesOfScratchAndNoneAfterwards) {
  const Footprint before;
  {
    const detail::host::Scratch scratch(1100 * mib);
    for (std::size_t at = 0; at < 1100 * mib; at += 256 * mib) scratch.data()[at] = 1;
    EXPECT_LT(Footprint().resident, before.resident + 16 * mib);
  }
  EXPECT_LT(Footprint().mapped, before.mapped + 16 * mib);
}

TEST_F(SystemMemory, GetsBackThePagesAndAddressesOfAFreedView) {
  static_cast<void>(Bytes("starts the threads", 40 * mib));
  const Footprint before;
  for (const std::size_t bytes : {33 * mib, 100 * mib, 64 * mib}) {
    static_cast<void>(Bytes("field", bytes));
    EXPECT_LT(Footprint().resident, before.resident + 8 * mib);
    EXPECT_LT(Footprint().mapped, before.mapped + 8 * mib);
  }
}

/// Makes `count` Views of `bytes` each, and drops them together.
void use_blocks(std::size_t count, std::size_t bytes, bool written = true) {
  std::vector<Bytes> blocks(count);
  for (Bytes& block : blocks) block = written ? Bytes("block", bytes) : untouched(bytes);
}

/// The same with no Views, whose small records could lie between the blocks and keep the heap from shrinking.
void use_bare_blocks(std::size_t count, std::size_t bytes) {
  std::vector<void*> blocks(count);
  for (void*& block : blocks) block = detail::take_from_heap(bytes);
  for (void* const block : blocks) detail::return_to_heap(block, bytes);
}

class Heap : public SystemMemory {
 protected:
  void SetUp() override {
#if !defined(__GLIBC__) || defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
    GTEST_SKIP() << "only glibc's heap is pinned";
#endif
    SystemMemory::SetUp();
    if (IsSkipped()) return;
    if (detail::has_mapping_limit() || detail::most_idle_heap_bytes() < 64 * mib) GTEST_SKIP() << "memory is short";
    use_blocks(1, 30 * mib, false);  // malloc takes blocks from its heap once it has unmapped a larger one.
    detail::unpin_heap();
  }
};

TEST_F(Heap, KeepsThePagesOfViewsThatAreMadeAgainAndAgain) {
  const auto faults = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
  };
  const std::size_t count = std::min<std::size_t>(detail::most_idle_heap_bytes() / mib - 2, 80);
  use_blocks(count, mib);
  const Footprint settled;
  const long before = faults();
  for (int round = 0; round < 3; ++round) use_blocks(count, mib);
  EXPECT_LT(faults() - before, 4000);  // The rounds have 60,000 pages, and an emulator adds faults of its own.
  EXPECT_LT(Footprint().mapped, settled.mapped + 8 * mib);
}

TEST_F(Heap, DoesNotGrowUnderTemporariesOfAnySize) {
  SeededRandom draw(4);
  const Footprint before;
  for (int round = 0; round < 20'000; ++round) use_blocks(draw(1, 3), draw(20'000, 4 * mib), false);
  EXPECT_LT(Footprint().mapped, before.mapped + 32 * mib);
}

TEST_F(Heap, ShrinksBeforeALargerViewIsMapped) {
  const Footprint before;
  const std::size_t count = std::min<std::size_t>(detail::most_idle_heap_bytes() / (16 * mib) - 1, 10);
  use_bare_blocks(count, 16 * mib);
  use_blocks(1, 200 * mib, false);
  EXPECT_LT(Footprint().mapped, before.mapped + 65 * mib);  // malloc's own threshold is at most 64 MiB.
}

TEST_F(Heap, ShrinksOnceTooMuchOfItIsIdle) {
  const Footprint before;
  use_bare_blocks(detail::most_idle_heap_bytes() / (16 * mib) + 8, 16 * mib);
  EXPECT_LT(Footprint().mapped, before.mapped + 65 * mib);
}

/// Runs one team of 20 on the calling thread, each of whose members writes 2 MiB of its stack.
void use_deep_stacks() {
  using Policy = TeamPolicy<DefaultHostExecutionSpace>;
  const auto one_thread = Experimental::partition_space(DefaultHostExecutionSpace(), 0, 1)[0];
  parallel_for(Policy(one_thread, 1, 20), [](const Policy::member_type& /*team*/) {
    [[maybe_unused]] volatile char frame[2 * mib];
    for (std::size_t at = 0; at < 2 * mib; at += 4096) frame[at] = 1;
  });
}

TEST_F(SystemMemory, GetsBackTheDeepPagesOfFibersStacks) {
#if !defined(__linux__) || defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
  GTEST_SKIP() << "only Linux takes pages back from a mapping";
#endif
  const Footprint before;
  use_deep_stacks();
  EXPECT_LT(Footprint().resident, before.resident + 16 * mib);
}

TEST_F(SystemMemory, GetsBackTheAddressesOfFibersStacksUnderALimit) {
  rlimit original{};
  getrlimit(RLIMIT_AS, &original);
  const rlimit limited{std::min<rlim_t>(original.rlim_cur, rlim_t{1} << 46), original.rlim_max};
  use_deep_stacks();
  const Footprint kept;
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limited), 0);
  use_deep_stacks();
  setrlimit(RLIMIT_AS, &original);
  if (original.rlim_cur == RLIM_INFINITY) {
    EXPECT_LT(Footprint().mapped, kept.mapped - 150 * mib);
  }
}

}  // namespace
}  // namespace host_allocator_test
