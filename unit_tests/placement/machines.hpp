// Synthetic machines, and ranks as launchers start them there.
#pragma once

#include <gtest/gtest.h>

#include <span>

#include <heddle/machine/placement.hpp>

namespace heddle::test {

using detail::Cpus;
using detail::parse_cpus;
using detail::Process;

/// 2 sockets of 64 cores with 2 hardware threads each. As under Linux, core c has the CPUs c and c + 128.
class TwoSockets : public testing::Test {
 protected:
  void SetUp() override {
    const auto made = detail::topology_from_hwloc(
        "pack:2 [numa] l3:8(size=33554432) l2:8(size=1048576) l1d:1(size=49152) core:1 pu:2(indexes=2*128:1*2)");
    if (!made && detail::this_machine().source == detail::Topology::Source::none) GTEST_SKIP() << "no hwloc";
    machine = made.value();
  }

  /// Both CPUs of each of these cores.
  static Cpus cores(int first, int count) {
    Cpus cpus;
    for (const int half : {0, 128}) {
      for (int core = first; core < first + count; ++core) cpus.push_back(core + half);
    }
    return cpus;
  }

  static Process alone(const Cpus& mask = cores(0, 128)) { return {mask, {}, {}}; }
  static Process rank(int number, int ranks, const Cpus& mask = cores(0, 128), const Cpus& job = cores(0, 128)) {
    return {mask, {number, ranks}, job};
  }

  detail::Topology machine;
};

}  // namespace heddle::test
