// The memory space of a team's scratch.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/macros.hpp>
#include <heddle/space/concepts.hpp>
#include <heddle/space/watch.hpp>

namespace heddle {

/// Hands out consecutive pieces of the scratch that a team policy asked for, at two levels. Every member of a team
/// has its own handle, so members that ask for the same pieces in the same order get the same addresses.
template <class ExecutionSpace>
class ScratchMemorySpace {
 public:
  using memory_space = ScratchMemorySpace;
  using execution_space = ExecutionSpace;
  using device_type = Device<execution_space, memory_space>;
  using array_layout = typename ExecutionSpace::array_layout;
  using size_type = typename ExecutionSpace::size_type;
  using index_type = typename ExecutionSpace::index_type;

  /// The least alignment of a View in scratch.
  static constexpr int ALIGN = 8;
  static constexpr const char* name() { return "ScratchMemorySpace"; }

  ScratchMemorySpace() = default;
  /// A handle to these two buffers, one for each level. A kernel gets its handle from the team member instead.
  HEDDLE_FUNCTION ScratchMemorySpace(void* level0, std::size_t bytes0, void* level1 = nullptr, std::size_t bytes1 = 0)
      : next_{static_cast<char*>(level0), static_cast<char*>(level1)}, end_{next_[0] + bytes0, next_[1] + bytes1} {}

  /// The next `bytes`, or null if too few are left. Level -1 is the one that the handle was taken for.
  template <class Size>
  HEDDLE_FORCEINLINE_FUNCTION void* get_shmem(const Size& bytes, int level = -1) const {
    return get_shmem_aligned(bytes, 1, level);
  }

  /// Like `get_shmem`, at an address that is a multiple of `alignment`, which must be positive.
  template <class Size>
  HEDDLE_FORCEINLINE_FUNCTION void* get_shmem_aligned(const Size& bytes, std::ptrdiff_t alignment,
                                                      int level = -1) const {
    // Constant indices let the handle live in registers.
    const auto wanted = static_cast<std::size_t>(bytes), unit = static_cast<std::size_t>(alignment);
    return (level < 0 ? level_ : level) == 0 ? take(next_[0], end_[0], wanted, unit)
                                             : take(next_[1], end_[1], wanted, unit);
  }

  /// Internal: room for a View of `T`. Kokkos starts it at a multiple of `sizeof(T)`, and `shmem_size` allows for that.
  /// But programs also count the bytes themselves, so the gap is left only at level 0, which has bytes to spare, and
  /// only if it fits.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T* impl_take(std::size_t bytes) const {
    if constexpr (sizeof(T) > ALIGN && sizeof(T) != alignof(T)) {
      const std::size_t gap = (sizeof(T) - reinterpret_cast<std::uintptr_t>(next_[0]) % sizeof(T)) % sizeof(T);
      if (level_ == 0 && gap + static_cast<std::size_t>(parts_) * bytes <= static_cast<std::size_t>(end_[0] - next_[0]))
        return static_cast<T*>(get_shmem_aligned(bytes, sizeof(T)));
    }
    return static_cast<T*>(get_shmem_aligned(bytes, alignof(T) > ALIGN ? alignof(T) : ALIGN));
  }

  /// Makes this the handle for a level. With `parts` above 1, each request takes that many equal pieces and returns the
  /// one numbered `part`.
  HEDDLE_FORCEINLINE_FUNCTION const ScratchMemorySpace& set_team_thread_mode(int level, int parts, int part) const {
    level_ = level;
    parts_ = parts;
    part_ = part;
    return *this;
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION void* take(char*& next, const char* end, std::size_t bytes, std::size_t alignment) const {
    const auto parts = static_cast<std::size_t>(parts_);
    const auto left = static_cast<std::size_t>(end - next);
    const auto address = reinterpret_cast<std::uintptr_t>(next);
    const bool is_power_of_two = (alignment & (alignment - 1)) == 0;
    const std::size_t gap = (is_power_of_two ? -address : alignment - address % alignment) % alignment;
    const std::size_t stride = parts == 1 ? bytes : (bytes + alignment - 1) / alignment * alignment;
    if (bytes > left || gap + (parts - 1) * stride + bytes > left) {
      if constexpr (detail::watched) detail::watch_refused_scratch(gap + (parts - 1) * stride + bytes, left);
      return nullptr;
    }
    char* const start = next + gap;
    next = start + (parts - 1) * stride + bytes;
    if constexpr (detail::watched) detail::watch_scratch_padding(next, gap + (parts - 1) * (stride - bytes));
    return start + static_cast<std::size_t>(part_) * stride;
  }

  mutable char* next_[2] = {};
  char* end_[2] = {};
  mutable int level_ = 0, parts_ = 1, part_ = 0;
};

namespace detail {

template <class T>
inline constexpr bool is_scratch_space = false;
template <class Space>
inline constexpr bool is_scratch_space<ScratchMemorySpace<Space>> = true;

/// Scratch is carved from memory that its execution space owns.
template <class From, class Space>
requires(!is_scratch_space<From>) struct MemoryAccess<From, ScratchMemorySpace<Space>>
    : MemoryAccess<From, typename Space::memory_space> {
};

}  // namespace detail
}  // namespace heddle
