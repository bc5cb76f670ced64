// The program that debugger.py examines in gdb, when it has reached stop_here.
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <cstdint>

#include <heddle/interop/arrays/ownership.hpp>

extern "C" [[gnu::noinline]] void stop_here() { asm volatile("" : : : "memory"); }

namespace {

using Kokkos::ALL, Kokkos::HostSpace, Kokkos::LayoutLeft, Kokkos::LayoutRight, Kokkos::View;

/// The digits of each element are its indices, each plus 1.
template <class V>
V numbered(V view) {
  for (int i = 0; i < view.extent_int(0); ++i) {
    for (int j = 0; j < view.extent_int(1); ++j) {
      for (int k = 0; k < view.extent_int(2); ++k) {
        const int digits[] = {i + 1, 10 * (i + 1) + j + 1, 100 * (i + 1) + 10 * (j + 1) + k + 1};
        view.access(i, j, k) = digits[V::rank() - 1];
      }
    }
  }
  return view;
}

/// Host memory that goes by the name of a GPU's.
View<int*, HostSpace> in_memory_named_cuda() {
  static heddle::detail::MemoryResource resource = HostSpace::resource();
  resource.name = "Cuda";
  heddle::detail::Memory memory{};
  const heddle::detail::Allocation allocation(resource, "far", 3 * sizeof(int), alignof(int), memory);
  return {allocation, static_cast<int*>(memory.data), View<int*, HostSpace>(nullptr, 3).mapping()};
}

struct Doubled {
  using offset_policy = Doubled;
  using element_type = int;
  using reference = int;
  using data_handle_type = int*;
  static int access(const int* data, std::size_t i) { return 2 * data[i]; }
  static int* offset(int* data, std::size_t i) { return data + i; }
};

struct OwnLayout {
  template <class Extents>
  struct mapping : heddle::layout_right::mapping<Extents> {
    using layout_type = OwnLayout;
    mapping() = default;
    explicit mapping(const Extents& shape) : heddle::layout_right::mapping<Extents>(shape) {}
  };
};

void make_views() {
  const auto line = numbered(View<int*, HostSpace>("line", 4));
  const auto right = numbered(View<int**, LayoutRight, HostSpace>("right", 2, 3));
  const auto left = numbered(View<int**, LayoutLeft, HostSpace>("left", 2, 3));
  const auto strided =
      numbered(View<int**, Kokkos::LayoutStride, HostSpace>("strided", Kokkos::LayoutStride(2, 2, 3, 5)));
  const auto fixed = numbered(View<int* [1][2], LayoutRight, HostSpace>("fixed", 2));
  const auto cube = numbered(View<int***, LayoutLeft, HostSpace>("cube", 3, 3, 3));
  const auto corner = Kokkos::subview(cube, Kokkos::pair(1, 3), 2, Kokkos::pair(0, 2));
  const auto block = Kokkos::subview(right, ALL, Kokkos::pair(1, 3));
  const auto column = Kokkos::subview(right, ALL, 1);
  const View<const int*, HostSpace, Kokkos::MemoryTraits<Kokkos::Atomic>> atomic = line;
  [[maybe_unused]] const auto& reference = line;

  int numbers[] = {1, 2, 3, 4, 5, 6};
  const View<int*> wrapped(numbers, 3);
  const View<int*, HostSpace> wrapped_on_host(numbers, 3);
  const auto lent = heddle::detail::arrays::adopt({numbers, [](void*) {}}, numbers, sizeof numbers, false);
  const View<int*, HostSpace> imported(lent, numbers, wrapped_on_host.mapping());
  const View<int, Kokkos::extents<int, 2, Kokkos::dynamic_extent>, heddle::layout_left> plain_left(numbers, 3);
  const View<int, Kokkos::extents<int, Kokkos::dynamic_extent, 3>, heddle::layout_right> plain_right(numbers, 2);
  const View<int, Kokkos::dextents<int, 1>, heddle::layout_right, Doubled> doubled(numbers, 3);
  const View<int, Kokkos::dextents<int, 1>, OwnLayout> own_layout(numbers, 3);
  const View<int*, HostSpace> dangling(reinterpret_cast<int*>(64), 3);

  const View<double, HostSpace> scalar("scalar");
  scalar() = 2.5;
  const View<int**, HostSpace> empty("empty", 0, 3), unallocated;
  const View<char*, HostSpace> huge(Kokkos::view_alloc("huge", Kokkos::WithoutInitializing), 1 << 24);
  const View<View<int*, HostSpace>*, HostSpace> nested(Kokkos::view_alloc("nested", Kokkos::SequentialHostInit), 1);
  nested(0) = line;
  const auto far = in_memory_named_cuda();

  using Dual = Kokkos::DualView<int*>;
  Dual clean("clean", 2), on_host("density", 2), on_device("on_device", 2), both("both", 2), part("part", 2);
  // Where the sides are one allocation only these flags make a record, as in the programs that set them.
  on_host.view_host()(1) = 7;
  on_host.modified_flags(0) = 1;
  on_device.modified_flags(0) = 1, on_device.modified_flags(1) = 2;
  both.modified_flags(0) = both.modified_flags(1) = 1;
  part.modified_flags(0) = 0;
  const auto whole = heddle::detail::strided_array(part.view_host());
  const auto first = heddle::detail::strided_array(Kokkos::subview(part.view_host(), Kokkos::pair(0, 1)));
  part.modified_flags->set_whole(whole, whole, nullptr);
  part.modified_flags->mark_part(heddle::detail::Side::host, first, first);

  // What a stack may hold before a constructor has run: small numbers, large ones, and addresses of other things.
  const std::uintptr_t words[] = {0,
                                  1,
                                  3,
                                  ~std::uintptr_t{0},
                                  0xAAAAAAAAAAAAAAAA,
                                  std::uintptr_t{1} << 40,
                                  reinterpret_cast<std::uintptr_t>(numbers),
                                  reinterpret_cast<std::uintptr_t>(&line)};
  std::uintptr_t garbage[400];
  std::uint64_t state = 1;
  for (std::uintptr_t& word : garbage) word = words[(state = state * 6364136223846793005 + 1) >> 61];
  asm volatile("" : : "r"(garbage), "r"(&reference) : "memory");
  stop_here();
}

}  // namespace

int main() {
  const Kokkos::ScopeGuard guard;
  make_views();
}
