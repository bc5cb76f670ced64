// Which GPU each rank gets on a synthetic machine.
#include <heddle/machine/nearest_device.hpp>

#include <algorithm>
#include <functional>
#include <vector>

#include "placement/machines.hpp"

namespace heddle::test::nearest_device_test {
namespace {

using Numbers = std::vector<int>;

class NearestDevice : public TwoSockets {
 protected:
  /// Each rank's device, where `sockets` says which socket each device is on.
  Numbers choices(const Numbers& sockets, int ranks, const std::function<Cpus(int)>& mask = unbound) const {
    std::vector<Cpus> near(sockets.size());
    std::transform(sockets.begin(), sockets.end(), near.begin(), socket);
    Numbers chosen(ranks);
    for (int r = 0; r < ranks; ++r)
      chosen[r] = static_cast<int>(nearest_device(machine, rank(r, ranks, mask(r)), near));
    return chosen;
  }

  static Cpus socket(int number) { return cores(64 * number, 64); }
  static Cpus unbound(int /*rank*/) { return cores(0, 128); }
};

TEST_F(NearestDevice, UnboundRanksGetTheDevicesBesideTheirCores) {
  EXPECT_EQ(choices({0, 0, 1, 1}, 8), (Numbers{0, 1, 0, 1, 2, 3, 2, 3}));
  EXPECT_EQ(choices({1, 1, 0, 0}, 4), (Numbers{2, 3, 0, 1}));
  EXPECT_EQ(choices({0, 0, 1, 1}, 2), (Numbers{0, 2}));
}

TEST_F(NearestDevice, BoundRanksGetTheDevicesBesideTheirMasks) {
  EXPECT_EQ(choices({0, 0, 1, 1}, 4, [](int r) { return cores(32 * (3 - r), 32); }), (Numbers{3, 2, 1, 0}));
  EXPECT_EQ(choices({0, 0, 1, 1}, 1, [](int) { return socket(1); }), (Numbers{2}));
}

TEST_F(NearestDevice, RanksDealtToSocketsInBlocksOrInTurnGetANearDeviceEach) {
  for (const int ranks : {2, 4, 6, 8}) {
    Numbers sockets(ranks);
    for (int device = 0; device < ranks; ++device) sockets[device] = device < ranks / 2 ? 1 : 0;
    for (const int block : {1, ranks / 2}) {
      Numbers chosen = choices(sockets, ranks, [&](int r) { return socket(r / block % 2); });
      for (int r = 0; r < ranks; ++r) EXPECT_EQ(sockets[chosen[r]], r / block % 2) << r << " of " << ranks;
      std::sort(chosen.begin(), chosen.end());
      EXPECT_EQ(std::adjacent_find(chosen.begin(), chosen.end()), chosen.end()) << ranks;
    }
  }
}

TEST_F(NearestDevice, NoDeviceIsSharedForTheSakeOfNearness) {
  EXPECT_EQ(choices({0, 1}, 2, [](int r) { return cores(r, 1); }), (Numbers{0, 1}));
  for (const Numbers& sockets : {Numbers{0, 0, 0, 1}, Numbers{1, 0, 1}, Numbers{1, 1}}) {
    for (int ranks = 1; ranks <= 6; ++ranks) {
      Numbers load(sockets.size());
      for (const int device : choices(sockets, ranks)) ++load[device];
      EXPECT_LE(*std::max_element(load.begin(), load.end()) - *std::min_element(load.begin(), load.end()), 1) << ranks;
    }
  }
}

TEST_F(NearestDevice, RanksTakeTurnsWhereNothingTellsTheDevicesApart) {
  EXPECT_EQ(choices({1, 1, 1}, 4, [](int r) { return cores(32 * (3 - r), 32); }), (Numbers{0, 1, 2, 0}));
  EXPECT_EQ(nearest_device(machine, rank(3, 0), {socket(1), socket(0)}), 1U);
}

}  // namespace
}  // namespace heddle::test::nearest_device_test
