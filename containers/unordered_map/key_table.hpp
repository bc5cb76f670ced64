// The keys of an UnorderedMap: chains of slots, which kernels may search and extend at the same time.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/base/function_ref.hpp>
#include <heddle/containers/bitset.hpp>
#include <heddle/containers/hand_off.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// The index that `UnorderedMap::find` returns for a missing key.
inline constexpr unsigned UnorderedMapInvalidIndex = ~0U;

/// What `UnorderedMap::insert` did. Exactly one of `success()`, `existing()` and `failed()` is true.
class UnorderedMapInsertResult {
 public:
  /// Whether the key was new, and is now in the map.
  HEDDLE_FORCEINLINE_FUNCTION bool success() const { return success_; }
  /// Whether the key was there already.
  HEDDLE_FORCEINLINE_FUNCTION bool existing() const { return !success_ && !failed(); }
  /// Whether the map was full, or between `begin_erase` and `end_erase`.
  HEDDLE_FORCEINLINE_FUNCTION bool failed() const { return index_ == UnorderedMapInvalidIndex; }
  /// The key's slot, or `UnorderedMapInvalidIndex` after a failure.
  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t index() const { return index_; }
  /// How many other keys the insert looked at.
  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t list_position() const { return position_; }
  /// Always false: an insert takes a slot only once it knows that its key is new.
  HEDDLE_FORCEINLINE_FUNCTION bool freed_existing() const { return false; }

  HEDDLE_FORCEINLINE_FUNCTION void set_success(std::uint32_t index) { index_ = index, success_ = true; }
  HEDDLE_FORCEINLINE_FUNCTION void set_existing(std::uint32_t index, bool /*freed*/ = false) {
    index_ = index, success_ = false;
  }
  HEDDLE_FORCEINLINE_FUNCTION void increment_list_position() { ++position_; }

 private:
  std::uint32_t index_ = UnorderedMapInvalidIndex, position_ = 0;
  bool success_ = false;
};

namespace detail {

/// A slot's index plus 1, so that zeroed memory is an empty table.
using Link = std::uint32_t;
inline constexpr Link chain_end = 0;
inline constexpr Link being_extended = ~0U;  ///< The end of a chain, to which one thread is adding a key.

/// A slot also holds the head of a chain, whose keys go to the nearest free slots. So most searches read one cache
/// line.
template <class Key>
struct KeySlot {
  Link head, next;
  Key key;
};

/// At least 7/6 of the hint, as in Kokkos. Fails if the hint is negative or too large.
std::uint32_t map_capacity(Label label, std::int64_t hint);

/// The number of keys, which `count` finds unless nothing has changed since it last did. Both words start as 0, and
/// whoever changes the keys then clears `unchanged`.
std::uint32_t remembered_count(unsigned& unchanged, unsigned& counted, FunctionRef<std::uint32_t&> count);

template <class Key, class Space>
struct KeyTable {
  /// The last two are for remembered_count.
  enum Flag { failed, full, erasing, unchanged, counted, flag_count };
  /// A device would take longer to read and write the flags than to count.
  static constexpr bool remembers_count = runs_on_host<Space>;

  KeyTable() = default;
  template <class Options>
  KeyTable(const Options& options, std::uint32_t capacity)
      : slots(options, capacity), used(options, capacity), flags(options) {}

  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t capacity() const { return used.size(); }
  HEDDLE_FORCEINLINE_FUNCTION bool has(Flag flag) const { return heddle::atomic_load(&flags(flag)) != 0; }

  /// The multiplication spreads a weak hash, such as the key itself.
  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t home(std::uint32_t hash) const {
    return static_cast<std::uint32_t>(std::uint64_t{hash * 0x9e3779b9U} * capacity() >> 32);
  }

