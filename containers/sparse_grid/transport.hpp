// How the compiled part of a sparse grid reaches each kind of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/containers/sparse_grid/store.hpp>
#include <heddle/core.hpp>

namespace heddle::detail::sparse {

struct GatherBlocks {
  HEDDLE_FUNCTION void operator()(std::int64_t b) const { field.copy_block(to + b * field.block_bytes, slots[b]); }
  char* to;
  Field field;
  const Slot* slots;
};

template <class Execution, class Memory>
struct TransportFor {
  template <class To, class From>
  static void copy(void* to, const void* from, std::size_t bytes) {
    if constexpr (std::is_same_v<Memory, HostSpace>) {
      __builtin_memcpy(to, from, bytes);  // Kernels on the host are complete when their launch returns.
    } else {
      heddle::deep_copy(View<char*, To>(static_cast<char*>(to), bytes),
                        View<const char*, From>(static_cast<const char*>(from), bytes));
    }
  }

  static void gather(char* to, const Field& field, const Slot* slots, std::size_t count) {
    const Execution space;
    heddle::parallel_for("heddle::SparseGrid::move_blocks", RangePolicy<Execution>(space, 0, count),
                         GatherBlocks{to, field, slots});
    space.fence();
  }

  static Transport describe() { return {Memory::resource, copy<Memory, HostSpace>, copy<HostSpace, Memory>, gather}; }
};

}  // namespace heddle::detail::sparse
