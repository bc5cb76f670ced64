// The spellings of graphs that earlier versions of Kokkos have.
#include <gtest/gtest.h>

#include <Kokkos_Graph.hpp>
#include <Kokkos_GraphNode.hpp>
#include <Kokkos_Graph_fwd.hpp>

namespace {

TEST(KokkosGraph, IsMadeEmptyAndReachedThroughGraphAccess) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const Host space;
  int runs = 0;
  for (const auto& graph : {Kokkos::Experimental::create_graph(space), Kokkos::Experimental::create_graph<Host>()}) {
    Kokkos::Impl::GraphAccess::create_root_ref(graph).then_host([&] { ++runs; });
    EXPECT_TRUE(graph.get_device_handle() == Kokkos::Impl::DeviceHandle<Host>(space));
    graph.submit(space);
  }
  EXPECT_EQ(runs, 2);
}

}  // namespace
