// The seeded choices of the emulated device.
#pragma once

#include <cstdint>
#include <numeric>

namespace heddle::detail::check {

/// The same numbers with every standard library.
class RandomSource {
 public:
  explicit RandomSource(std::uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15) {}

  unsigned below(std::uint64_t count) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<unsigned>((state_ >> 32) * count >> 32);
  }

 private:
  std::uint64_t state_;
};

/// Each number below `count` once, from a random start in random equal steps.
class Permutation {
 public:
  Permutation() = default;
  Permutation(unsigned count, RandomSource& random) : count_(count), left_(count), next_(random.below(count)) {
    do step_ = random.below(count);
    while (std::gcd(step_, count) != 1);
  }
  /// In rising order.
  explicit Permutation(unsigned count) : count_(count), left_(count), next_(count - 1), step_(1) {}

  unsigned left() const { return left_; }
  bool done() const { return left_ == 0; }
  /// A quicker `take` for a rising order. It must not be the first call.
  unsigned take_in_order() { return --left_, ++next_; }
  unsigned take() {
    --left_;
    next_ = next_ + step_ >= count_ ? next_ + step_ - count_ : next_ + step_;
    return next_;
  }

 private:
  unsigned count_ = 0, left_ = 0, next_ = 0, step_ = 0;
};

}  // namespace heddle::detail::check
