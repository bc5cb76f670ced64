// Views in memory spaces that a program brings.
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <impl/Kokkos_SharedAlloc_timpl.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace {

using namespace heddle::test;

/// What an allocator has handed out.
struct Ledger {
  std::map<void*, std::pair<std::string, std::size_t>> live;
  int calls = 0;
};
Ledger default_ledger;

/// Takes its memory from that of an execution space, and checks that each block comes back as it was asked for.
template <class Space>
struct Counted {
  using memory_space = Counted;
  using execution_space = Space;
  using device_type = Kokkos::Device<Space, Counted>;
  using size_type = std::size_t;
  static constexpr const char* name() { return "Counted"; }

  void* allocate(const char* label, std::size_t bytes, std::size_t /*logical*/ = 0) const {
    void* const data = typename Space::memory_space().allocate(label, bytes);
    ++ledger->calls;
    ledger->live[data] = {label, bytes};
    return data;
  }
  void deallocate(const char* label, void* data, std::size_t bytes, std::size_t /*logical*/ = 0) const {
    EXPECT_EQ(ledger->live.at(data), std::pair(std::string(label), bytes));
    ledger->live.erase(data);
    typename Space::memory_space().deallocate(label, data, bytes);
  }

  Ledger* ledger = &default_ledger;
};

/// Stands for a file: nothing can touch it, and its bytes are stored inverted.
struct Sealed : Kokkos::HostSpace {
  using memory_space = Sealed;
  using device_type = Kokkos::Device<execution_space, Sealed>;
  static constexpr const char* name() { return "Sealed"; }
};

struct InvertingCopy {
  template <class Space>
  InvertingCopy(const Space& /*space*/, void* to, const void* from, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes; ++i)
      static_cast<char*>(to)[i] = static_cast<char>(~static_cast<const char*>(from)[i]);
  }
};

/// Gives an odd address, or none for a large request.
struct Careless : Kokkos::HostSpace {
  using memory_space = Careless;
  using device_type = Kokkos::Device<execution_space, Careless>;
  static constexpr const char* name() { return "Careless"; }

  static void* allocate(std::size_t bytes) { return bytes < 50 ? (++live, store + 1) : nullptr; }
  static void deallocate(void* /*data*/, std::size_t /*bytes*/) { --live; }

  alignas(8) static inline char store[64];
  static inline int live = 0;
};

}  // namespace

KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(Careless);
KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(Sealed);

namespace Kokkos::Impl {
template <class From, class Space>
requires(!std::is_same_v<From, Counted<Space>>) struct MemorySpaceAccess<From, Counted<Space>>
    : MemorySpaceAccess<From, typename Space::memory_space> {
};
template <>
struct MemorySpaceAccess<HostSpace, Careless> {
  enum : bool { assignable = false, accessible = true, deepcopy = true };
};
template <class Space>
struct DeepCopy<Sealed, HostSpace, Space> : InvertingCopy {
  using InvertingCopy::InvertingCopy;
};
template <class Space>
struct DeepCopy<HostSpace, Sealed, Space> : InvertingCopy {
  using InvertingCopy::InvertingCopy;
};
}  // namespace Kokkos::Impl

