// Parses a View's template arguments.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/atomic_ref.hpp>
#include <heddle/base/forward.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/layout/layout.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {

enum MemoryTraitsFlags : unsigned { Unmanaged = 1, RandomAccess = 2, Atomic = 4, Restrict = 8, Aligned = 16 };

/// Unmanaged: the View holds no reference. Atomic: every access to an element is atomic. The others are promises
/// that a back end may use or ignore.
template <unsigned Flags = 0>
struct MemoryTraits {
  using memory_traits = MemoryTraits;
  static constexpr unsigned impl_value = Flags;
  static constexpr bool is_unmanaged = (Flags & Unmanaged) != 0;
  static constexpr bool is_random_access = (Flags & RandomAccess) != 0;
  static constexpr bool is_atomic = (Flags & Atomic) != 0;
  static constexpr bool is_restrict = (Flags & Restrict) != 0;
  static constexpr bool is_aligned = (Flags & Aligned) != 0;
};

using MemoryManaged = MemoryTraits<>;
using MemoryUnmanaged = MemoryTraits<Unmanaged>;
using MemoryRandomAccess = MemoryTraits<Unmanaged | RandomAccess>;

namespace detail {

namespace exposed {
/// Dynamic extents come first, then the static ones.
template <std::size_t Dynamic, std::size_t... Static>
struct Dimensions {
  static constexpr std::size_t rank_dynamic = Dynamic, rank = Dynamic + sizeof...(Static);

  /// 0 for a dynamic dimension, and 1 past the rank.
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t static_extent(std::size_t r) {
    std::size_t extent = r + 1 <= Dynamic ? 0 : 1;
    [[maybe_unused]] std::size_t position = Dynamic;
    ((extent = r == position++ ? Static : extent), ...);
    return extent;
  }
};
}  // namespace exposed
using exposed::Dimensions;

/// Takes `double**[3]` apart, and puts it together again around another element type. `double(*)[3]` and
/// `double[][3]` mean the same as `double*[3]`.
template <class T, std::size_t Dynamic = 0, std::size_t... Static>
struct DataType {
  using element = T;
  using dimensions = Dimensions<Dynamic, Static...>;
  template <class Other>
  using with = Other;
};
template <class T, std::size_t Dynamic, std::size_t... Static>
struct DataType<T*, Dynamic, Static...> : DataType<T, Dynamic + 1, Static...> {
  template <class Other>
  using with = typename DataType<T, Dynamic + 1, Static...>::template with<Other>*;
};
template <class T, std::size_t N, std::size_t Dynamic, std::size_t... Static>
struct DataType<T[N], Dynamic, Static...> : DataType<T, Dynamic, Static..., N> {
  template <class Other>
  using with = typename DataType<T, Dynamic, Static..., N>::template with<Other>[N];
};
template <class T>
struct DataType<T[]> : DataType<T, 1> {
  template <class Other>
  using with = typename DataType<T, 1>::template with<Other>[];
};

/// T with Rank dynamic dimensions.
template <class T, std::size_t Rank>
struct DataOfRank : DataOfRank<T*, Rank - 1> {};
template <class T>
struct DataOfRank<T, 0> {
  using type = T;
};

/// The device of the host side of a View in Space: its own execution and memory space, where the host can use those.
template <class Execution, class Memory>
struct HostSideOf {
  static constexpr bool keeps_memory = MemoryAccess<HostSpace, Memory>::accessible;
  static constexpr bool keeps_execution = MemoryAccess<HostSpace, typename Execution::memory_space>::accessible;
  using type =
      std::conditional_t<!keeps_memory, HostSpace,
                         Device<std::conditional_t<keeps_execution, Execution, DefaultHostExecutionSpace>, Memory>>;
};

/// Stands apart from ViewTraits, because clang stops instantiating a class whose own assertion fails.
template <std::size_t Rank, class... Properties>
struct CheckViewArguments {
  static constexpr int layouts = (0 + ... + is_array_layout_v<Properties>), spaces = (0 + ... + Space<Properties>),
                       trait_sets = (0 + ... + is_memory_traits_v<Properties>),
                       voids = (0 + ... + std::is_void_v<Properties>);
  static_assert(layouts <= 1 && spaces <= 1 && trait_sets <= 1 &&
                    layouts + spaces + trait_sets + voids == sizeof...(Properties),
                "heddle: after its data type, a View takes at most one layout, one space and one MemoryTraits");
  static_assert(Rank <= max_rank, "heddle: a View has at most 8 dimensions");
};

}  // namespace detail

/// Properties are a layout, a space and MemoryTraits. Each may be left out or be void.
template <class Data, class... Properties>
struct ViewTraits {
 private:
  using Parsed = detail::DataType<Data>;
  using Space = detail::first_of<DefaultExecutionSpace, detail::When<detail::Space<Properties>, Properties>...>;

  static_assert(sizeof(detail::CheckViewArguments<Parsed::dimensions::rank, Properties...>) > 0);  // NOLINT

 public:
  using value_type = typename Parsed::element;
  using const_value_type = const value_type;
  using non_const_value_type = std::remove_const_t<value_type>;
  using data_type = Data;
  using const_data_type = typename Parsed::template with<const_value_type>;
  using non_const_data_type = typename Parsed::template with<non_const_value_type>;
  using scalar_array_type = data_type;
  using const_scalar_array_type = const_data_type;
  using non_const_scalar_array_type = non_const_data_type;

  using execution_space = typename Space::execution_space;
  using memory_space = typename Space::memory_space;
  using device_type = Device<execution_space, memory_space>;
  using host_mirror_space =
      std::conditional_t<std::is_same_v<typename detail::HostSideOf<execution_space, memory_space>::type, device_type>,
                         Space, typename detail::HostSideOf<execution_space, memory_space>::type>;
  using size_type = typename memory_space::size_type;

  using array_layout = detail::first_of<typename execution_space::array_layout,
                                        detail::When<is_array_layout_v<Properties>, Properties>...>;
  using memory_traits = detail::first_of<MemoryTraits<>, detail::When<is_memory_traits_v<Properties>, Properties>...>;
  using dimension = typename Parsed::dimensions;
  using specialize = void;

  using pointer_type = value_type*;
  using reference_type = std::conditional_t<memory_traits::is_atomic, detail::AtomicRef<value_type>, value_type&>;

  static constexpr unsigned rank = dimension::rank, rank_dynamic = dimension::rank_dynamic;
  static constexpr bool is_hostspace = std::is_same_v<memory_space, HostSpace>;
  static constexpr bool is_managed = !memory_traits::is_unmanaged;
  static constexpr bool is_random_access = memory_traits::is_random_access;
  static constexpr bool reference_type_is_lvalue_reference = !memory_traits::is_atomic;
};

}  // namespace heddle
