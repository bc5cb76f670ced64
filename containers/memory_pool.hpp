// A fixed amount of memory, from which kernels allocate blocks.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>

#include <heddle/containers/memory_pool/blocks.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// A fixed amount of memory from which kernels allocate blocks. It is cut into superblocks, and each holds blocks of
/// one size, a power of two, while any of them is in use. Copies share the memory.
template <class Space>
class MemoryPool {
 public:
  using memory_space = typename Space::memory_space;
  /// What `get_usage_statistics` fills in: the pool's sizes, and what is consumed and reserved.
  using usage_statistics = detail::memory_pool::PoolUsage;

  MemoryPool() = default;
  /// The sizes are in bytes, and are rounded up. The pool chooses each block or superblock size that is 0. Throws
  /// unless the sizes ascend from `min_block` through `max_block` and `min_superblock` to `min_capacity`.
  MemoryPool(const memory_space& space, detail::Number min_capacity, detail::Number min_block = 0,
             detail::Number max_block = 0, detail::Number min_superblock = 0)
      : blocks_(detail::memory_pool::choose_shape(min_capacity, min_block, max_block, min_superblock)),
        bytes_(heddle::view_alloc("MemoryPool", space, WithoutInitializing), capacity()) {}

  /// In bytes.
  HEDDLE_FUNCTION std::size_t capacity() const noexcept {
    return std::size_t{shape().superblocks} << shape().superblock;
  }
  HEDDLE_FUNCTION std::size_t min_block_size() const noexcept { return std::size_t{1} << shape().least_block; }
  HEDDLE_FUNCTION std::size_t max_block_size() const noexcept { return std::size_t{1} << shape().greatest_block; }
  HEDDLE_FUNCTION int number_of_superblocks() const noexcept { return static_cast<int>(shape().superblocks); }

  /// The size of the block that `allocate` looks for; 0 past max_block_size().
  HEDDLE_FUNCTION std::uint32_t allocate_block_size(std::uint64_t bytes) const noexcept {
    return bytes <= max_block_size() ? 1U << exponent_for(bytes) : 0;
  }

  /// Returns a block, or null if there is no room or `bytes` is 0. More than `max_block_size()` is an error. It retries
  /// by itself, and ignores the number of attempts. While a superblock changes size, each thread that races for a block
  /// of the old size may briefly count as holding one of the new.
  HEDDLE_FUNCTION void* allocate(std::size_t bytes, std::int32_t /*attempts*/ = 1) const {
    if (bytes == 0 || capacity() == 0) return nullptr;
    if (bytes > max_block_size())
      detail::fail({"MemoryPool::allocate of ", bytes, " bytes: the greatest block has ", max_block_size()});
    const std::size_t offset = blocks_.take(exponent_for(bytes));
    return offset != blocks_.no_room ? bytes_.data() + offset : nullptr;
  }

  /// Frees a block, from any thread. Null is ignored, and any other pointer that is not a block in use is an error.
  HEDDLE_FUNCTION void deallocate(void* block, std::size_t /*bytes*/) const {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(bytes_.data());
    if (block != nullptr && !blocks_.give_back(offset))
      detail::fail({"MemoryPool::deallocate: the pointer is not a block of this pool, or has been given back already"});
  }

  /// Fills in `usage`. It is for the host, and waits for all work.
  void get_usage_statistics(usage_statistics& usage) const {
    usage = detail::memory_pool::usage_of(shape(), states_on_host().data());
  }
  /// Prints a line for each superblock in use. It is for the host, and waits for all work.
  void print_state(std::ostream& out) const { detail::memory_pool::print(out, shape(), states_on_host().data()); }

  /// Gives a superblock's block size, number of blocks and number in use. All three are 0 if it is empty.
  HEDDLE_FUNCTION void superblock_state(int superblock, int& block_size, int& blocks, int& used_blocks) const {
    if (superblock < 0 || superblock >= number_of_superblocks())
      detail::fail({"MemoryPool::superblock_state of ", superblock, ": there are ", number_of_superblocks()});
    const detail::memory_pool::State state = state_of(superblock);
    const unsigned block = detail::memory_pool::block_of(state);
    used_blocks = static_cast<int>(detail::memory_pool::count_of(state));
    block_size = used_blocks != 0 ? 1 << block : 0;
    blocks = used_blocks != 0 ? 1 << (shape().superblock - block) : 0;
  }

 private:
  HEDDLE_FUNCTION const detail::memory_pool::PoolShape& shape() const { return blocks_.shape; }
  HEDDLE_FUNCTION unsigned exponent_for(std::uint64_t bytes) const {
    return bytes <= min_block_size() ? shape().least_block : heddle::bit_width(bytes - 1);
  }

  auto states_on_host() const { return heddle::create_mirror_view_and_copy(HostSpace(), blocks_.states); }
  HEDDLE_FUNCTION detail::memory_pool::State state_of(int superblock) const {
    if constexpr (detail::Reaches<HostSpace, memory_space>) {
      return heddle::atomic_load(&blocks_.states(superblock));
    } else {
      detail::memory_pool::State state = 0;
      HEDDLE_IF_ON_DEVICE((return heddle::atomic_load(&blocks_.states(superblock));))
      HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((heddle::deep_copy(state, heddle::subview(blocks_.states, superblock));))
      return state;
    }
  }

  detail::memory_pool::BlockTable<typename Space::device_type> blocks_;
  View<char*, typename Space::device_type> bytes_;
};

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
