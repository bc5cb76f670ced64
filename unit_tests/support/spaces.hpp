// Typed suites over every enabled execution space.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include <heddle/core.hpp>

namespace heddle::test {

// A build with a device can leave the host spaces to another build, and so compile each test once.
#ifdef HEDDLE_TEST_DEFAULT_SPACE_ONLY
using Spaces = testing::Types<DefaultExecutionSpace>;
#else
using Spaces = testing::Types<HEDDLE_DETAIL_EXECUTION_SPACES>;
#endif

/// Whether the space's kernels run on a GPU, real or emulated.
template <class Space>
inline constexpr bool is_gpu = !SpaceAccessibility<Space, HostSpace>::accessible;

/// Whether they are nvcc's code, on a GPU or on the interpreter.
template <class Space>
inline constexpr bool is_cuda =
#ifdef HEDDLE_ENABLE_CUDA
    is_gpu<Space>;
#else
    false;
#endif

/// Whether they run on the interpreter, where a test that takes a billion instructions has smaller sizes.
template <class Space>
inline constexpr bool is_interpreted =
#ifdef HEDDLE_CUDA_INTERPRETER
    is_cuda<Space>;
#else
    false;
#endif

template <class Space>
inline constexpr bool is_real_gpu = is_cuda<Space> && !is_interpreted<Space>;

/// Why the space cannot run on this machine; empty if it can.
template <class Space>
std::string why_unavailable() {
  if constexpr (is_gpu<Space>)
    return Space::impl_why_unavailable();
  else
    return {};
}

/// Skips its tests where the space cannot run.
template <class Space>
class OnSpace : public testing::Test {
  void SetUp() override {
    if (const std::string why = why_unavailable<Space>(); !why.empty()) GTEST_SKIP() << why;
  }
};

/// For TEST_F, in tests that name no space.
using OnDefaultSpace = OnSpace<DefaultExecutionSpace>;

struct SpaceName {
  template <class Space>
  static std::string GetName(int /*index*/) {
    return Space::name();
  }
};

/// An instance other than the default one, with all of its threads.
template <class Space>
Space new_instance() {
  return Experimental::partition_space(Space(), 1)[0];
}

/// A View's elements where the test can read them.
template <class V>
auto on_host(const V& view) {
  return create_mirror_view_and_copy(HostSpace(), view);
}

}  // namespace heddle::test

/// Declares a suite for HEDDLE_TEST, in which TypeParam is each execution space of the list.
#define HEDDLE_SUITE_ON(Suite, List)                    \
  template <class Space>                                \
  class Suite : public heddle::test::OnSpace<Space> {}; \
  TYPED_TEST_SUITE(Suite, List, heddle::test::SpaceName)

#define HEDDLE_SPACE_SUITE(Suite) HEDDLE_SUITE_ON(Suite, heddle::test::Spaces)

/// A TYPED_TEST whose body is a free function, because nvcc allows no HEDDLE_LAMBDA in a private member.
#define HEDDLE_TEST(Suite, Name)                           \
  template <class TypeParam>                               \
  void Suite##_##Name();                                   \
  TYPED_TEST(Suite, Name) { Suite##_##Name<TypeParam>(); } \
  template <class TypeParam>                               \
  void Suite##_##Name()
