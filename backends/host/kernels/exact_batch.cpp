#include <heddle/backends/host/kernels/exact_batch.hpp>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cstring>
#include <new>

namespace heddle::detail::host {
namespace {

using WordPair [[gnu::vector_size(16)]] = std::uint64_t;
using Words [[gnu::vector_size(32)]] = std::uint64_t;
using Doubles [[gnu::vector_size(32)]] = double;
using Halves [[gnu::vector_size(32)]] = std::uint32_t;
using SignedHalves [[gnu::vector_size(32)]] = std::int32_t;

constexpr int top_byte = std::endian::native == std::endian::little ? 7 : 0;

/// Puts the value in a register at this point, and has the compiler forget where it came from.
[[gnu::always_inline]] inline void pin(std::size_t& value) { asm volatile("" : "+r"(value)); }

}  // namespace

/// Neighbouring terms are mostly of like size. Those whose exponents are from `base_` to `base_ + reach` are whole
/// multiples of one unit, with one or two digits in base 2^50, and the digits are summed in registers.
///
/// Adding a large constant leaves a digit in the last bits of a double. What that rounds off is the next digit,
/// exactly, in any rounding mode. No value is subnormal. The build forbids reassociation in this file.
template <class T>
struct Batch<ExactValue<T>>::Window {
  using Sum = ExactValue<T>;
  using Bits = typename Sum::Bits;
  static constexpr bool wide = sizeof(T) == 8;
  using Vector = std::conditional_t<wide, Words, Halves>;
  static constexpr int lanes = sizeof(Vector) / sizeof(T), digits = wide ? 2 : 1, digit_bits = 50;
  static constexpr int reach = digits * digit_bits - Sum::fraction_bits - 1;
  static constexpr int most_batches = (1 << (62 - digit_bits)) / batch_size;
  static constexpr int least_base = wide ? 53 : 1, most_base = wide ? 2046 - digit_bits : 254 - reach;

  /// Moves the window if need be. Returns false if it cannot hold all of the terms.
  [[gnu::always_inline]] static bool add(Batch& batch, Sum& sum) {
    Halves highest = {}, lowest = ~Halves{};  // The top half of a double has its exponent.
#pragma GCC unroll 16
    for (int i = 0; i < batch_size; i += lanes) {
      Vector bits;
      std::memcpy(&bits, batch.terms_ + i, sizeof(bits));
      const auto size = Halves(bits & ~Sum::sign), less = Halves(Vector(size) - 1);  // A zero wraps around.
      highest = highest > size ? highest : size;
      lowest = lowest < less ? lowest : less;
    }
    if (batch.in_window_ == 0 || batch.in_window_ == most_batches || !holds(batch.base_, lowest, highest)) {
      empty_into(batch, sum);
      Bits most = 0;
      for (int lane = 0; lane < lanes; ++lane) most = std::max<Bits>(most, Vector(highest)[lane]);
      constexpr int room_to_grow = 2;
      batch.base_ =
          std::clamp(static_cast<int>(most >> Sum::fraction_bits) + room_to_grow - reach, least_base, most_base);
      if (!holds(batch.base_, lowest, highest)) return false;
    }
    add_digits(batch);
    ++batch.in_window_;
    for (int i = 0; i < batch_size && (sum.seen_ & Sum::something) == 0; ++i) sum.note(batch.terms_[i]);
    return true;
  }

  [[gnu::always_inline]] static bool holds(int base, const Halves& lowest, const Halves& highest) {
    const Vector first = Vector{} + static_cast<Bits>(base) * Sum::unit, last = first + ((reach + 1) * Sum::unit - 1);
    const auto outside = Words((lowest < Halves(first)) | (highest > Halves(last)));
    return (outside[0] | outside[1] | outside[2] | outside[3]) == 0;
  }

