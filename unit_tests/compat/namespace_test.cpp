// Programs treat Kokkos as a namespace of their own to add to.

// Before any header, where only the target's definition can make this the right namespace.
namespace Kokkos {
struct DeclaredEarly {};
}  // namespace Kokkos

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

namespace {
struct Wrapper {
  Kokkos::View<int*, Kokkos::HostSpace> view;
};
}  // namespace

namespace Kokkos {
static void deep_copy(const Wrapper& wrapper, int value) { deep_copy(wrapper.view, value); }

template <class... Properties>
int first_of(const View<int*, Properties...>& view) {
  return view(0);
}
}  // namespace Kokkos

namespace {

TEST(KokkosNamespace, IsHeddles) {
  EXPECT_TRUE((std::is_same_v<Kokkos::View<int*>, heddle::View<int*>>));
  EXPECT_TRUE((std::is_same_v<Kokkos::DeclaredEarly, heddle::DeclaredEarly>));
}

TEST(KokkosNamespace, AnAddedOverloadStandsBesideTheLibrarys) {
  const Wrapper wrapper{Kokkos::View<int*, Kokkos::HostSpace>("wrapped", 3)};
  Kokkos::deep_copy(wrapper, 7);
  EXPECT_EQ(wrapper.view(2), 7);
}

TEST(KokkosNamespace, AnAddedFunctionIsFoundThroughItsArgument) {
  const Kokkos::View<int*, Kokkos::HostSpace> view("view", 1);
  view(0) = 5;
  EXPECT_EQ(first_of(view), 5);
}

}  // namespace
