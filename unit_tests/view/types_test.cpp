// What can be known of Views when compiling. Programs deduce, specialise and compare these types.
#include <gtest/gtest.h>

#include <type_traits>
#include <utility>

#include <heddle/core.hpp>

namespace types_test {
namespace {

using namespace heddle;
using std::is_same_v;

using Host = DefaultHostExecutionSpace;
using Table = View<const int** [3][2], LayoutLeft, Host, MemoryTraits<Unmanaged | Aligned>>;

static_assert(is_same_v<Table::data_type, const int** [3][2]> && is_same_v<Table::const_data_type, Table::data_type>);
static_assert(is_same_v<Table::non_const_data_type, int** [3][2]>);
static_assert(is_same_v<Table::scalar_array_type, Table::data_type>);
static_assert(is_same_v<Table::value_type, const int> && is_same_v<Table::const_value_type, const int>);
static_assert(is_same_v<Table::non_const_value_type, int> && is_same_v<Table::pointer_type, const int*>);
static_assert(is_same_v<Table::reference_type, const int&> && Table::reference_type_is_lvalue_reference);
static_assert(is_same_v<Table::array_layout, LayoutLeft> && is_same_v<Table::size_type, std::size_t>);
static_assert(is_same_v<Table::execution_space, Host> && is_same_v<Table::memory_space, HostSpace>);
static_assert(is_same_v<Table::device_type, Device<Host, HostSpace>> && Table::is_hostspace);
static_assert(is_same_v<Table::host_mirror_space::memory_space, HostSpace>);
static_assert(Table::memory_traits::is_unmanaged && Table::memory_traits::is_aligned && !Table::traits::is_managed);
static_assert(is_same_v<Table::non_const_type::const_type, Table::type>);
static_assert(is_same_v<Table::HostMirror, View<int** [3][2], LayoutLeft, Device<Host, HostSpace>>>);
static_assert(is_same_v<Table::HostMirror, Table::host_mirror_type>);
static_assert(Table::rank == 4 && Table::rank() == 4 && Table::rank_dynamic == 2 &&
              Table::traits::dimension::rank == 4);
static_assert(Table::static_extent(1) == 0 && Table::static_extent(2) == 3 && Table::static_extent(3) == 2);

static_assert(is_same_v<View<int**, HostSpace>::array_layout, LayoutRight>);
static_assert(is_same_v<View<int*, void, HostSpace, void>::memory_space, HostSpace>);
static_assert(!is_same_v<View<int*>, View<int*, HostSpace>> && !is_same_v<View<int*>, View<int*>::HostMirror>);
static_assert(is_view_v<const View<int*>> && is_view<View<int>>::value && !is_view_v<int*>);
static_assert(Unmanaged == 1 && RandomAccess == 2 && Atomic == 4 && Restrict == 8 && Aligned == 16);

// Generic code that appends a star to an array type writes the first of these.
using Triple = double[3];
static_assert(View<Triple*>::rank == 2 && View<Triple*>::rank_dynamic == 1 && View<Triple*>::static_extent(1) == 3);
static_assert(View<double[][3]>::rank == 2 && is_same_v<View<double[][3]>::const_data_type, const double[][3]>);
static_assert(is_same_v<View<Triple*>::const_data_type, const Triple*>);

static_assert(is_same_v<decltype(std::declval<const View<int*>&>()(0)), int&>);
static_assert(is_same_v<decltype(std::declval<View<const int*>&>()[0]), const int&>);
static_assert(!std::is_reference_v<decltype(View<int*, MemoryTraits<Atomic>>()(0))>);
static_assert(std::is_nothrow_copy_constructible_v<View<int**>> && std::is_nothrow_move_assignable_v<View<int**>>);
static_assert(sizeof(View<int[3]>) == 3 * sizeof(void*) && sizeof(View<int*>) == 3 * sizeof(void*));

template <class To, class From>
constexpr bool assigns = std::is_convertible_v<From, To>&& std::is_assignable_v<To&, From>;

static_assert(assigns<View<const int*>, View<int*>> && !assigns<View<int*>, View<const int*>>);
static_assert(!assigns<View<int**>, View<int*>> && !assigns<View<long*>, View<int*>>);
static_assert(assigns<View<int* [3]>, View<int**>> && !assigns<View<int* [3]>, View<int* [4]>>);
static_assert(assigns<View<int*, LayoutLeft>, View<int*, LayoutRight>>);
static_assert(!assigns<View<int**, LayoutLeft>, View<int**, LayoutRight>>);
static_assert(assigns<View<int*, AnonymousSpace>, View<int*>> && assigns<View<int*>, View<int*, AnonymousSpace>>);

static_assert(is_same_v<View<int*, DefaultHostExecutionSpace>::host_mirror_space, HostSpace>);

// A View's private names hide none of these from a class that derives from it.
using Index = char;
using Layout = char;
using Data = char;
using Handle = char;
constexpr int custom = 1, element = 2, self = 3;
struct Extended : View<int*> {
  static constexpr int sum = sizeof(Index) + sizeof(Layout) + sizeof(Data) + sizeof(Handle) + custom + element + self;
};
static_assert(Extended::sum == 10);

using Range = pair<int, int>;
template <class Data, class Layout, class... Slices>
using LayoutOf = typename Subview<View<Data, Layout>, Slices...>::array_layout;
template <class Data, class Layout, class... Slices>
constexpr bool keeps_layout = is_same_v<LayoutOf<Data, Layout, Slices...>, Layout>;

static_assert(keeps_layout<int**, LayoutRight, int, ALL_t> && keeps_layout<int**, LayoutRight, ALL_t, Range>);
static_assert(keeps_layout<int***, LayoutRight, Range, ALL_t, ALL_t>);
static_assert(keeps_layout<int***, LayoutRight, Range, int, ALL_t>);
static_assert(keeps_layout<int****, LayoutRight, int, Range, ALL_t, ALL_t>);
static_assert(is_same_v<LayoutOf<int**, LayoutRight, ALL_t, int>, LayoutStride>);
static_assert(is_same_v<LayoutOf<int***, LayoutRight, ALL_t, Range, ALL_t>, LayoutStride>);
static_assert(is_same_v<LayoutOf<int***, LayoutRight, ALL_t, ALL_t, Range>, LayoutStride>);
static_assert(keeps_layout<int**, LayoutLeft, ALL_t, int> && keeps_layout<int***, LayoutLeft, Range, int, ALL_t>);
static_assert(keeps_layout<int***, LayoutLeft, ALL_t, ALL_t, Range>);
static_assert(keeps_layout<int****, LayoutLeft, Range, ALL_t, Range, int>);
static_assert(is_same_v<LayoutOf<int***, LayoutLeft, ALL_t, Range, ALL_t>, LayoutStride>);
static_assert(is_same_v<LayoutOf<int**, LayoutLeft, int, ALL_t>, LayoutStride>);

static_assert(is_same_v<Subview<View<int* [3][4]>, Range, ALL_t, decltype(ALL)>::data_type, int* [3][4]>);
static_assert(is_same_v<Subview<View<int* [3][4]>, int, ALL_t, ALL_t>::data_type, int[3][4]>);
static_assert(is_same_v<Subview<View<int* [3][4]>, ALL_t, ALL_t, std::pair<long, long>>::data_type, int***>);
static_assert(is_same_v<Subview<View<int[2][3][4], LayoutRight>, ALL_t, int, ALL_t>::data_type, int[2][4]>);
static_assert(Subview<View<int**, MemoryTraits<Atomic>>, int, ALL_t>::memory_traits::is_atomic);
static_assert(!Subview<Table, int, int, int, ALL_t>::memory_traits::is_aligned);

static_assert(View<double* [3]>::required_allocation_size(5) == 120);
static_assert(View<char**, LayoutStride>::required_allocation_size(LayoutStride(2, 10, 3, 2)) == 15);
static_assert(View<double*>::shmem_size(10) == 88 && View<char*>::shmem_size(3) == 16);
static_assert(View<complex<double>*>::shmem_size(1) == 32);

template <class Data, class... Properties>
int properties_of(const View<Data, Properties...>& /*view*/) {
  return sizeof...(Properties);
}

TEST(ViewType, IsDeducedAsItWasSpelled) {
  struct Derived : View<int*, HostSpace> {};
  EXPECT_EQ(properties_of(View<int*>()), 0);
  EXPECT_EQ(properties_of(Table()), 3);
  EXPECT_EQ(properties_of(Derived()), 1);
}

template <class Data, class Layout, class Memory = HostSpace>
using Uniform = View<Data, Layout, Device<Host, Memory>, MemoryTraits<>>;
static_assert(is_same_v<View<int[3], LayoutRight, Host, MemoryUnmanaged>::uniform_type, Uniform<int[3], LayoutLeft>>);
static_assert(is_same_v<View<int*, LayoutStride, Host>::uniform_const_type, Uniform<const int*, LayoutStride>>);
static_assert(is_same_v<View<int, LayoutStride, Host>::uniform_runtime_type, Uniform<int, LayoutLeft>>);
static_assert(is_same_v<View<int* [3], Host>::uniform_runtime_const_nomemspace_type,
                        Uniform<const int**, LayoutRight, AnonymousSpace>>);

TEST(ViewType, GivesItsRankAsAValueAndAsAFunction) {
  const View<int* [2]> view;
  const std::size_t spellings[] = {view.rank, view.rank(), decltype(view)::rank, decltype(view)::rank(), rank(view)};
  for (const std::size_t spelling : spellings) EXPECT_EQ(spelling, 2U);
}

}  // namespace
}  // namespace types_test