  [[gnu::always_inline]] static void add_digits(Batch& batch) {
    // For each digit, 1.5 * 2^52 of its units. A float's exponent is first made that of a double with the same unit.
    const std::uint64_t exponent = batch.base_ + (wide ? 0 : 1023 + 52 - 127 - 23);
    const std::uint64_t constants[] = {(2 * exponent + 1) << 51, (2 * (exponent + digit_bits) + 1) << 51};
    const auto small = Doubles(Words{} + constants[0]), large = Doubles(Words{} + constants[1]);
    Words totals[2] = {};
#pragma GCC unroll 16
    for (int i = 0; i < batch_size; i += 4) {
      T four[4];
      std::memcpy(four, batch.terms_ + i, sizeof(four));
      Doubles terms = {four[0], four[1], four[2], four[3]};
      if constexpr (wide) {
        const Doubles rounded = terms + large;
        totals[1] += Words(rounded);
        terms -= rounded - large;
      }
      totals[0] += Words(terms + small);
    }
#pragma GCC unroll 2
    for (int digit = 0; digit < digits; ++digit) {
      const Words& total = totals[digit];
      batch.digits_[digit] += total[0] + total[1] + total[2] + total[3] - batch_size * constants[digit];
    }
  }

  static void empty_into(Batch& batch, Sum& sum) {
    if (std::exchange(batch.in_window_, 0) == 0) return;
    for (int digit = 0; digit < digits; ++digit) {
      const std::uint64_t total = std::exchange(batch.digits_[digit], 0);
      const bool negative = total >> 63 != 0;
      add_word(sum, negative ? 0 - total : total, batch.base_ + digit * digit_bits, negative);
    }
  }
};

/// An unsigned total for each sign and each run of exponents. Each lane of a vector of terms has a table of its own,
/// so that terms of one size do not wait for each other.
///
/// A float's significand, shifted to its place in a run of 8 exponents, fits in 32 bits. A double's, in a run of 32,
/// has 84: a bin holds their sum modulo 2^64 and the sum of their top halves, which together give the whole.
template <class T>
struct Batch<ExactValue<T>>::Bins {
  using Sum = ExactValue<T>;
  using Bits = typename Sum::Bits;
  using Term = typename Sum::Term;
  static constexpr bool wide = sizeof(T) == 8;
  using Vector = std::conditional_t<wide, Words, Halves>;
  using Bin = std::conditional_t<wide, WordPair, std::uint64_t>;
  static constexpr int lanes = sizeof(Vector) / sizeof(T), run_bits = wide ? 5 : 3, half_bits = 42;
  using Columns = Vector[batch_size / lanes];
  static constexpr int bin_shift = Sum::fraction_bits + run_bits, bin_count = 1 << (8 * sizeof(T) - bin_shift);
  static constexpr int most_batches = (1 << (64 - half_bits)) / batch_size;

  Bin bins[lanes][bin_count + 1] = {};  // Padded, or the tables' addresses would look alike to the processor.

  /// ExactValue::deposit, for a vector of terms at a time. An infinity or a NaN leaves rubbish in a bin, but decides
  /// the result alone.
  [[gnu::always_inline]] void add_terms(Sum& sum, const Term* terms) {
    const auto unit = SignedHalves(Vector{} + Sum::unit);  // AVX2 has no 64-bit maximum, and exponents need none.
    SignedHalves highest = {};
    [[maybe_unused]] Columns shifted, index;
#pragma GCC unroll 8
    for (int i = 0; i < batch_size / lanes; ++i) {
      Vector bits;
      std::memcpy(&bits, terms + i * lanes, sizeof(bits));
      const auto exponent = SignedHalves(bits & Sum::infinity);
      const auto place = Vector(exponent > unit ? exponent : unit);
      const Vector significand = (bits & ~Sum::sign) - place + Sum::unit;
      const Vector shift = place >> Sum::fraction_bits & ((1 << run_bits) - 1);
      highest = highest > exponent ? highest : exponent;
      if constexpr (wide) {
        add_pairs(terms + i * lanes, significand << shift, significand >> (half_bits - shift));
      } else {
        shifted[i] = significand << shift;
        index[i] = bits >> bin_shift;
      }
    }
    if constexpr (!wide) add_singles(shifted, index);

    const auto special = Words((Vector(highest) + Sum::unit) & Sum::sign);
    const bool finite = (special[0] | special[1] | special[2] | special[3]) == 0;
    for (int i = 0; i < batch_size && !(finite && (sum.seen_ & Sum::something) != 0); ++i) sum.note(terms[i]);
  }

