// `view_alloc` and its flags: the options of a View's allocation.
#pragma once

#include <type_traits>

#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/base/text.hpp>
#include <heddle/space/concepts.hpp>
#include <heddle/view/accessor.hpp>

namespace heddle {
namespace detail {

enum AllocFlags : unsigned { no_initialization = 1, padding = 2, sequential = 4, no_effect = 8 };

namespace exposed {
template <unsigned Flags>
struct AllocFlag {};
}  // namespace exposed
using exposed::AllocFlag;

template <class T>
inline constexpr unsigned flags_of = 0;
template <unsigned Flags>
inline constexpr unsigned flags_of<AllocFlag<Flags>> = Flags;
template <>
inline constexpr unsigned flags_of<AccessorArg_t> = no_effect;

namespace exposed {
/// What view_alloc returns. All its template parameters are types, so that a program's function can deduce them as a
/// pack.
template <class... Parts>
struct GatheredOptions;
template <unsigned Flags, class Execution, class Memory>
struct GatheredOptions<AllocFlag<Flags>, Execution, Memory> {
  static constexpr unsigned flags = Flags;
  using given_execution_space = Execution;
  using given_memory_space = Memory;

  /// The instance that was given, or else the default one of Otherwise.
  template <class Otherwise>
  auto space_or() const {
    if constexpr (std::is_void_v<Execution>)
      return Otherwise();
    else
      return space;
  }

  Text label{};
  std::conditional_t<std::is_void_v<Execution>, AllocFlag<0>, Execution> space{};
  std::size_t accessor_argument = unset;
  /// The memory space object. Only a user's own memory space has state to keep.
  std::conditional_t<std::is_void_v<Memory> || std::is_empty_v<Memory>, AllocFlag<0>, Memory> memory{};
};
}  // namespace exposed
/// Execution and Memory are void where they were not given.
template <unsigned Flags, class Execution = void, class Memory = void>
using AllocOptions = exposed::GatheredOptions<AllocFlag<Flags>, Execution, Memory>;

template <class T>
concept IsAllocOptions = requires {
  typename T::given_memory_space;
};

/// The same options, with the flags of Add and without those of Drop.
template <unsigned Add, unsigned Drop, unsigned Flags, class Execution, class Memory>
AllocOptions<(Flags & ~Drop) | Add, Execution, Memory> with_flags(
    const AllocOptions<Flags, Execution, Memory>& options) {
  return {options.label, options.space, options.accessor_argument, options.memory};
}

}  // namespace detail

/// For `view_alloc`: leaves the memory uninitialised. No element's constructor runs, and no destructor.
inline constexpr detail::AllocFlag<detail::no_initialization> WithoutInitializing{};
/// For `view_alloc`: lets long rows be padded to whole cache lines.
inline constexpr detail::AllocFlag<detail::padding> AllowPadding{};
/// For `view_alloc`: constructs and destroys the elements one by one on the calling thread, as a View of Views needs.
/// The host must be able to access the memory.
inline constexpr detail::AllocFlag<detail::sequential> SequentialHostInit{};

/// Bundles the options of an allocation, for a View's constructor, a mirror, `resize` or `realloc`. Takes, in any
/// order, a label, a memory space, an execution space instance, an `AccessorArg_t`, `WithoutInitializing`,
/// `AllowPadding` and `SequentialHostInit`.
template <class... Args>
auto view_alloc(const Args&... args) {
  static_assert(
      ((detail::LabelLike<Args> || detail::flags_of<Args> != 0 || detail::Space<Args>)&&...),
      "heddle: view_alloc takes a label, a memory space, an execution space, WithoutInitializing, AllowPadding "
      "and SequentialHostInit");
  detail::AllocOptions<(0U | ... | detail::flags_of<Args>),
                       detail::first_of<void, detail::When<is_execution_space_v<Args>, Args>...>,
                       detail::first_of<void, detail::When<is_memory_space_v<Args>, Args>...>>
      options;
  [[maybe_unused]] const auto take = [&]<class Arg>(const Arg& arg) {
    if constexpr (detail::LabelLike<Arg>)
      options.label = detail::Label(arg);
    else if constexpr (is_execution_space_v<Arg>)
      options.space = arg;
    else if constexpr (std::is_same_v<Arg, AccessorArg_t>)
      options.accessor_argument = arg.value;
    else if constexpr (is_memory_space_v<Arg> && !std::is_empty_v<Arg>)
      options.memory = arg;
  };
  (take(args), ...);
  return options;
}

}  // namespace heddle
