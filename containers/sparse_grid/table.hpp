// Which blocks of a sparse grid are active, and in which slot each is kept: a chained hash table that kernels change.
//
// A writer locks one bucket, and a reader takes no lock. A block that is removed leaves nothing behind and its slot is
// free at once, so the table never needs the host to tidy it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/atomic.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/containers/hand_off.hpp>

namespace heddle::detail::sparse {

/// Slot 0 of every field holds the background, and stands for each inactive block.
using Slot = std::uint32_t;
/// The number of a block in its grid, with the last dimension running fastest.
using Key = std::uint64_t;
inline constexpr Key no_key = ~Key{0};

/// The values of one field, slot after slot. Handles reach them through this, so that they can move.
struct Field {
  char* data;
  std::size_t block_bytes;  ///< A multiple of 8.
  const Field* next;        ///< Another field on the same blocks.

  HEDDLE_FUNCTION void copy_block(char* to, Slot from) const {
    using Word [[gnu::may_alias]] = std::uint64_t;
    const Word* __restrict const source = reinterpret_cast<const Word*>(data + from * block_bytes);
    Word* __restrict const target = reinterpret_cast<Word*>(to);
    for (std::size_t w = 0, words = block_bytes / 8; w < words; ++w) target[w] = source[w];
  }
};

struct Table {
  struct Node {
    Key key;  ///< no_key while the slot is free.
    Slot next;
  };
  /// The first slot of a chain in the low half. The high half counts up with each change, and is odd while locked.
  using Bucket = std::uint64_t;

  HEDDLE_FORCEINLINE_FUNCTION static std::size_t hash(Key key, int bits) {
    // One multiplication alone would pile up blocks that lie at some regular distances.
    constexpr Key odd = 0x9E3779B97F4A7C15U;
    key *= odd;
    return ((key ^ key >> 32) * odd) >> (64 - bits);
  }

  /// 0 if the block is inactive.
  HEDDLE_FORCEINLINE_FUNCTION Slot find(Key key) const {
    const Bucket* const bucket = buckets + hash(key, bucket_bits);
    const Node* const all = nodes;  // Before any acquire, after which it would have to be read again.
    // A miss counts only if the chain did not change, since a reused node may have led into another chain.
    for (Bucket seen = load_acquire(bucket);;) {
      if (const Slot slot = search(all, static_cast<Slot>(seen), key)) return slot;
      const Bucket before = seen;
      if ((seen = load_acquire(bucket)) == before) return 0;
    }
  }

  /// Activates a block that `find` missed, unless another thread has by now. 0 if no slot is free.
  HEDDLE_FUNCTION Slot insert(Key key) {
    Slot slot = 0;
    with_chain(key, [&](Slot& first) {
      slot = search(nodes, first, key);
      if (slot != 0 || (slot = take_slot()) == 0) return;
      for (const Field* field = fields; field != nullptr; field = field->next) {
        field->copy_block(field->data + slot * field->block_bytes, 0);
      }
      store_release(&nodes[slot].next, first);
      store_release(&nodes[slot].key, key);
      first = slot;
    });
    return slot;
  }

  /// False if the block was inactive already.
  HEDDLE_FUNCTION bool erase(Key key) {
    if (find(key) == 0) return false;
    Slot slot = 0;
    with_chain(key, [&](Slot& first) {
      Slot before = 0;
      for (slot = first; slot != 0 && nodes[slot].key != key; slot = nodes[slot].next) before = slot;
      if (slot == 0) return;
      store_release(before != 0 ? &nodes[before].next : &first, nodes[slot].next);
      store_release(&nodes[slot].key, no_key);
    });
    if (slot != 0) free_slot(slot);
    return slot != 0;
  }

  const Field* fields;
  Bucket* buckets;
  Node* nodes;     ///< One for each slot.
  Slot* recycled;  ///< A ring of `capacity` freed slots, with 0 in its empty places.
  std::int64_t capacity;
  int bucket_bits;

  // What kernels write is kept off the cache line that every lookup reads.
  alignas(64) std::uint64_t changes;
  std::int64_t fresh;          ///< Slots handed out for the first time; past the capacity once that is reached.
  std::int64_t freed, reused;  ///< The two ends of the ring.
  std::int64_t available;      ///< Slots in the ring that no thread has a claim on.

 private:
  static constexpr Bucket locked = Bucket{1} << 32;

  HEDDLE_FORCEINLINE_FUNCTION static Slot search(const Node* all, Slot slot, Key key) {
    while (slot != 0 && load_acquire(&all[slot].key) != key) slot = load_acquire(&all[slot].next);
    return slot;
  }

  /// Calls change(the first slot of the key's chain) under the chain's lock.
  template <class Change>
  HEDDLE_FORCEINLINE_FUNCTION void with_chain(Key key, const Change& change) {
    Bucket* const bucket = buckets + hash(key, bucket_bits);
    detail::keep_trying([&] {
      const Bucket seen = load_acquire(bucket);
      if ((seen & locked) != 0 || heddle::atomic_compare_exchange(bucket, seen, seen + locked) != seen) return false;
      auto first = static_cast<Slot>(seen);
      change(first);
      store_release(bucket, (seen & ~(locked - 1)) + 2 * locked + first);
      return true;
    });
  }

  /// Freed slots go first, so that the memory in use is that of the most blocks ever active at once.
  HEDDLE_FUNCTION Slot take_slot() {
    Slot slot = 0;
    if (claim_recycled()) {
      Slot* const place = recycled + heddle::atomic_fetch_inc(&reused) % capacity;
      detail::keep_trying([&] { return (slot = heddle::atomic_exchange(place, 0)) != 0; });
      heddle::load_fence();            // What the slot's last owner wrote comes before what is written now.
      load_acquire(&nodes[slot].key);  // The same, for ThreadSanitizer.
    } else if (const std::int64_t taken = heddle::atomic_inc_fetch(&fresh); taken <= capacity) {
      slot = static_cast<Slot>(taken);
    }
    if (slot != 0) heddle::atomic_inc(&changes);
    return slot;
  }
  HEDDLE_FUNCTION bool claim_recycled() {
    if (heddle::atomic_load(&available) <= 0) return false;
    if (heddle::atomic_fetch_dec(&available) > 0) return true;
    heddle::atomic_inc(&available);
    return false;
  }

  HEDDLE_FUNCTION void free_slot(Slot slot) {
    Slot* const place = recycled + heddle::atomic_fetch_inc(&freed) % capacity;
    heddle::store_fence();
    detail::keep_trying([&] { return heddle::atomic_compare_exchange(place, 0, slot) == 0; });
    heddle::atomic_inc(&available);
    heddle::atomic_inc(&changes);
  }
};

}  // namespace heddle::detail::sparse
