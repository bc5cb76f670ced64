// The hooks by which libraries written for Kokkos 5 change Views.
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <Kokkos_DynRankView.hpp>
#include <string>
#include <type_traits>

#include "support/outside.hpp"
#include "support/views.hpp"

namespace view_hooks_test {

struct Derivatives : outside::Dual {
  Derivatives() = default;
  HEDDLE_FUNCTION explicit Derivatives(const Dual& value) : Dual(value) {}
};

template <class T, class Layout, class Device, class Traits>
requires std::is_same_v<const T, const Derivatives>
constexpr auto customize_view_arguments(Kokkos::Impl::ViewArguments<T, Layout, Device, Traits> /*arguments*/) {
  return Kokkos::Impl::ViewCustomArguments<int, outside::DualAccessor<T>>();
}

struct Columns : Kokkos::LayoutLeft {
  using array_layout = Columns;
  using LayoutLeft::LayoutLeft;
  HEDDLE_FUNCTION constexpr Columns(const LayoutLeft& layout) : LayoutLeft(layout) {}
};

struct InTiles {
  using array_layout = InTiles;
};

}  // namespace view_hooks_test

template <>
struct Kokkos::Impl::LayoutFromArrayLayout<view_hooks_test::InTiles> {
  using type = outside::Tiled<2>;
};

namespace view_hooks_test {
namespace {

using namespace heddle::test;

static_assert(Kokkos::is_always_assignable_v<Kokkos::View<int**>, Kokkos::View<int* [3]>> &&
              !Kokkos::is_always_assignable_v<Kokkos::View<int* [3]>, Kokkos::View<int**>>);

TEST(ViewNames, KokkosOwnSpellingsAllocateWrapAndOwn) {
  using V = Kokkos::View<int*, Kokkos::HostSpace>;
  const Kokkos::View<const int*, Kokkos::HostSpace, Kokkos::MemoryRandomAccess> table =
      V(Kokkos::ViewAllocateWithoutInitializing(std::string("table")), 2);
  EXPECT_EQ(table.label(), "table");
  EXPECT_EQ(table.use_count(), 1);
  EXPECT_EQ(V::const_type(Kokkos::view_wrap(table.data()), 2), table);
}

HEDDLE_SPACE_SUITE(ViewHooks);

HEDDLE_TEST(ViewHooks, AnElementTypeChoosesItsAccessorAndIndexType) {
  using V = Kokkos::View<Derivatives*, TypeParam>;
  static_assert(V::traits::impl_is_customized && std::is_same_v<typename V::index_type, int>);
  const V view(Kokkos::view_alloc("v", Kokkos::Impl::AccessorArg_t{3}), 4);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<TypeParam, int>(0, 4), KOKKOS_LAMBDA(int i) {
        const V wrapped(Kokkos::view_wrap(view.data(), Kokkos::Impl::AccessorArg_t{3}), 4);
        wrapped(i)[2] = i + 1;
      });
  const auto host = Kokkos::create_mirror(view);
  Kokkos::deep_copy(host, view);
  EXPECT_EQ(Kokkos::subview(host, Kokkos::pair(2, 4))(1)[2], 4.0);
}

HEDDLE_TEST(ViewHooks, TheLastNumberOfADynRankViewIsItsAccessors) {
  Kokkos::DynRankView<Derivatives, TypeParam> view("v", 4, 5, 3);
  EXPECT_EQ((Sizes{view.rank(), view.size(), view.accessor().width}), (Sizes{2, 20, 3}));
  Kokkos::parallel_for(
      Kokkos::RangePolicy<TypeParam, int>(0, 4), KOKKOS_LAMBDA(int i) { view(i, 4)[2] = i + 1; });
  Kokkos::resize(view, 6, 5, 3);
  const auto host = Kokkos::create_mirror(view);
  Kokkos::deep_copy(host, view);
  EXPECT_EQ(Kokkos::subview(host, Kokkos::ALL, 4)(3)[2], 4.0);
}

TEST(ArrayLayoutHook, ALayoutTakesTheMappingOfItsBaseOrTheOneItNames) {
  const Kokkos::View<int**, Columns, Kokkos::HostSpace> columns("columns", Columns(3, 4));
  EXPECT_EQ(strides_of(columns), (Sizes{1, 3}));
  static_assert(std::is_same_v<decltype(columns.layout()), Columns>);
  const Kokkos::View<int**, InTiles, Kokkos::HostSpace> tiles("tiles", 4, 4);
  EXPECT_EQ(&tiles(1, 2) - tiles.data(), 6);
}

struct Log {
  template <class V>
  static void copy_constructed(V& made, const V& /*from*/) {
    text += "copied " + made.label() + ";";
  }
  template <class V>
  static void move_constructed(V& made, const V& /*from*/) {
    text += "moved " + made.label() + ";";
  }
  template <class V>
  static void copy_assigned(V& made, const V& /*from*/) {
    text += "assigned " + made.label() + ";";
  }
  template <class V>
  static void move_assigned(V& made, const V& /*from*/) {
    text += "took " + made.label() + ";";
  }
  static inline std::string text;
};

TEST(Subscribers, HearOfEachCopyAndMove) {
  using V = Kokkos::View<int*, Kokkos::Experimental::SubscribableViewHooks<Log>, Kokkos::HostSpace>;
  Log::text.clear();
  const V first("a", 3);
  V second = first, third = std::move(second);
  second = first;
  third = V("b", 3);
  EXPECT_EQ(Log::text, "copied a;moved a;assigned a;took b;");
  Kokkos::deep_copy(first, 5);
  Kokkos::deep_copy(third, first);
  EXPECT_EQ(Kokkos::subview(third, 2)(), 5);
}

}  // namespace
}  // namespace view_hooks_test