  [[gnu::always_inline]] void add_pairs(const Term* terms, const Words& low, const Words& high) requires wide {
    const Words pairs[] = {{low[0], high[0], low[2], high[2]}, {low[1], high[1], low[3], high[3]}};
#pragma GCC unroll 4
    for (int lane = 0; lane < lanes; ++lane) {
      WordPair pair;
      std::memcpy(&pair, reinterpret_cast<const char*>(&pairs[lane % 2]) + lane / 2 * sizeof(pair), sizeof(pair));
      // The top 7 bits are the bin, and so with a zero after them they count words.
      std::size_t word = reinterpret_cast<const unsigned char*>(terms + lane)[top_byte] & 0xFEU;
      char* const table = reinterpret_cast<char*>(bins[lane]);
      pair += *reinterpret_cast<WordPair*>(table + 8 * word);
      pin(word);  // Or the address would get an instruction of its own.
      *reinterpret_cast<WordPair*>(table + 8 * word) = pair;
    }
  }

  [[gnu::always_inline]] void add_singles(Columns& shifted, Columns& index) requires(!wide) {
    asm("" : "+m"(shifted), "+m"(index));  // Loading a lane is cheaper than extracting it.
#pragma GCC unroll 8
    for (int i = 0; i < batch_size / lanes; ++i) {
      std::size_t at[lanes];  // All are loaded before the first store.
#pragma GCC unroll 8
      for (int lane = 0; lane < lanes; ++lane) pin(at[lane] = index[i][lane]);
#pragma GCC unroll 8
      for (int lane = 0; lane < lanes; ++lane) bins[lane][at[lane]] += shifted[i][lane];
    }
  }

  [[gnu::always_inline]] static void add_batch(Batch& batch, Sum& sum) {
    // After unlike terms, a few batches go to the bins untested.
    if (FLT_EVAL_METHOD == 0 && batch.batches_ % 16 == 0 && Window::add(batch, sum)) return;
    if (batch.batches_ == most_batches) batch.finish(sum, 0);
    Bins* const all =
        batch.batches_++ == 0 ? new (batch.bins_) Bins : std::launder(reinterpret_cast<Bins*>(batch.bins_));
    all->add_terms(sum, batch.terms_);
  }

#if defined(__x86_64__) && !defined(__AVX2__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
  [[gnu::target("avx2")]] static void add_with_avx2(Batch& batch, Sum& sum) { add_batch(batch, sum); }
  [[gnu::noinline]] static void add_without_avx2(Batch& batch, Sum& sum) { add_batch(batch, sum); }
  static void add(Batch& batch, Sum& sum) {
    __builtin_cpu_supports("avx2") ? add_with_avx2(batch, sum) : add_without_avx2(batch, sum);
  }
#else
  static void add(Batch& batch, Sum& sum) { add_batch(batch, sum); }
#endif

  void empty_into(Sum& sum) const {
    for (int bin = 0; bin < bin_count; ++bin) {
      Bin total = {};
      for (const auto& table : bins) total += table[bin];
      const auto add_part = [&](std::uint64_t part, int shift) {
        if (part != 0) add_word(sum, part, shift + (bin % (bin_count / 2) << run_bits), bin >= bin_count / 2);
      };
      if constexpr (wide) {
        add_part(total[0] - (total[1] << half_bits), 0);
        add_part(total[1], half_bits);
      } else {
        add_part(total, 0);
      }
    }
  }
};

template <class T>
void Batch<ExactValue<T>>::add_word(ExactValue<T>& sum, std::uint64_t word, int shift, bool negative) {
  sum.add(word & 0xFFFFFFFF, shift, negative);
  sum.add(word >> 32, shift + 32, negative);
}

template <class T>
void Batch<ExactValue<T>>::add(ExactValue<T>& sum) {
  static_assert(sizeof(Bins) <= sizeof(bins_));
  Bins::add(*this, sum);
}

template <class T>
[[gnu::noinline]] void Batch<ExactValue<T>>::finish(ExactValue<T>& sum, int taken) {
  for (int i = 0; i < taken; ++i) sum.deposit(terms_[i]);
  Window::empty_into(*this, sum);
  if (batches_ > 0) std::launder(reinterpret_cast<Bins*>(bins_))->empty_into(sum);
  batches_ = 0;
}

template class Batch<ExactValue<float>>;
template class Batch<ExactValue<double>>;

}  // namespace heddle::detail::host