namespace {

HEDDLE_SPACE_SUITE(OwnMemory);

HEDDLE_TEST(OwnMemory, ViewsStartAsZerosAndGoBackWithTheLastCopy) {
  {
    Kokkos::View<int*, Counted<TypeParam>> first("rho", 4);
    const Kokkos::View<const int*, typename TypeParam::memory_space> plain = first;
    EXPECT_EQ(elements_of(first), (Ints{0, 0, 0, 0}));
    Kokkos::parallel_for(
        Kokkos::RangePolicy<TypeParam>(0, 4), KOKKOS_LAMBDA(int i) { first(i) = i * i; });
    first = {};
    EXPECT_EQ(default_ledger.live.size(), 1U);
    EXPECT_EQ(elements_of(plain), (Ints{0, 1, 4, 9}));
  }
  EXPECT_TRUE(default_ledger.live.empty());
}

HEDDLE_TEST(OwnMemory, TheObjectInViewAllocAllocatesAndFrees) {
  Ledger own;
  const int before = default_ledger.calls;
  {
    const Kokkos::View<int**, Counted<TypeParam>> view(Kokkos::view_alloc("rho", Counted<TypeParam>{&own}), 2, 3);
    const Kokkos::View<int*, Counted<TypeParam>> empty(Kokkos::view_alloc(TypeParam(), Counted<TypeParam>{&own}), 0);
    EXPECT_EQ(own.live.at(view.data()), std::pair(std::string("rho"), 6 * sizeof(int)));
    EXPECT_TRUE(empty.is_allocated());
  }
  EXPECT_TRUE(own.live.empty());
  EXPECT_EQ(own.calls, 2);
  EXPECT_EQ(default_ledger.calls, before);
}

HEDDLE_TEST(OwnMemory, APoolAndADualViewUseTheObjectThatTheyAreGiven) {
  using Device = typename Counted<TypeParam>::device_type;
  Ledger own;
  {
    const Kokkos::MemoryPool<Device> pool(Counted<TypeParam>{&own}, 4096);
    ASSERT_EQ(own.live.size(), 1U);
    EXPECT_EQ(own.live.begin()->second, std::pair(std::string("MemoryPool"), std::size_t{4096}));
    const Kokkos::DualView<int*, Device> dual(Kokkos::view_alloc("dual", Counted<TypeParam>{&own}), 3);
    EXPECT_EQ(own.live.count(dual.view_device().data()), 1U);
  }
  EXPECT_TRUE(own.live.empty());
}

HEDDLE_TEST(OwnMemory, CopiesAndResizesKeepTheElements) {
  {
    auto view = numbered(Kokkos::View<int**, Kokkos::LayoutRight, Counted<TypeParam>>("rho", 2, 2));
    Kokkos::resize(view, 2, 3);
    EXPECT_EQ(elements_of(view), (Ints{1, 2, 0, 3, 4, 0}));
    const Kokkos::View<int**, Kokkos::LayoutLeft, Kokkos::HostSpace> host("host", 2, 3);
    Kokkos::deep_copy(host, view);
    EXPECT_EQ(elements_of(Kokkos::create_mirror_view_and_copy(Counted<TypeParam>(), host)), (Ints{1, 2, 0, 3, 4, 0}));

    const int before = default_ledger.calls;
    Kokkos::realloc(view, 1, 8);
    EXPECT_EQ(default_ledger.calls, before + 1);
    EXPECT_EQ(elements_of(view), Ints(8));
  }
  EXPECT_TRUE(default_ledger.live.empty());
}

HEDDLE_TEST(OwnMemory, ContainersAndMallocUseIt) {
  using Device = typename Counted<TypeParam>::device_type;
  {
    Kokkos::DualView<int*, Device> dual("dual", 3);
    dual.view_host()(1) = 7;
    dual.modify_host();
    dual.sync_device();
    Kokkos::Experimental::ScatterView<int*, typename TypeParam::array_layout, Device> scatter(dual.view_device());
    Kokkos::parallel_for(
        Kokkos::RangePolicy<TypeParam>(0, 30), KOKKOS_LAMBDA(int i) { scatter.access()(i % 3) += 1; });
    auto total = dual.view_device();
    Kokkos::Experimental::contribute(total, scatter);
    EXPECT_EQ(elements_of(total), (Ints{10, 17, 10}));
    const Kokkos::DynRankView<int, Device> ranked("ranked", 2, 2);
    EXPECT_EQ(default_ledger.live.count(ranked.data()), 1U);

    void* const raw = Kokkos::kokkos_realloc<Device>(Kokkos::kokkos_malloc<Device>("raw", 8), 24);
    EXPECT_EQ(default_ledger.live.at(raw), std::pair(std::string("raw"), std::size_t{24}));
    Kokkos::kokkos_free<Device>(raw);
  }
  EXPECT_TRUE(default_ledger.live.empty());
}

TEST(OwnMemoryOnHost, WhatNothingCanTouchIsCopiedByItsDeepCopy) {
  const auto source = numbered(Kokkos::View<int*, Kokkos::HostSpace>("source", 3));
  const Kokkos::View<int*, Sealed> file(Kokkos::view_alloc("file", Kokkos::WithoutInitializing), 3);
  Kokkos::deep_copy(file, source);
  EXPECT_EQ(file.data()[1], ~2);
  EXPECT_EQ(elements_of(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), file)), (Ints{1, 2, 3}));

  const Kokkos::View<int**, Kokkos::HostSpace> wide("wide", 3, 2);
  EXPECT_TRUE(fails_with([&] { Kokkos::deep_copy(file, Kokkos::subview(wide, Kokkos::ALL, 0)); },
                         {"\"file\"", "Sealed", "contiguous"}));
}

TEST(OwnMemoryOnHost, NoMemoryAndMisalignedMemoryAreErrors) {
  EXPECT_TRUE(fails_with([] { Kokkos::View<char*, Careless>("large", 99); }, {"\"large\"", "99 bytes", "Careless"}));
  EXPECT_TRUE(fails_with([] { Kokkos::View<double*, Careless>("odd", 2); }, {"\"odd\"", "aligned to 8", "Careless"}));
  EXPECT_EQ((Kokkos::View<char*, Careless>("bytes", 2).data()), Careless::store + 1);
  EXPECT_EQ(Careless::live, 0);
}

}  // namespace
