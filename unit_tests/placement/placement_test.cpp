// Thread counts and places on synthetic machines.
#include <algorithm>
#include <optional>
#include <random>
#include <vector>

#include <heddle/backends/host/memory/block_sizes.hpp>

#include "placement/machines.hpp"

namespace heddle::test::placement_test {
namespace {

using Places = std::vector<Cpus>;

class Placement : public TwoSockets {
 protected:
  int threads(const Process& process, std::optional<double> quota = {}) const {
    return default_threads(share_of(machine, process), process, quota);
  }
  Places places(const Process& process, int count = 0) const {
    const detail::Share share = share_of(machine, process);
    return places_for(share, count > 0 ? count : default_threads(share, process, {}));
  }

  /// Whether every thread can have a core to itself inside its place. Places are runs of cores, so it is enough to
  /// serve first the one that ends first.
  static bool have_a_core_each(Places all) {
    std::sort(all.begin(), all.end(), [](const Cpus& a, const Cpus& b) { return a.back() % 128 < b.back() % 128; });
    std::vector<bool> used(128);
    return std::all_of(all.begin(), all.end(), [&](const Cpus& place) {
      const auto free = std::find_if(place.begin(), place.end(), [&](int cpu) { return !used[cpu % 128]; });
      if (free != place.end()) used[*free % 128] = true;
      return free != place.end();
    });
  }
  static void append(Places& all, const Places& more) { all.insert(all.end(), more.begin(), more.end()); }
};

TEST_F(Placement, TheTopologyHasTheCoresAndCaches) {
  ASSERT_EQ(machine.cores.size(), 128U);
  EXPECT_EQ(machine.cores[70].cpus, (Cpus{70, 198}));
  EXPECT_TRUE(machine.cores[63].node == 0 && machine.cores[64].node == 1 && machine.cores[64].package == 1);
  EXPECT_EQ(machine.caches.first, 48U << 10);
  EXPECT_EQ(machine.caches.second, 1U << 20);
  EXPECT_EQ(machine.caches.last, 32U << 20);
  EXPECT_EQ(machine.source, detail::Topology::Source::description);
}

TEST_F(Placement, OneProcessGetsAThreadOnEachCore) {
  const Places all = places(alone());
  ASSERT_EQ(all.size(), 128U);
  for (int thread = 0; thread < 128; ++thread) EXPECT_EQ(all[thread], cores(thread, 1));
}

TEST_F(Placement, FewerThreadsDivideTheWholeMachineInTheOrderOfItsNodes) {
  EXPECT_EQ(places(alone(), 4), (Places{cores(0, 32), cores(32, 32), cores(64, 32), cores(96, 32)}));
}

TEST_F(Placement, MoreThreadsThanCoresGetHardwareThreadsAndThenNoPlaces) {
  const Places all = places(alone(), 256);
  ASSERT_EQ(all.size(), 256U);
  EXPECT_EQ(Places(all.begin(), all.begin() + 3), (Places{{0}, {128}, {1}}));
  EXPECT_EQ(places(alone(), 257), Places());
}

TEST_F(Placement, ARestrictedMaskIsNeverLeft) {
  EXPECT_EQ(places(alone(parse_cpus("4-5,70,132,199"))), (Places{{4, 132}, {5}, {70}, {199}}));
  EXPECT_EQ(places(alone({3, 131})), (Places{{3, 131}}));
  EXPECT_EQ(places(alone({3, 900})), (Places{{3}, {900}})) << "a CPU that came online later is a core";
}

TEST_F(Placement, TheQuotaLimitsTheThreads) {
  EXPECT_EQ(threads(alone(), 6.9), 6);
  EXPECT_EQ(threads(alone(), 0.25), 1);
  EXPECT_EQ(threads(alone(cores(0, 4)), 6), 4);
  EXPECT_EQ(threads(rank(3, 8), 32), 4);
}

TEST_F(Placement, EightUnboundRanksTakeSixteenCoresEach) {
  for (int r = 0; r < 8; ++r) {
    const Places own = places(rank(r, 8));
    ASSERT_EQ(own.size(), 16U);
    for (int thread = 0; thread < 16; ++thread) EXPECT_EQ(own[thread], cores(16 * r + thread, 1));
  }
}

TEST_F(Placement, EightRanksWithMasksOfTheirOwnUseThemWhole) {
  for (int r = 0; r < 8; ++r) EXPECT_EQ(places(rank(r, 8, cores(16 * (7 - r), 16))), places(rank(7 - r, 8)));
  EXPECT_EQ(threads(rank(0, 8, parse_cpus("0-15"))), 16) << "the launcher left out the second hardware threads";
  EXPECT_EQ(threads(rank(0, 8, cores(0, 16), {})), 16) << "the launcher is out of sight";
  EXPECT_EQ(threads(rank(0, 6, cores(0, 22))), 22) << "the cores did not divide evenly";
}

TEST_F(Placement, RanksBoundToSocketsShareThemWithoutPiling) {
  for (const int ranks : {2, 3, 8, 11}) {
    Places all;
    for (int r = 0; r < ranks; ++r) append(all, places(rank(r, ranks, cores(r % 2 * 64, 64))));
    EXPECT_EQ(all.size(), static_cast<unsigned>(ranks * (64 / ((ranks + 1) / 2)))) << ranks;
    EXPECT_TRUE(have_a_core_each(all)) << ranks;
  }
}

TEST_F(Placement, RanksOfAJobWithPartOfTheMachineDivideThatPart) {
  const Cpus job = cores(32, 16);
  EXPECT_EQ(places(rank(7, 8, job, job)), (Places{cores(46, 1), cores(47, 1)}));
  EXPECT_EQ(threads(rank(0, 20, job, job)), 1);
  EXPECT_EQ(places(rank(0, 40, job, job)), Places());
}

TEST_F(Placement, AnyNumberOfUnboundRanksGetCoresOfTheirOwn) {
  for (const int ranks : {2, 3, 7, 48}) {
    std::vector<int> owner(256, -1);
    for (int r = 0; r < ranks; ++r) {
      const Places own = places(rank(r, ranks));
      EXPECT_EQ(own.size(), static_cast<unsigned>(128 / ranks));
      for (const Cpus& place : own) {
        for (const int cpu : place) {
          ASSERT_TRUE(owner[cpu] == -1 || owner[cpu] == r) << ranks;
          owner[cpu] = r;
        }
      }
    }
  }
}

TEST_F(Placement, IndependentProcessesThatFitTheMachineNeverHaveToShareACore) {
  std::mt19937 random(6);
  const detail::Share whole = share_of(machine, alone());
  for (int trial = 0; trial < 20; ++trial) {
    Places all;
    while (all.size() < 128) {
      const std::size_t most = std::min<std::size_t>(128 - all.size(), trial % 2 == 0 ? 12 : 128);
      append(all, places_for(whole, static_cast<int>(1 + random() % most)));
    }
    ASSERT_TRUE(have_a_core_each(all)) << trial;
  }
  EXPECT_FALSE(have_a_core_each({cores(0, 1), cores(0, 1)}));
}

TEST_F(Placement, BlockSizesFollowTheCachesWithinBounds) {
  const detail::host::BlockSizes sizes(machine.caches), odd({1, 1, std::size_t{1} << 40});
  EXPECT_EQ(sizes.copy_tile_bytes, 32U << 10);
  EXPECT_EQ(sizes.transposed_tile_bytes, 256U << 10);
  EXPECT_EQ(sizes.uncached_copy_bytes, 16U << 20);
  EXPECT_EQ(sizes.scan_iterations, 32768U);
  EXPECT_TRUE(odd.copy_tile_bytes == 16U << 10 && odd.scan_iterations == 4096 && odd.uncached_copy_bytes == 64U << 20);
  EXPECT_EQ(detail::topology_from_hwloc("l2:4(size=8388608) core:8 pu:1").value().caches.second, 1U << 20);
}

TEST(CpuLists, AreReadAndWritten) {
  EXPECT_EQ(parse_cpus("0-2,5,7-8"), (Cpus{0, 1, 2, 5, 7, 8}));
  EXPECT_EQ(detail::cpus_in_words({0, 1, 2, 5, 7, 8}), "0-2,5,7-8");
  for (const char* list : {"", "x", "1,", "-1", "3,2", "0-2000000000"}) EXPECT_EQ(parse_cpus(list), Cpus()) << list;
}

}  // namespace
}  // namespace heddle::test::placement_test
