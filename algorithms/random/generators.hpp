// The generators that pools hand out.
#pragma once

#include <cstdint>

#include <heddle/algorithms/random/draws.hpp>
#include <heddle/base/bit.hpp>

namespace heddle {
namespace detail::random {

/// The step and the mixing function of Steele, Lea and Flood's SplitMix64. `mix` is one to one.
inline constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15U;
HEDDLE_FORCEINLINE_FUNCTION constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

/// What a generator's state is made from: a place in one of a pool's streams.
struct StreamPosition {
  std::uint64_t position, stream;

  /// Word 0 depends on the position alone, and the others on both, so two positions never give the same state.
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t word(std::uint64_t k) const {
    return k == 0 ? mix(position) : mix((mix(position) ^ stream) + k * golden_step);
  }
};

namespace exposed {
/// The stream that `free_state` returns a generator to. It is a whole word, so that no generator has padding.
struct StreamTag {
  static constexpr std::int64_t own = -1;  ///< That of the thread which frees it.
  std::int64_t impl_stream = own;
};
}  // namespace exposed
using exposed::StreamTag;

}  // namespace detail::random

/// Vigna's xorshift64* generator, of period 2^64 - 1. Like every generator, it draws with `urand`, `urand64`, `rand`,
/// `rand64`, `frand` and `drand`, which take nothing, a range, or a start and an end, and with `normal`.
template <class DeviceType>
class Random_XorShift64 : public detail::random::Draws<Random_XorShift64<DeviceType>>,
                          public detail::random::StreamTag {
 public:
  using device_type = DeviceType;

  /// Starts from `state`, or from a fixed other value if that is 0. `free_state` returns it to stream `index`.
  HEDDLE_FUNCTION Random_XorShift64(std::uint64_t state, int index = 0)
      : StreamTag{index}, state_(state != 0 ? state : detail::random::golden_step) {}
  /// For pools. It mixes the position only once, because each draw mixes the state again.
  HEDDLE_FUNCTION explicit Random_XorShift64(detail::random::StreamPosition start)
      : Random_XorShift64((start.position ^ start.position >> 32) * 0xbf58476d1ce4e5b9U, own) {}

  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t impl_bits() {
    state_ ^= state_ >> 12;
    state_ ^= state_ << 25;
    state_ ^= state_ >> 27;
    return state_ * 2685821657736338717U;
  }

 private:
  std::uint64_t state_;
};

/// Vigna's xorshift1024* generator, of period 2^1024 - 1. It has the draws of `Random_XorShift64`.
template <class DeviceType>
class Random_XorShift1024 : public detail::random::Draws<Random_XorShift1024<DeviceType>>,
                            public detail::random::StreamTag {
 public:
  using device_type = DeviceType;

  /// Starts from the 16 words `states(index, k)`, of which word `at` changed last. They must not all be zero.
  template <class States>
  HEDDLE_FUNCTION Random_XorShift1024(const States& states, int at, int index = 0) : StreamTag{index}, at_(at & 15) {
    for (int k = 0; k < 16; ++k) state_[k] = states(index, k);
  }
  HEDDLE_FUNCTION explicit Random_XorShift1024(detail::random::StreamPosition start) {
    for (unsigned k = 0; k < 16; ++k) state_[k] = start.word(k);
  }

  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t impl_bits() {
    const std::uint64_t last = state_[at_];
    at_ = (at_ + 1) & 15;
    const std::uint64_t next = state_[at_] ^ state_[at_] << 31;
    state_[at_] = next ^ next >> 11 ^ last ^ last >> 30;
    return state_[at_] * 1181783497276652981U;
  }

 private:
  std::uint64_t state_[16];
  std::int64_t at_ = 0;
};

/// Doty-Humphrey's Small Fast Counting generator, of period at least 2^64. It has the draws of `Random_XorShift64`.
template <class DeviceType>
class Random_SFC64 : public detail::random::Draws<Random_SFC64<DeviceType>>, public detail::random::StreamTag {
 public:
  using device_type = DeviceType;

  HEDDLE_FUNCTION explicit Random_SFC64(detail::random::StreamPosition start)
      : a_(start.word(0)), b_(start.word(1)), c_(start.word(2)) {}

  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t impl_bits() {
    const std::uint64_t result = a_ + b_ + counter_++;
    a_ = b_ ^ b_ >> 11;
    b_ = c_ + (c_ << 3);
    c_ = heddle::rotl(c_, 24) + result;
    return result;
  }

 private:
  std::uint64_t a_, b_, c_, counter_ = 1;
};

}  // namespace heddle
