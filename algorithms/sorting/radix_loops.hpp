// The loops of the radix sort, for one width of key and of value. Only radix.cpp includes this.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <heddle/algorithms/sorting/radix.hpp>

namespace heddle::detail::sorting {

/// Turns a key's bits into its rank: an unsigned number in the same order.
struct Ranking {
  std::uint64_t flip_always, flip_if_negative;
};

struct Bounds {
  std::uint64_t least, most;
  int bits() const { return static_cast<int>(std::bit_width(most - least)); }
};

/// Cuts the ranks into equal cells, and looks up each cell's bucket.
struct Buckets {
  std::uint64_t least;
  int shift;
  const std::uint16_t* of_cell;
  std::size_t cell(std::uint64_t rank) const { return (rank - least) >> shift; }
};

/// Arguments go by value: a store through `char*` could change anything whose address is known.
template <class Key, std::size_t ValueBytes>
struct RadixLoops {
  static Key rank(Ranking ranking, RawRows rows, std::size_t i) {
    Key key;
    std::memcpy(&key, rows.keys + i * rows.key_step, sizeof key);
    const auto negative = static_cast<Key>(static_cast<std::make_signed_t<Key>>(key) >> (8 * sizeof key - 1));
    return key ^ static_cast<Key>(ranking.flip_always) ^ (negative & static_cast<Key>(ranking.flip_if_negative));
  }

  static void move_row(RawRows from, std::size_t i, RawRows to, std::size_t j) {
    std::memcpy(to.keys + j * to.key_step, from.keys + i * from.key_step, sizeof(Key));
    if constexpr (ValueBytes > 0)
      std::memcpy(to.values + j * to.value_step, from.values + i * from.value_step, ValueBytes);
  }

  struct Held {
    char key[sizeof(Key)], value[ValueBytes + 1];
    RawRows row() { return {key, 0, value, 0}; }
  };

  [[gnu::noinline]] static void move(RawRows from, RawRows to, std::size_t count) {
    if (from.key_step == sizeof(Key) && to.key_step == sizeof(Key) && from.value_step == ValueBytes &&
        to.value_step == ValueBytes) {
      std::memcpy(to.keys, from.keys, count * sizeof(Key));
      if constexpr (ValueBytes > 0) std::memcpy(to.values, from.values, count * ValueBytes);
    } else {
      for (std::size_t i = 0; i < count; ++i) move_row(from, i, to, i);
    }
  }

  /// Swaps the first `pairs` rows with the last.
  [[gnu::noinline]] static void reverse(RawRows rows, std::size_t count, std::size_t pairs) {
    for (std::size_t i = 0; i < pairs; ++i) {
      Held held;
      move_row(rows, i, held.row(), 0);
      move_row(rows, count - 1 - i, rows, i);
      move_row(held.row(), 0, rows, count - 1 - i);
    }
  }

  /// The first row that ranks below the one before it, or else `count`, which is at least 1.
  [[gnu::noinline]] static std::size_t ascends_until(Ranking ranking, RawRows rows, std::size_t count) {
    std::size_t i = 1;
    while (i < count && rank(ranking, rows, i - 1) <= rank(ranking, rows, i)) ++i;
    return i;
  }

  /// Whether reversing the rows would sort them, and keep the values of equal keys in their order.
  [[gnu::noinline]] static bool descends(Ranking ranking, RawRows rows, std::size_t count) {
    for (std::size_t i = 1; i < count; ++i) {
      const Key before = rank(ranking, rows, i - 1), own = rank(ranking, rows, i);
      if (ValueBytes > 0 ? before <= own : before < own) return false;
    }
    return true;
  }

  [[gnu::noinline]] static Bounds bounds(Ranking ranking, RawRows rows, std::size_t count) {
    const auto scan = [=](RawRows in) {
      Key least = rank(ranking, in, 0), most = least;
      for (std::size_t i = 0; i < count; ++i) {
        const Key own = rank(ranking, in, i);
        least = own < least ? own : least;
        most = own > most ? own : most;
      }
      return Bounds{least, most};
    };
    return rows.key_step == sizeof(Key) ? scan({rows.keys, sizeof(Key)}) : scan(rows);  // A known step vectorises.
  }

  static void histogram(Ranking ranking, RawRows rows, std::size_t count, Buckets buckets, std::size_t* sizes) {
    for (std::size_t i = 0; i < count; ++i) ++sizes[buckets.of_cell[buckets.cell(rank(ranking, rows, i))]];
  }

  static void scatter(Ranking ranking, RawRows from, std::size_t count, Buckets buckets, std::size_t* next,
                      RawRows to) {
    for (std::size_t i = 0; i < count; ++i)
      move_row(from, i, to, next[buckets.of_cell[buckets.cell(rank(ranking, from, i))]]++);
  }

