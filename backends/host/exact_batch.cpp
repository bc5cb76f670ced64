#include <heddle/backends/host/exact_batch.hpp>

#include <bit>
#include <cstring>
#include <new>

namespace heddle::detail::host {
namespace {

using WordPair [[gnu::vector_size(16)]] = std::uint64_t;
using Words [[gnu::vector_size(32)]] = std::uint64_t;
using Halves [[gnu::vector_size(32)]] = std::uint32_t;
using SignedHalves [[gnu::vector_size(32)]] = std::int32_t;

}  // namespace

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
  static constexpr int bin_shift = Sum::fraction_bits + run_bits, bin_count = 1 << (8 * sizeof(T) - bin_shift);
  static constexpr int most_batches = (1 << (64 - half_bits)) / batch_size;

  Bin bins[lanes][bin_count + 1] = {};  // Padded, or the tables' addresses would look alike to the processor.

  /// ExactValue::deposit, for a vector of terms at a time. An infinity or a NaN leaves rubbish in a bin, but decides
  /// the result alone.
  [[gnu::always_inline]] void add_terms(Sum& sum, const Term* terms) {
    const auto unit = SignedHalves(Vector{} + Sum::unit);  // AVX2 has no 64-bit maximum, and exponents need none.
    SignedHalves highest = {};
    [[maybe_unused]] Vector shifted[batch_size / lanes], index[batch_size / lanes];
#pragma GCC unroll 16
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
    if constexpr (!wide) {
      asm("" : "+m"(shifted), "+m"(index));  // Loading a lane is cheaper than extracting it.
#pragma GCC unroll 64
      for (int i = 0; i < batch_size; ++i)
        bins[i % lanes][index[i / lanes][i % lanes]] += shifted[i / lanes][i % lanes];
    }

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
      const std::size_t top_byte =
          reinterpret_cast<const unsigned char*>(terms + lane)[std::endian::native == std::endian::little ? 7 : 0];
      *reinterpret_cast<Bin*>(reinterpret_cast<char*>(bins[lane]) + (top_byte & 0xFE) * (sizeof(Bin) / 2)) += pair;
    }
  }

#if defined(__x86_64__) && !defined(__AVX2__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
  [[gnu::target("avx2")]] void add_with_avx2(Sum& sum, const Term* terms) { add_terms(sum, terms); }
  [[gnu::noinline]] void add_without_avx2(Sum& sum, const Term* terms) { add_terms(sum, terms); }
  void add(Sum& sum, const Term* terms) {
    __builtin_cpu_supports("avx2") ? add_with_avx2(sum, terms) : add_without_avx2(sum, terms);
  }
#else
  void add(Sum& sum, const Term* terms) { add_terms(sum, terms); }
#endif

  void empty_into(Sum& sum) const {
    for (int bin = 0; bin < bin_count; ++bin) {
      Bin total = {};
      for (const auto& table : bins) total += table[bin];
      const auto add_part = [&](std::uint64_t part, int shift) {
        if (part == 0) return;
        shift += bin % (bin_count / 2) << run_bits;
        sum.add(part & 0xFFFFFFFF, shift, bin >= bin_count / 2);
        sum.add(part >> 32, shift + 32, bin >= bin_count / 2);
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
void Batch<ExactValue<T>>::add(ExactValue<T>& sum) {
  static_assert(sizeof(Bins) <= sizeof(bins_));
  if (batches_ == Bins::most_batches) finish(sum, 0);
  Bins* const bins = batches_++ == 0 ? new (bins_) Bins : std::launder(reinterpret_cast<Bins*>(bins_));
  bins->add(sum, terms_);
}

template <class T>
void Batch<ExactValue<T>>::finish(ExactValue<T>& sum, int taken) {
  for (int i = 0; i < taken; ++i) sum.deposit(terms_[i]);
  if (batches_ > 0) std::launder(reinterpret_cast<Bins*>(bins_))->empty_into(sum);
  batches_ = 0;
}

template class Batch<ExactValue<float>>;
template class Batch<ExactValue<double>>;

}  // namespace heddle::detail::host
