// KokkosExp_InterOp.hpp.
#include <gtest/gtest.h>

#include <KokkosExp_InterOp.hpp>
#include <Kokkos_DynRankView.hpp>

namespace python_view_test {
namespace {

using namespace Kokkos;
using Host = DefaultHostExecutionSpace;

TEST(PythonView, NamesTheLayoutAndMemoryAndSharesTheElements) {
  const View<int* [3], Host> view("view", 2);
  const auto plain = Experimental::as_python_type(view);
  testing::StaticAssertTypeEq<decltype(plain), const View<int* [3], LayoutRight, HostSpace>>();
  EXPECT_EQ(plain.data(), view.data());
  EXPECT_EQ(view.use_count(), 2);
}

TEST(PythonView, KeepsTheRankOfADynRankViewAndMemoryTraits) {
  const DynRankView<double, LayoutLeft, Host, MemoryTraits<Atomic>> view("view", 2, 5);
  const auto plain = Experimental::as_python_type(view);
  testing::StaticAssertTypeEq<Experimental::python_view_type_t<decltype((view))>,
                              DynRankView<double, LayoutLeft, HostSpace, MemoryTraits<Atomic>>>();
  EXPECT_EQ(plain.data(), view.data());
  EXPECT_EQ(plain.rank(), 2U);
}

}  // namespace
}  // namespace python_view_test