  /// Sorts rows that fit in cache, of which there is at least one.
  static void sort_cached(Ranking ranking, RawRows rows, RawRows spare, std::size_t count, bool into_spare) {
    if (into_spare) {  // Moving first fetches the destination in order, which a scatter would not.
      move(rows, spare, count);
      std::swap(rows, spare);
    }
    if (count <= 24) return static_cast<void>(insert_from(ranking, rows, 1, count, count));
    if (ascends_until(ranking, rows, count) == count) return;
    if (descends(ranking, rows, count)) return reverse(rows, count, count / 2);

    const Bounds range = bounds(ranking, rows, count);
    const int shift = sort_by_top_bits(ranking, rows, spare, count, range);
    if (shift == 0) return;
    const auto top = [&](std::size_t i) { return (rank(ranking, rows, i) - range.least) >> shift; };
    // Only rows that share those bits are still out of order. Most such runs are short, and insertion mends them.
    for (std::size_t last = 1; (last = insert_from(ranking, rows, last, count, farthest_insertion)) < count;) {
      const std::uint64_t shared = top(last);
      std::size_t first = last;
      while (first > 0 && top(first - 1) == shared) --first;
      while (last < count && top(last) == shared) ++last;
      sort_cached(ranking, rows + first, spare + first, last - first, false);
    }
  }

 private:
  static constexpr int widest_digit = 11;
  static constexpr std::size_t farthest_insertion = 12, listed_rows = 512;

  /// Insertion sort of the rows from `first` on into the sorted ones before. It stops at a row that would have to pass
  /// more than `farthest` others, and gives its index, or else `count`.
  [[gnu::noinline]] static std::size_t insert_from(Ranking ranking, RawRows rows, std::size_t first, std::size_t count,
                                                   std::size_t farthest) {
    Key most = rank(ranking, rows, first - 1);
    for (std::size_t i = first; i < count; ++i) {
      const Key own = rank(ranking, rows, i);
      if (own >= most) [[likely]] {
        most = own;
        continue;
      }
      if (i > farthest && own < rank(ranking, rows, i - farthest - 1)) return i;
      Held held;
      move_row(rows, i, held.row(), 0);
      std::size_t hole = i;
      do move_row(rows, hole - 1, rows, hole);
      while (--hole > 0 && own < rank(ranking, rows, hole - 1));
      move_row(held.row(), 0, rows, hole);
    }
    return count;
  }

  /// Lists the bits of each rank from `shift` up, counted from `least`. It is a loop of its own so that it vectorises.
  [[gnu::noinline]] static void list_digits(Ranking ranking, RawRows rows, std::size_t count, Key least, int shift,
                                            std::uint32_t* __restrict digits) {
    const auto list = [=](RawRows in) {
      for (std::size_t i = 0; i < count; ++i)
        digits[i] = static_cast<std::uint32_t>(static_cast<Key>(rank(ranking, in, i) - least) >> shift);
    };
    rows.key_step == sizeof(Key) ? list({rows.keys, sizeof(Key)}) : list(rows);
  }

  /// Sorts by the top two digits, whose width is chosen so that few evenly spread keys share both. Returns the number
  /// of lower bits that are left unsorted.
  [[gnu::noinline]] static int sort_by_top_bits(Ranking ranking, RawRows rows, RawRows spare, std::size_t count,
                                                Bounds range) {
    const int count_bits = static_cast<int>(std::bit_width(count)), half = (range.bits() + 1) / 2;
    const int digit = std::min(half <= count_bits - 2 ? half : std::min(half, count_bits / 2 + 3), widest_digit);
    const int shift = std::max(range.bits() - 2 * digit, 0);
    const std::uint32_t mask = (1U << digit) - 1;
    std::uint32_t listed[listed_rows];
    const auto for_digits = [&](RawRows in, int below, bool are_listed, auto use) {
      for (std::size_t first = 0; first < count; first += listed_rows) {
        const std::size_t length = std::min(listed_rows, count - first);
        if (!are_listed) list_digits(ranking, in + first, length, static_cast<Key>(range.least), below, listed);
        for (std::size_t i = 0; i < length; ++i) use(first + i, listed[i]);
      }
    };

    std::uint32_t low[1 << widest_digit], high[1 << widest_digit];
    std::fill_n(low, mask + 1, 0);
    std::fill_n(high, mask + 1, 0);
    for_digits(rows, shift, false, [&](std::size_t /*i*/, std::uint32_t digits) {
      ++low[digits & mask];
      ++high[digits >> digit];
    });
    for (std::uint32_t d = 0, low_sum = 0, high_sum = 0; d <= mask; ++d) {
      low_sum += std::exchange(low[d], low_sum);
      high_sum += std::exchange(high[d], high_sum);
    }
    for_digits(rows, shift, count <= listed_rows,
               [&](std::size_t i, std::uint32_t digits) { move_row(rows, i, spare, low[digits & mask]++); });
    for_digits(spare, shift + digit, false,
               [&](std::size_t i, std::uint32_t own) { move_row(spare, i, rows, high[own]++); });
    return shift;
  }
};

}  // namespace heddle::detail::sorting
