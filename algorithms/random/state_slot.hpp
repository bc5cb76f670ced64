// Where a stream keeps its generator between `free_state` and the next `get_state`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/algorithms/random/generators.hpp>
#include <heddle/base/array.hpp>
#include <heddle/base/atomic.hpp>

namespace heddle::detail::random {

/// Holds one generator or none; all zeros is none. A generator leaves when it is taken, so no two threads get the same.
template <class Generator>
class StateSlot {
 public:
  /// `take_own` and `put_own` are for a slot that only the calling thread uses. An empty slot gives `make()`.
  template <class Make>
  HEDDLE_FORCEINLINE_FUNCTION Generator take_own(const Make& make) {
    if (__builtin_expect(status_ != full, 0)) return make();
    status_ = empty;
    return unpack(words_, StreamTag::own);
  }
  HEDDLE_FORCEINLINE_FUNCTION void put_own(const Generator& generator) {
    const Packed packed = heddle::bit_cast<Packed>(generator);
    for (std::size_t k = 0; k < size; ++k) words_[k] = packed[k + 1];
    status_ = full;
  }

  /// `take` and `put` are for any thread, and never wait. While another thread is using the slot, `take` gives `make()`
  /// and `put` discards its generator.
  template <class Make>
  HEDDLE_FUNCTION Generator take(int stream, const Make& make) {
    if (heddle::atomic_compare_exchange(&status_, full, busy) != full) return make();
    heddle::load_fence();
    std::uint64_t words[size];
    for (std::size_t k = 0; k < size; ++k) words[k] = heddle::atomic_load(words_ + k);
    release(empty);
    return unpack(words, stream);
  }
  HEDDLE_FUNCTION void put(const Generator& generator) {
    if (heddle::atomic_exchange(&status_, busy) == busy) return;
    heddle::load_fence();
    const Packed packed = heddle::bit_cast<Packed>(generator);
    for (std::size_t k = 0; k < size; ++k) heddle::atomic_store(words_ + k, packed[k + 1]);
    release(full);
  }

 private:
  static constexpr std::uint64_t empty = 0, full = 1, busy = 2;
  static constexpr std::size_t size = (sizeof(Generator) - sizeof(StreamTag)) / sizeof(std::uint64_t);
  using Packed = Array<std::uint64_t, size + 1>;  ///< A generator's StreamTag, and then its state.

  HEDDLE_FORCEINLINE_FUNCTION static Generator unpack(const std::uint64_t* words, std::int64_t stream) {
    Packed packed;
    packed[0] = static_cast<std::uint64_t>(stream);
    for (std::size_t k = 0; k < size; ++k) packed[k + 1] = words[k];
    return heddle::bit_cast<Generator>(packed);
  }

  HEDDLE_FORCEINLINE_FUNCTION void release(std::uint64_t status) {
    heddle::store_fence();
    heddle::atomic_store(&status_, status);
  }

  std::uint64_t status_ = empty, words_[size] = {};
};

}  // namespace heddle::detail::random
