// How a reduction cuts its range into leaves, and where values are kept.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/scratch.hpp>

namespace heddle::detail::host {

/// The iterations in a leaf. It must depend on the range alone: that is what makes the bits independent of threads.
/// More leaves balance long iterations better, and fewer cost less when iterations are short. There are up to 32
/// for 512 iterations, up to 256 for 2^17, and up to 4,096 beyond. Teams and tiles get up to 1,024 at once.
inline std::uint64_t leaf_size(const Launch& launch) {
  const int bits = static_cast<int>(std::bit_width(launch.size - 1));
  const int shift = launch.coarse ? bits - 10
                    : bits <= 9   ? bits - 5
                                  : std::max({4, std::min(bits - 8, (bits + 1) / 2), bits - 12});
  const std::uint64_t leaf = std::uint64_t{1} << std::clamp(shift, 0, 29);
  // A row that is cut pays twice for its start and end, so rows stay whole if that leaves enough to share out.
  const bool many_rows = launch.size / 128 >= launch.grain && launch.grain <= longest_run / 2;
  return leaf > launch.grain || many_rows ? round_up(leaf, launch.grain) : leaf;
}

/// Consecutive slots in the calling thread's scratch.
class Slots {
 public:
  Slots(const Values& values, std::size_t count)
      : values_(values), memory_(count * values.slot_bytes, values.operations.alignment), live_{*this} {
    if (values.operations.construct == nullptr) return;
    for (; live_.count < count; ++live_.count) values.operations.construct(values.reduction, (*this)[live_.count]);
  }

  char* operator[](std::size_t index) const { return memory_.data() + index * values_.slot_bytes; }

 private:
  /// A member of its own, so that it is destroyed if a later slot's constructor throws.
  struct Live {
    const Slots& slots;
    std::size_t count = 0;
    ~Live() {
      while (count > 0) slots.values_.operations.destroy(slots.values_.reduction, slots[--count]);
    }
  };

  const Values& values_;
  Scratch memory_;
  Live live_;
};

}  // namespace heddle::detail::host