  template <class Equal>
  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t find(const Key& key, std::uint32_t hash, const Equal& equal) const {
    // Through a reference, the key would be read again after each link.
    const std::conditional_t<std::is_scalar_v<Key>, Key, const Key&> wanted = key;
    Link link = detail::load_acquire(&slots(home(hash)).head);
    for (; link != chain_end && link != being_extended; link = detail::load_acquire(&slots(link - 1).next)) {
      if (equal(slots(link - 1).key, wanted)) return link - 1;
    }
    return UnorderedMapInvalidIndex;
  }

  /// If the key is new, calls fill(index) before any other thread can find it. Reserving the end of the chain first
  /// means that racing inserts of one key take one slot, so an insert fails only when every slot holds a key.
  template <class Equal, class Fill>
  HEDDLE_FORCEINLINE_FUNCTION UnorderedMapInsertResult insert(const Key& key, std::uint32_t hash, const Equal& equal,
                                                              const Fill& fill) const {
    UnorderedMapInsertResult result;
    if (has(erasing)) return result;
    const std::uint32_t start = home(hash);
    Link* link = &slots(start).head;
    detail::keep_trying([&]() HEDDLE_DETAIL_INLINE {
      for (Link seen = 0; (seen = load_acquire(link)) != chain_end; link = &slots(seen - 1).next) {
        if (seen == being_extended) return false;
        if (equal(slots(seen - 1).key, key)) return result.set_existing(seen - 1), true;
        result.increment_list_position();
      }
      if (heddle::atomic_compare_exchange(link, chain_end, being_extended) != chain_end) return false;
      const std::uint32_t index = take_slot_near(start);
      if (index != UnorderedMapInvalidIndex) {
        slots(index).key = key;
        fill(index);
        note_change();
        result.set_success(index);
      }
      store_release(link, result.success() ? index + 1 : chain_end);
      return true;
    });
    return result;
  }

  /// As a kernel over the slots: takes the erased keys out of one chain.
  HEDDLE_FUNCTION void operator()(std::uint32_t chain) const {
    for (Link* link = &slots(chain).head; *link != chain_end;) {
      Link& next = slots(*link - 1).next;
      if (used.test(*link - 1)) {
        link = &next;
      } else {
        *link = next;
        next = chain_end;
      }
    }
  }

  bool get(Flag flag) const {
    unsigned value = 0;
    heddle::deep_copy(value, heddle::subview(flags, int{flag}));
    return value != 0;
  }
  void put(Flag flag, bool value) const { heddle::deep_copy(heddle::subview(flags, int{flag}), value ? 1U : 0U); }

  /// Only the first change after a count writes.
  HEDDLE_FORCEINLINE_FUNCTION void note_change() const {
    if constexpr (remembers_count) {
      if (has(unchanged)) heddle::atomic_store(&flags(unchanged), 0U);
    }
  }
  std::uint32_t count() const {
    if constexpr (remembers_count) {
      if (flags.is_allocated()) {
        return detail::remembered_count(flags(unchanged), flags(counted),
                                        [this](std::uint32_t& keys) { keys = used.count(); });
      }
    }
    return used.count();
  }

  View<KeySlot<Key>*, Space> slots;  ///< A free slot's `next` is chain_end.
  Bitset<Space> used;
  View<unsigned[flag_count], Space> flags;

 private:
  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t take_slot_near(std::uint32_t hint) const {
    for (unsigned words_left = used.max_hint(); words_left != 0;) {
      const pair<bool, unsigned> free = used.find_any_unset_near(hint);
      hint = free.second;
      if (free.first) {
        if (used.set(hint)) return hint;
      } else {
        words_left = has(full) ? 0 : words_left - 1;  // Only the first insert to fail searches the whole table.
      }
    }
    if (!has(full)) heddle::atomic_store(&flags(full), 1U);
    if (!has(failed)) heddle::atomic_store(&flags(failed), 1U);
    return UnorderedMapInvalidIndex;
  }
};

}  // namespace detail
}  // namespace heddle
