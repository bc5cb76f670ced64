// A fixed number of bits that kernels may set and clear at the same time.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstdint>

#include <heddle/core.hpp>

namespace heddle {
namespace detail {

inline constexpr unsigned bitset_word_bits = 32;

struct CountBits {
  HEDDLE_FUNCTION void operator()(int word, unsigned& count) const { count += heddle::popcount(words[word]); }
  const std::uint32_t* words;
};

}  // namespace detail

/// A read-only handle to the bits of a Bitset.
template <class Space = DefaultExecutionSpace>
class ConstBitset {
 public:
  using execution_space = typename Space::execution_space;
  using size_type = unsigned;

  ConstBitset() = default;

  HEDDLE_FORCEINLINE_FUNCTION unsigned size() const { return size_; }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return words_.is_allocated(); }

  /// Whether bit `i` is set. False past the end.
  HEDDLE_FORCEINLINE_FUNCTION bool test(unsigned i) const { return i < size_ && (word(i / bits) >> i % bits & 1) != 0; }

  /// The number of bits that are set. Runs a kernel and waits for it.
  unsigned count() const {
    unsigned total = 0;
    heddle::parallel_reduce("heddle::Bitset::count", RangePolicy<execution_space>(0, words_.size()),
                            detail::CountBits{words_.data()}, total);
    return total;
  }

  const auto& impl_words() const { return words_; }

 protected:
  static constexpr unsigned bits = detail::bitset_word_bits;

  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t word(unsigned index) const { return heddle::atomic_load(&words_(index)); }

  View<std::uint32_t*, typename Space::device_type> words_;  ///< The bits past size_ are always 0.
  unsigned size_ = 0;
};

/// A fixed number of bits that kernels may set and clear at the same time. Copies share the bits.
template <class Space = DefaultExecutionSpace>
class Bitset : public ConstBitset<Space> {
  using Base = ConstBitset<Space>;
  using Base::bits;
  using Base::size_;
  using Base::words_;

 public:
  /// Flags for the `direction` of `find_any_set_near` and `find_any_unset_near`.
  static constexpr unsigned BIT_SCAN_REVERSE = 1, MOVE_HINT_BACKWARD = 2;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_FORWARD = 0;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_FORWARD = BIT_SCAN_REVERSE;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_BACKWARD = MOVE_HINT_BACKWARD;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_BACKWARD = BIT_SCAN_REVERSE | MOVE_HINT_BACKWARD;

  Bitset() = default;
  /// Allocates `size` bits, all 0. Throws unless `size` is from 0 to 2^32 - 1.
  Bitset(std::int64_t size) : Bitset(view_alloc("Bitset"), size) {}
  template <detail::IsAllocOptions Options>
  Bitset(const Options& options, std::int64_t size) {
    static_assert((Options::flags & detail::no_initialization) == 0, "heddle: a Bitset is always initialised");
    if (!detail::Number(size).fits<unsigned>())
      detail::fail({"Bitset ", options.label.label(), " cannot have ", size, " bits: the most is ", ~0U});
    words_ = decltype(words_)(options, (size + bits - 1) / bits);
    size_ = static_cast<unsigned>(size);
  }

  /// Sets every bit, from the host.
  void set() const {
    heddle::deep_copy(words_, ~0U);
    if (const unsigned last = size_ / bits; size_ % bits != 0)
      heddle::deep_copy(heddle::subview(words_, pair(last, last + 1)), used_bits(last));
  }
  /// Clears every bit, from the host.
  void reset() const { heddle::deep_copy(words_, 0U); }
  /// The same as `reset()`.
  void clear() const { reset(); }

  /// Sets bit `i` atomically, and returns whether this call changed it. An index past the end changes nothing.
  HEDDLE_FORCEINLINE_FUNCTION bool set(unsigned i) const {
    const std::uint32_t bit = 1U << i % bits;
    return i < size_ && (heddle::atomic_fetch_or(&words_(i / bits), bit) & bit) == 0;
  }
  /// Clears bit `i` atomically, and returns whether this call changed it. An index past the end changes nothing.
  HEDDLE_FORCEINLINE_FUNCTION bool reset(unsigned i) const {
    const std::uint32_t bit = 1U << i % bits;
    return i < size_ && (heddle::atomic_fetch_and(&words_(i / bits), ~bit) & bit) != 0;
  }

  /// How many failed searches, each from the hint that the last returned, it takes to look at every bit.
  HEDDLE_FORCEINLINE_FUNCTION unsigned max_hint() const { return static_cast<unsigned>(words_.size()); }

  /// Searches the 32-bit word that holds bit `hint` for a set bit, starting at the hint and wrapping around. Returns
  /// true and the bit's index, or false and a hint in the next word.
  HEDDLE_FORCEINLINE_FUNCTION pair<bool, unsigned> find_any_set_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, 0);
  }
  /// Like `find_any_set_near`, for a bit that is clear.
  HEDDLE_FORCEINLINE_FUNCTION pair<bool, unsigned> find_any_unset_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, ~0U);
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t used_bits(unsigned index) const {
    return index < size_ / bits ? ~0U : (1U << size_ % bits) - 1;
  }

  HEDDLE_FORCEINLINE_FUNCTION pair<bool, unsigned> find_near(unsigned hint, unsigned direction,
                                                             std::uint32_t flip) const {
    const unsigned count = max_hint(), offset = hint % bits;
    if (count == 0) return {false, 0U};
    const unsigned index = hint / bits < count ? hint / bits : hint / bits % count;
    const std::uint32_t candidates = (Base::word(index) ^ flip) & used_bits(index);
    if (candidates == 0) {
      const unsigned step = (direction & MOVE_HINT_BACKWARD) != 0 ? count - 1 : 1;
      return {false, (index + step) % count * bits + offset};
    }
    const unsigned found = (direction & BIT_SCAN_REVERSE) != 0
                               ? offset - heddle::countl_zero(heddle::rotl(candidates, bits - 1 - offset))
                               : offset + heddle::countr_zero(heddle::rotr(candidates, offset));
    return {true, index * bits + found % bits};
  }
};

/// Copies the bits, between any two spaces. It is an error if the sizes differ.
template <class To, class From>
void deep_copy(const ConstBitset<To>& to, const ConstBitset<From>& from) {
  if (to.size() != from.size()) {
    detail::fail({"deep_copy from Bitset ", from.impl_words().impl_label(), " (", from.size(), " bits) to ",
                  to.impl_words().impl_label(), " (", to.size(), " bits): the sizes differ"});
  }
  heddle::deep_copy(to.impl_words(), from.impl_words());
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
