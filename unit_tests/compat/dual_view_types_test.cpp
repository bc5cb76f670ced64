// The exact types of a DualView's sides, with the deprecated code of Kokkos 4 on.
#include <gtest/gtest.h>

#include <KokkosCore_config.h>
#ifndef KOKKOS_ENABLE_DEPRECATED_CODE_4
#define KOKKOS_ENABLE_DEPRECATED_CODE_4
#endif
#include <Kokkos_DualView.hpp>

#include "support/views.hpp"

namespace {

using namespace heddle::test;

/// A type of this file's own, since other files spell a DualView's sides differently.
enum class Id { none, first, second };

HEDDLE_SPACE_SUITE(DualViewTypes);

HEDDLE_TEST(DualViewTypes, TheDeviceSideIsPaddedAndTheHostSideIsNeverConst) {
  using Reader = Kokkos::DualView<const Id*, TypeParam>;
  using Host = typename Kokkos::View<Id*, TypeParam>::host_mirror_type;
  static_assert(std::is_same_v<typename Reader::t_dev, Kokkos::View<const Id*, TypeParam, void, void>>);
  static_assert(std::is_same_v<typename Reader::t_host, Host> && std::is_same_v<typename Reader::t_host_const, Host>);
  static_assert(std::is_const_v<typename Reader::t_host_const_um::value_type>);

  const Kokkos::DualView<Id*, TypeParam> dual("ids", 3);
  dual.write(Kokkos::HostSpace())(2) = Id::second;
  const Reader reader = Kokkos::subview(dual, Kokkos::pair(1, 3));
  reader.sync_device();
  EXPECT_EQ(on_host(reader.view_device())(1), Id::second);
  const Host host = reader.view_host();
  EXPECT_EQ(host.data(), dual.view_host().data() + 1);
  EXPECT_EQ(Reader("fresh", 2).view_host()(1), Id::none);
}

}  // namespace
