// Hashing and comparing keys by their bytes.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/base/bit.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {
namespace detail {

/// A key's bytes in whole words. Padding reads as 0 where the compiler can tell it apart.
template <class T>
struct KeyWords {
  static constexpr std::size_t count = (sizeof(T) + 3) / 4;

  HEDDLE_FORCEINLINE_FUNCTION explicit KeyWords(T key) {
#if __has_builtin(__builtin_clear_padding) && !defined(__CUDACC__)
    if constexpr (std::is_trivially_copyable_v<T>) __builtin_clear_padding(&key);
#endif
    __builtin_memcpy(at, static_cast<const void*>(&key), sizeof(T));
  }

  std::uint32_t at[count] = {};
};

}  // namespace detail

/// Austin Appleby's MurmurHash3 (x86, 32 bits) of the key's bytes.
template <class T>
struct pod_hash {
  using argument_type = T;
  using first_argument_type = T;
  using second_argument_type = std::uint32_t;
  using result_type = std::uint32_t;

  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t operator()(const T& key, std::uint32_t seed = 0) const {
    const detail::KeyWords<std::remove_cv_t<T>> words(key);
    std::uint32_t hash = seed;
    for (std::size_t i = 0; i != words.count; ++i) {
      hash ^= heddle::rotl(words.at[i] * 0xcc9e2d51U, 15) * 0x1b873593U;
      if (4 * i + 4 <= sizeof(T)) hash = heddle::rotl(hash, 13) * 5 + 0xe6546b64U;
    }
    hash ^= static_cast<std::uint32_t>(sizeof(T));
    hash = (hash ^ hash >> 16) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return hash ^ hash >> 16;
  }
};

/// Compares bytes, so a NaN equals itself and 0.0 differs from -0.0.
template <class T>
struct pod_equal_to {
  using first_argument_type = T;
  using second_argument_type = T;
  using result_type = bool;

  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T>) {
      return a == b;
    } else {
      const detail::KeyWords<std::remove_cv_t<T>> x(a), y(b);
      std::uint32_t differences = 0;
      for (std::size_t i = 0; i != x.count; ++i) differences |= x.at[i] ^ y.at[i];
      return differences == 0;
    }
  }
};

/// The negation of `pod_equal_to`.
template <class T>
struct pod_not_equal_to : pod_equal_to<T> {
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return !pod_equal_to<T>()(a, b); }
};

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
