// Which blocks of a MemoryPool are in use. No thread ever waits for another, so a warp may run in lock step.
//
// A thread first reserves a place in a superblock, by adding to its count. That keeps the superblock's size from
// changing, and means that one of its bits is clear, which the thread then finds and sets. A release undoes both, the
// bit first.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/containers/hand_off.hpp>
#include <heddle/containers/memory_pool/shape.hpp>
#include <heddle/core.hpp>

namespace heddle::detail::memory_pool {

template <class Space>
class BlockTable {
 public:
  static constexpr std::size_t no_room = ~std::size_t{0};

  BlockTable() = default;
  explicit BlockTable(const PoolShape& chosen)
      : shape(chosen),
        states("MemoryPool::states", shape.superblocks),
        bits_("MemoryPool::bits", std::size_t{shape.superblocks} * shape.words_for(shape.least_block)),
        hints_("MemoryPool::hints", shape.greatest_block + 1) {}

  /// Takes a block of 2^block bytes, or else of the next larger size that has one free. Returns its offset, or no_room.
  HEDDLE_FUNCTION std::size_t take(unsigned block) const {
    for (;;) {
      Search among_own, among_empty, among_larger;
      if (search(block, false, among_own)) return take_bit(among_own);
      // Without this, the second search could miss a release that came before a reservation that the first saw.
      heddle::load_fence();
      if (search(block, true, among_empty)) return take_bit(among_empty);
      if (const unsigned larger = among_empty.sizes_with_room >> block; larger != 0) {
        if (search(block + heddle::countr_zero(larger), false, among_larger)) return take_bit(among_larger);
      } else if (among_own.sum == among_empty.sum) {
        return no_room;  // No state changed between the two searches, so all were full at the same time.
      }
    }
  }

  /// False if no block that is in use starts at the offset.
  HEDDLE_FUNCTION bool give_back(std::size_t offset) const {
    if (offset >> shape.superblock >= shape.superblocks) return false;
    const auto superblock = static_cast<unsigned>(offset >> shape.superblock);
    const State state = heddle::atomic_load(&states(superblock));
    const auto within = static_cast<unsigned>(offset - (std::size_t{superblock} << shape.superblock));
    const unsigned index = within >> memory_pool::block_of(state), bit = 1U << index % 32;
    if (memory_pool::count_of(state) == 0 || index << memory_pool::block_of(state) != within) return false;
    if ((detail::fetch_and_release(word_of(superblock, index / 32), ~bit) & bit) == 0) return false;
    detail::fetch_add_ordered(&states(superblock), one_fewer);
    // A device's reservations are relaxed. This keeps this thread's next one from being seen before the release.
    HEDDLE_IF_ON_DEVICE((heddle::store_fence();))
    return true;
  }

  PoolShape shape;
  View<State*, Space> states;

 private:
  struct Search {
    unsigned superblock = 0;       ///< Where a place was reserved.
    State before = 0;              ///< Its state just before that.
    State sum = 0;                 ///< Of the states that were passed over.
    unsigned sizes_with_room = 0;  ///< Among those, a bit for each exponent.
  };

  HEDDLE_FUNCTION bool has_room(State state) const {
    return memory_pool::count_of(state) < 1U << (shape.superblock - memory_pool::block_of(state));
  }
  HEDDLE_FUNCTION unsigned* word_of(unsigned superblock, unsigned word) const {
    return &bits_(std::size_t{superblock} * shape.words_for(shape.least_block) + word);
  }

  /// Reserves a place in a superblock of this block size. It starts at the superblock that last had room.
  HEDDLE_FUNCTION bool search(unsigned block, bool takes_empty, Search& found) const {
    const unsigned first = heddle::atomic_load(&hints_(block));
    for (unsigned step = 0; step < shape.superblocks; ++step) {
      found.superblock = first + step < shape.superblocks ? first + step : first + step - shape.superblocks;
      if (reserve(block, takes_empty, found)) {
        if (step != 0) heddle::atomic_store(&hints_(block), found.superblock);
        return true;
      }
      found.sum += found.before;
      if (has_room(found.before)) found.sizes_with_room |= 1U << memory_pool::block_of(found.before);
    }
    return false;
  }

  /// Adds to the count first, and undoes that if it was wrong. With a compare-exchange, thousands of threads would
  /// retry.
  HEDDLE_FUNCTION bool reserve(unsigned block, bool takes_empty, Search& found) const {
    State* const state = &states(found.superblock);
    for (State& seen = found.before;;) {
      seen = heddle::atomic_load(state);
      if (memory_pool::block_of(seen) == block && has_room(seen)) {
        seen = detail::fetch_add_ordered(state, State{1});
        if (memory_pool::block_of(seen) == block && has_room(seen)) return true;
        detail::fetch_add_ordered(state, one_fewer);
      } else if (takes_empty && memory_pool::count_of(seen) == 0) {
        const State resized = memory_pool::with_block(seen, block) + 1;
        HEDDLE_IF_ON_HOST((heddle::store_fence();))  // Like any other reservation, for the fence in `take`.
        if (heddle::atomic_compare_exchange(state, seen, resized) != seen) continue;
        seen = resized - 1;
        static_cast<void>(detail::load_acquire(state));  // The memory comes from the owners of blocks of another size.
        return true;
      } else {
        return false;
      }
    }
  }

  /// Finds and sets a clear bit. It first tries the bit at the old count, which is clear while a superblock fills for
  /// the first time. After that it goes through the words in an order that differs from thread to thread.
  HEDDLE_FUNCTION std::size_t take_bit(const Search& found) const {
    const unsigned block = memory_pool::block_of(found.before), blocks = 1U << (shape.superblock - block);
    const unsigned all = blocks < 32 ? (1U << blocks) - 1 : ~0U, last_word = shape.words_for(block) - 1;
    const auto mixed = static_cast<unsigned>((found.before ^ found.before >> 32) * 0x9E3779B97F4A7C15 >> 32);
    unsigned word = memory_pool::count_of(found.before) / 32, place = memory_pool::count_of(found.before) % 32;
    for (;;) {
      const unsigned seen = detail::fetch_or_acquire(word_of(found.superblock, word), 1U << place);
      if ((seen >> place & 1) == 0) break;
      unsigned clear = all & ~seen;
      while (clear == 0) {
        word = (word + (mixed >> 5 | 1)) & last_word;
        clear = all & ~heddle::atomic_load(word_of(found.superblock, word));
      }
      place = (mixed + heddle::countr_zero(heddle::rotr(clear, static_cast<int>(mixed % 32)))) % 32;
    }
    return (std::size_t{found.superblock} << shape.superblock) + (std::size_t{word * 32 + place} << block);
  }

  View<unsigned*, Space> bits_, hints_;
};

}  // namespace heddle::detail::memory_pool
